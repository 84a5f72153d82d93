// The graph that day 17 searches, and the memory that a search may use. problem.cpp loads and checks it.
#pragma once

#include <ladder/problems/graph_problem.hpp>

constexpr int unreached = -1;

struct Rows {
  const unsigned *offsets, *neighbours;
};

// A frontier's size. It is one 64-bit word, so that one atomic adds to both halves.
struct alignas(8) Tally {
  unsigned vertices, entries;
};

struct Search {
  unsigned vertices, entries, source;
  Rows outgoing, incoming;  // the same, unless the graph is directed
  int* levels;              // the answer: each vertex's distance from the source, or `unreached`

  // These hold rubbish to begin with.
  unsigned* queues;      // two, each with room for every vertex
  unsigned* marks;       // a bit for each vertex
  Tally* tallies;        // three
  int* last_sure_level;  // for running_ahead.cuh
};

class Bfs : public ladder::GraphProblem {
 public:
  Search search;

  // Skips the rung if the levels so far say that the rest would take minutes.
  void keep_pace(int level) const { ladder::keep_pace(static_cast<double>(level) / (depth_ + 1)); }

  static ladder::Description describe();
  explicit Bfs(const ladder::Case& chosen);

  ladder::Work work() const override;
  ladder::Facts answer() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;

 private:
  std::vector<Column> columns() const override { return {{"level", search.levels}}; }
  void search_on_host(const ladder::Csr& csr);

  std::vector<int> expected_;
  int depth_ = 0;
  size_t reached_ = 0, reached_entries_ = 0;
};
