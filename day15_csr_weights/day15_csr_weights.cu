// Day 15: rows that carry weights, and a race between CPU and GPU to find each vertex's degree and strength.
#include <ladder/openmp.hpp>
#include <ladder/problems/graph_problem.hpp>
#include <ladder/warp.hpp>
#include <numeric>

// ---- The problem ----

ladder::Csr build_weighted_csr(const ladder::Graph& graph);

struct Arrays {
  const unsigned* offsets;
  const float* weights;
  unsigned* degrees;
  float* strengths;  // A vertex's strength is the sum of its weights.
  unsigned vertices;
};

struct Strengths : ladder::GraphProblem {
  size_t entries = graph_.entries();
  Arrays on_device, on_host;  // The host's arrays are pinned.
  unsigned* staged_offsets;   // These two device arrays receive the timed copies.
  float* staged_weights;

  static ladder::Description describe() {
    const ladder::Case large{{1 << 22}, {{"--graph", "uniform"}}};
    const ladder::Case like_bio_ce_cx{{15229}, {{"--edges", "245952"}}};
    return describe_graphs("strength", "Degree and strength of each vertex", {large, like_bio_ce_cx},
                           "its degree and the sum of its weights");
  }

  explicit Strengths(const ladder::Case& chosen) : GraphProblem(chosen) {
    const unsigned vertices = graph_.vertices;
    const ladder::Csr csr = checked(build_weighted_csr(graph_), true);
    on_device = {buffers.input("offsets", csr.offsets), buffers.input("weights", csr.weights),
                 output<unsigned>("degrees", vertices), output<float>("strengths", vertices), vertices};
    on_host = {buffers.host_twin(on_device.offsets), buffers.host_twin(on_device.weights),
               buffers.host_twin(on_device.degrees), buffers.host_twin(on_device.strengths), vertices};
    staged_offsets = workspace<unsigned>("staged_offsets", vertices + 1);
    staged_weights = workspace<float>("staged_weights", entries);
  }

  // A longer row of floats gathers more rounding, so each vertex has a tolerance of its own.
  ladder::Mistake find_mistake(ladder::Kind) const override {
    const auto degree_of = [this](size_t vertex) { return incident_[vertex].degree; };
    const auto strength_of = [this](size_t vertex) { return incident_[vertex].weight; };
    const auto tolerance_of = [this](size_t vertex) {
      return ladder::Tolerance{error_allowed_in(incident_[vertex])};
    };
    if (mistake_in_rows) return mistake_in_rows;
    if (auto mistake = ladder::compare("degrees", on_device.degrees, graph_.vertices, degree_of))
      return mistake;
    return ladder::compare_within("strengths", on_device.strengths, graph_.vertices, strength_of,
                                  tolerance_of);
  }

  ladder::Work work() const override {
    return {.bytes = 4 * (entries + 3 * graph_.vertices + 1), .flops = entries, .items = entries};
  }
  ladder::Facts answer() const override {
    return {{"max_degree", std::ranges::max(ladder::download(on_device.degrees, graph_.vertices))},
            {"sum_strength", ladder::sum_of<double>(on_device.strengths, graph_.vertices)}};
  }
  std::vector<Column> columns() const override {
    return {{"degree", on_device.degrees}, {"strength", on_device.strengths}};
  }

 private:
  std::vector<ladder::Incident> incident_ = count_incident();  // The reference adds up the list of edges.
};

// ---- The solutions ----

using ladder::check, ladder::Csr, ladder::Edge, ladder::Graph;

// Builds the CSR in day 14's three steps. The weights get their own array, parallel to the neighbours, so
// that a kernel which needs only one of the two does not load the other.
Csr build_weighted_csr(const Graph& graph) {
  const auto for_each_entry = [&](auto visit) {
    for (const Edge& edge : graph.edges) {
      visit(edge.from, edge.to, edge.weight);
      if (!graph.is_directed) visit(edge.to, edge.from, edge.weight);
    }
  };
  Csr csr{.offsets = std::vector<unsigned>(graph.vertices + 1),
          .neighbours = std::vector<unsigned>(graph.entries()),
          .weights = std::vector<float>(graph.entries())};
  for_each_entry([&](unsigned row, unsigned, float) { ++csr.offsets[row + 1]; });
  std::partial_sum(csr.offsets.begin(), csr.offsets.end(), csr.offsets.begin());
  std::vector<unsigned> next = csr.offsets;
  for_each_entry([&](unsigned row, unsigned neighbour, float weight) {
    const unsigned place = next[row]++;
    csr.neighbours[place] = neighbour;
    csr.weights[place] = weight;
  });
  return csr;
}

// __host__ __device__ compiles this function twice, for the CPU and for the GPU.
__host__ __device__ inline void sum_row(const Arrays& graph, unsigned vertex) {
  const unsigned begin = graph.offsets[vertex], end = graph.offsets[vertex + 1];
  float strength = 0;
  for (unsigned entry = begin; entry < end; ++entry) strength += graph.weights[entry];
  graph.degrees[vertex] = end - begin;
  graph.strengths[vertex] = strength;
}

void sum_on_one_thread(Strengths& graph) {
  for (unsigned vertex = 0; vertex < graph.on_host.vertices; ++vertex) sum_row(graph.on_host, vertex);
}

// The pragma is OpenMP's: it shares the loop out among threads that it keeps ready.
void sum_on_all_cores(Strengths& graph) {
  ladder::require_openmp();
#pragma omp parallel for
  for (unsigned vertex = 0; vertex < graph.on_host.vertices; ++vertex) sum_row(graph.on_host, vertex);
}

__global__ void sum_thread_per_vertex(Arrays graph) {
  // practice: There is a thread for each of graph.vertices, and perhaps a few more. Have it do what the
  //   host's loops do for one vertex.
  // budget thread_per_vertex: requests 56, atomics 0
  const unsigned vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex < graph.vertices) sum_row(graph, vertex);
  // end practice
}

// Neighbouring lanes now read neighbouring weights.
constexpr unsigned lanes_per_vertex = 4;  // measured, on rows of about 32: better than 2 or 8

__global__ void sum_lanes_per_vertex(Arrays graph) {
  // practice: Each vertex has lanes_per_vertex neighbouring threads. Share its row among them, and write its
  //   degree and strength. ladder::sum_of_lanes<lanes_per_vertex> gives each group's sum to its first lane;
  //   the whole warp must call it, even lanes past the last vertex.
  // budget with_transfers, lanes_per_vertex: sectors 480, atomics 0
  const unsigned vertex = blockIdx.x * (blockDim.x / lanes_per_vertex) + threadIdx.x / lanes_per_vertex;
  const unsigned lane = threadIdx.x % lanes_per_vertex;
  // Lanes past the last vertex stay, because the whole warp must shuffle.
  const bool exists = vertex < graph.vertices;
  const unsigned begin = exists ? graph.offsets[vertex] : 0, end = exists ? graph.offsets[vertex + 1] : 0;
  float part = 0;
  for (unsigned entry = begin + lane; entry < end; entry += lanes_per_vertex) part += graph.weights[entry];
  const float strength = ladder::sum_of_lanes<lanes_per_vertex>(part);
  if (!exists || lane != 0) return;
  graph.degrees[vertex] = end - begin;
  graph.strengths[vertex] = strength;
  // end practice
}

void launch_lanes_per_vertex(const Arrays& arrays, unsigned block) {
  sum_lanes_per_vertex<<<ladder::blocks_for(arrays.vertices, block / lanes_per_vertex), block>>>(arrays);
}

// This rung includes the copies that a program needs if its graph and its answer are on the host.
void sum_with_transfers(Strengths& graph, unsigned block) {
  const Arrays& host = graph.on_host;
  Arrays device = graph.on_device;
  device.offsets = graph.staged_offsets;
  device.weights = graph.staged_weights;
  const size_t column_bytes = size_t{4} * host.vertices;
  check(cudaMemcpyAsync(graph.staged_offsets, host.offsets, column_bytes + 4, cudaMemcpyHostToDevice));
  check(cudaMemcpyAsync(graph.staged_weights, host.weights, 4 * graph.entries, cudaMemcpyHostToDevice));
  launch_lanes_per_vertex(device, block);
  check(cudaMemcpyAsync(host.degrees, device.degrees, column_bytes, cudaMemcpyDeviceToHost));
  check(cudaMemcpyAsync(host.strengths, device.strengths, column_bytes, cudaMemcpyDeviceToHost));
}

int main(int argc, char** argv) {
  ladder::Exercise<Strengths> exercise(argc, argv);
  exercise.host_rung("one_thread", sum_on_one_thread);
  exercise.host_rung("all_cores", sum_on_all_cores);
  exercise.round_trip("with_transfers", ladder::whole_warp_blocks, sum_with_transfers);
  exercise.rung("thread_per_vertex", ladder::any_blocks, [](Strengths& graph, unsigned block) {
    sum_thread_per_vertex<<<ladder::blocks_for(graph.on_device.vertices, block), block>>>(graph.on_device);
  });
  exercise.rung("lanes_per_vertex", ladder::whole_warp_blocks,
                [](Strengths& graph, unsigned block) { launch_lanes_per_vertex(graph.on_device, block); });
  return exercise.run();
}
