// What days 14 to 17 share: choosing the graph, and writing out a value for each vertex.
#pragma once

#include <ladder/exercise.hpp>
#include <ladder/graph.hpp>

namespace ladder {

// What the edges at a vertex come to. It is counted from the edge list, so it owes nothing to any CSR.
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
  explicit GraphProblem(const Case& chosen);

  // An output with a value for each vertex.
  struct Column {
    const char* name;
    std::variant<const unsigned*, const int*, const float*> device;
  };
  virtual std::vector<Column> columns() const = 0;

  std::vector<Incident> count_incident() const;
  double error_allowed_in(const Incident& incident) const;  // its weight, added up in floats in any order

  // Returns the lesson's rows if they hold the graph. Otherwise it sets mistake_in_rows and returns right
  // ones, so that no fault in a kernel hides the cause.
  Csr checked(Csr rows, bool is_weighted);

  Graph graph_;
  Mistake mistake_in_rows;

 private:
  Mistake find_mistake_in_rows(const Csr& csr, bool is_weighted) const;
  std::string table(const char* cell_format) const;
};

}  // namespace ladder
