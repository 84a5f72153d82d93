// Day 14: a graph as compressed sparse rows (CSR), built on the host, and each vertex's degree on the GPU.
#include <cstdio>
#include <ladder/problems/graph_problem.hpp>

// ---- The problem ----

ladder::Csr build_csr(const ladder::Graph& graph);

struct Degrees : ladder::GraphProblem {
  unsigned vertices = graph_.vertices, edge_count = graph_.edges.size();
  bool is_directed = graph_.is_directed;
  const ladder::Edge* edges;
  const unsigned* offsets;  // The offsets come from build_csr.
  unsigned* degrees;

  static ladder::Description describe() {
    return describe_graphs("degree", "Degree of each vertex", {{{1 << 22}}}, "then its degree");
  }

  explicit Degrees(const ladder::Case& chosen) : GraphProblem(chosen) {
    edges = buffers.input("edges", graph_.edges);
    offsets = buffers.input("offsets", checked(build_csr(graph_), false).offsets);
    degrees = output<unsigned>("degrees", vertices);
    expect(degrees, {}, [this](std::span<double> want) {
      for (const ladder::Edge& edge : graph_.edges) {
        ++want[edge.from];
        if (!is_directed) ++want[edge.to];
      }
    });
  }

  ladder::Mistake find_mistake(ladder::Kind kind) const override {
    return mistake_in_rows ? mistake_in_rows : GraphProblem::find_mistake(kind);
  }
  ladder::Work work() const override { return {.bytes = 4 * (2 * graph_.vertices + 1), .items = vertices}; }
  ladder::Facts answer() const override {
    return {{"max_degree", std::ranges::max(ladder::download(degrees, vertices))}};
  }
  std::vector<Column> columns() const override { return {{"degree", degrees}}; }
};

// ---- The solutions ----

using ladder::Csr, ladder::Edge, ladder::Graph;

// A counting sort of the edges by vertex. An undirected edge goes into the rows of both its ends.
Csr build_csr(const Graph& graph) {
  // 1. Count each row's entries, one place to the right.
  std::vector<unsigned> offsets(graph.vertices + 1);
  for (const Edge& edge : graph.edges) {
    ++offsets[edge.from + 1];
    if (!graph.is_directed) ++offsets[edge.to + 1];
  }

  // 2. A running total turns the counts into the places where the rows begin.
  for (size_t vertex = 0; vertex < graph.vertices; ++vertex) offsets[vertex + 1] += offsets[vertex];

  // 3. Put each entry in the next free place of its row.
  std::vector<unsigned> neighbours(offsets.back()), next = offsets;
  for (const Edge& edge : graph.edges) {
    neighbours[next[edge.from]++] = edge.to;
    if (!graph.is_directed) neighbours[next[edge.to]++] = edge.from;
  }
  return {std::move(offsets), std::move(neighbours)};
}

// Without CSR, a thread for each edge adds to the degrees of its ends, which other threads may also update.
__global__ void degrees_from_edges(const Edge* edges, unsigned* degrees, unsigned count, bool is_directed) {
  // practice: There is a thread for each of the `count` edges, and perhaps a few more. An Edge has `from` and
  //   `to`, and counts for both, or in a directed graph only for `from`. The degrees start at 0.
  // budget count_edges: atomics 720
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;  // a graph's counts all fit in 32 bits
  if (index >= count) return;
  atomicAdd(&degrees[edges[index].from], 1);
  if (!is_directed) atomicAdd(&degrees[edges[index].to], 1);
  // end practice
}

// With CSR, a vertex's degree is the length of its row.
__global__ void degrees_from_offsets(const unsigned* offsets, unsigned* degrees, unsigned vertices) {
  // practice: There is a thread for each vertex, and perhaps a few more. Find its degree from `offsets`,
  //   which has one more element than there are vertices.
  // budget offsets: requests 3, atomics 0
  const unsigned vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex < vertices) degrees[vertex] = offsets[vertex + 1] - offsets[vertex];
  // end practice
}

// A thread takes four vertices. Their four rows need five offsets.
__global__ void degrees_four_at_once(const unsigned* offsets, unsigned* degrees, unsigned vertices) {
  // practice: There is a thread for every four vertices. Load and store a uint4 where you can, and take
  //   singly any vertices at the end that do not fill one.
  // budget four_at_once: requests 0.75
  const unsigned first = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (first + 4 <= vertices) {
    const uint4 begin = *reinterpret_cast<const uint4*>(offsets + first);
    const unsigned end = offsets[first + 4];
    *reinterpret_cast<uint4*>(degrees + first) =
        make_uint4(begin.y - begin.x, begin.z - begin.y, begin.w - begin.z, end - begin.w);
  } else {
    for (unsigned vertex = first; vertex < vertices; ++vertex)
      degrees[vertex] = offsets[vertex + 1] - offsets[vertex];
  }
  // end practice
}

// Builds and prints the CSR of the README's graph.
bool show_small_csr() {
  const Csr csr = build_csr({.vertices = 5, .edges = {{0, 1}, {0, 2}, {1, 2}, {2, 4}}});
  const auto print = [](const char* name, const std::vector<unsigned>& values) {
    std::printf("  %-10s", name);
    for (const unsigned value : values) std::printf(" %u", value);
    std::printf("\n");
  };
  std::printf("By hand: the edges 0-1, 0-2, 1-2 and 2-4 as CSR\n");
  print("offsets", csr.offsets);
  print("neighbours", csr.neighbours);
  return csr.offsets == std::vector<unsigned>{0, 2, 4, 7, 7, 8};
}

int main(int argc, char** argv) {
  ladder::Exercise<Degrees> exercise(argc, argv);
  exercise.demonstration(show_small_csr);
  exercise.rung("count_edges", ladder::any_blocks, [](Degrees& graph, unsigned block) {
    cudaMemsetAsync(graph.degrees, 0, graph.vertices * sizeof(unsigned));
    if (graph.edge_count == 0) return;  // a launch of no blocks is an error
    const unsigned grid = ladder::blocks_for(graph.edge_count, block);
    degrees_from_edges<<<grid, block>>>(graph.edges, graph.degrees, graph.edge_count, graph.is_directed);
  });
  exercise.rung("offsets", ladder::any_blocks, [](Degrees& graph, unsigned block) {
    const unsigned grid = ladder::blocks_for(graph.vertices, block);
    degrees_from_offsets<<<grid, block>>>(graph.offsets, graph.degrees, graph.vertices);
  });
  exercise.rung("four_at_once", ladder::any_blocks, [](Degrees& graph, unsigned block) {
    const unsigned grid = ladder::blocks_for(graph.vertices, 4 * block);
    degrees_four_at_once<<<grid, block>>>(graph.offsets, graph.degrees, graph.vertices);
  });
  return exercise.run();
}
