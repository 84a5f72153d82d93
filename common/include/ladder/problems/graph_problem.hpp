// What days 14 to 17 and spmv share: choosing the graph, and writing out a value for each vertex.
#pragma once

#include <ladder/exercise.hpp>
#include <ladder/graph.hpp>

namespace ladder {

// Totals over the edges at one vertex. They come from the edge list, so they do not depend on any CSR.
struct Incident {
  size_t degree = 0;
  double weight = 0, magnitude = 0;  // the sums of the weights, and of their absolute values
};

class GraphProblem : public Problem {
 public:
  Facts input() const override;
  std::string remarks() const override;                       // the values, if there are few
  void write_output(const std::string& path) const override;  // a line for each vertex: its id and values

 protected:
  static Description describe_graphs(const char* name, const char* title, const std::vector<Case>& standard,
                                     const char* values);
  using Loader = Graph (*)(const std::string& path, bool is_directed, const TableOptions& options);
  explicit GraphProblem(const Case& chosen, Loader load = load_graph);

  // An output with a value for each vertex.
  struct Column {
    const char* name;
    std::variant<const unsigned*, const int*, const float*> device;
  };
  virtual std::vector<Column> columns() const = 0;

  std::vector<Incident> count_incident() const;
  // Returns the rounding error allowed in a vertex's weight, when it is added up in floats in any order.
  double error_allowed_in(const Incident& incident) const;

  // Returns the lesson's CSR if it matches the graph. Otherwise sets mistake_in_rows and returns a correct
  // CSR, so that a kernel fault cannot hide the real cause.
  Csr checked(Csr rows, bool is_weighted);

  Graph graph_;
  Mistake mistake_in_rows;

 private:
  Mistake find_mistake_in_rows(const Csr& csr, bool is_weighted) const;
  std::string table(const char* cell_format) const;
};

}  // namespace ladder
