// Day 16: the mean of each row's weights, when one row has a hundred thousand and the next has none.
#include <ladder/baselines/row_means.hpp>
#include <ladder/problems/graph_problem.hpp>
#include <ladder/warp.hpp>

// ---- The problem ----

struct Rows {
  const unsigned* offsets;
  const float* weights;
  unsigned vertices, entries;
};

struct MeanWeights : ladder::GraphProblem {
  Rows rows;
  float* means;       // A vertex with no edges gets 0.
  unsigned* scratch;  // Scratch memory: one value for every 32 vertices and entries.

  static ladder::Description describe() {
    return describe_graphs("mean_weight", "Mean edge weight of each vertex", {{{1 << 22}}, {{2048, 2048}}},
                           "then the mean of its weights");
  }

  explicit MeanWeights(const ladder::Case& chosen) : GraphProblem(chosen) {
    const ladder::Csr csr = ladder::to_csr(graph_);
    rows = {buffers.input("offsets", csr.offsets), buffers.input("weights", csr.weights),
            static_cast<unsigned>(graph_.vertices), csr.offsets.back()};
    neighbours_ = buffers.input("neighbours", csr.neighbours);
    means = output<float>("means", rows.vertices);
    scratch = workspace<unsigned>("scratch", (rows.vertices + rows.entries) / 32 + 1);
  }

  ladder::Mistake find_mistake(ladder::Kind) const override {
    const auto edges_at = [this](size_t vertex) { return std::max<double>(incident_[vertex].degree, 1); };
    const auto mean_at = [&](size_t vertex) { return incident_[vertex].weight / edges_at(vertex); };
    const auto tolerance_at = [&](size_t vertex) {
      return ladder::Tolerance{error_allowed_in(incident_[vertex]) / edges_at(vertex)};
    };
    return ladder::compare_within("means", means, rows.vertices, mean_at, tolerance_at);
  }

  ladder::Work work() const override {
    return {
        .bytes = 4 * (rows.entries + 2 * graph_.vertices + 1), .flops = rows.entries, .items = rows.entries};
  }
  ladder::Facts answer() const override {
    return {{"sum_mean_weight", ladder::sum_of<double>(means, rows.vertices)}};
  }
  std::vector<ladder::Baseline> baselines() override {
    const ladder::DeviceCsr csr{rows.offsets, neighbours_, rows.weights, rows.vertices, rows.entries};
    return {ladder::cub_row_means(csr, means), ladder::cusparse_row_means(csr, means)};
  }
  std::vector<Column> columns() const override { return {{"mean weight", means}}; }

 private:
  const unsigned* neighbours_;
  std::vector<ladder::Incident> incident_ = count_incident();  // The reference adds up the list of edges.
};

// ---- The solutions ----

__device__ float mean_of(float sum, unsigned degree) { return degree == 0 ? 0 : sum / degree; }

__global__ void mean_thread_per_vertex(Rows rows, float* means) {
  const unsigned vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex >= rows.vertices) return;
  const unsigned begin = rows.offsets[vertex], end = rows.offsets[vertex + 1];
  float sum = 0;
  for (unsigned entry = begin; entry < end; ++entry) sum += rows.weights[entry];
  means[vertex] = mean_of(sum, end - begin);
}

__global__ void mean_warp_per_vertex(Rows rows, float* means) {
  // practice: There is a warp for each of rows.vertices, and perhaps a few more. Share its row among the
  //   lanes, add up with ladder::sum_of_lanes, which leaves the sum in lane 0, and write mean_of it.
  // budget warp_per_vertex: sectors 400, atomics 0
  const unsigned vertex = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32, lane = threadIdx.x % 32;
  if (vertex >= rows.vertices) return;
  const unsigned begin = rows.offsets[vertex], end = rows.offsets[vertex + 1];
  float part = 0;
  for (unsigned entry = begin + lane; entry < end; entry += 32) part += rows.weights[entry];
  const float sum = ladder::sum_of_lanes(part);
  if (lane == 0) means[vertex] = mean_of(sum, end - begin);
  // end practice
}

// The balanced rung shares out steps: one for each weight, and one for each row's mean. So row v begins at
// step offsets[v] + v. Each block gets the same number of steps, its share, wherever the rows end.
constexpr unsigned steps_per_thread = 16;

// Finds the row in which each block's share begins. It also zeroes the means, since several blocks may add to
// the mean of such a row.
__global__ void find_first_rows(Rows rows, unsigned share, unsigned* first_rows, float* means) {
  const unsigned vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex >= rows.vertices) return;
  const unsigned first_step = rows.offsets[vertex] + vertex, last_step = rows.offsets[vertex + 1] + vertex;
  for (unsigned block = (first_step + share - 1) / share; block * share <= last_step; ++block) {
    first_rows[block] = vertex;
    means[vertex] = 0;
  }
}

// In shared memory each group of 16 weights is followed by its sum, which also acts as padding (day 10).
constexpr unsigned group = steps_per_thread;
__device__ unsigned slot(unsigned index) { return index + index / group; }

// Adds single weights up to the start of a group, then whole groups' sums, then single weights again.
__device__ float sum_between(const float* staged, unsigned index, unsigned end) {
  float sum = 0;
  for (; index < end && index % group != 0; ++index) sum += staged[slot(index)];
  for (; index + group <= end; index += group) sum += staged[slot(index) + group];
  for (; index < end; ++index) sum += staged[slot(index)];
  return sum;
}

__global__ void mean_balanced(Rows rows, const unsigned* first_rows, float* means) {
  extern __shared__ float staged[];
  const unsigned share = steps_per_thread * blockDim.x, thread = threadIdx.x;
  const unsigned first_row = first_rows[blockIdx.x];
  const unsigned last_row = blockIdx.x + 1 < gridDim.x ? first_rows[blockIdx.x + 1] : rows.vertices;
  const unsigned begin = blockIdx.x * share - first_row;
  const unsigned end = min((blockIdx.x + 1) * share - last_row, rows.entries);

  // 1. Load the share's weights, ignoring rows. The loads are coalesced, and all are in flight at once.
  // practice: Fill all `share` places of `staged`: place slot(i) takes rows.weights[begin + i], or 0 if that
  //   entry is at or beyond `end`.
#pragma unroll
  for (unsigned round = 0; round < steps_per_thread; ++round) {
    const unsigned index = round * blockDim.x + thread;
    staged[slot(index)] = begin + index < end ? rows.weights[begin + index] : 0;
  }
  // end practice
  __syncthreads();

  // 2. Each thread sums one group, so that a long row is a sixteenth of the work.
  float* own = staged + slot(group * thread);
  float group_sum = 0;
  for (unsigned i = 0; i < group; ++i) group_sum += own[i];
  own[group] = group_sum;
  __syncthreads();

  // 3. A thread for each row, or for as much of it as lies in this share.
  // practice: Write the means of first_row to last_row inclusive; in the last block, last_row is not a row.
  //   sum_between takes places counted from `begin`, and this share holds only the entries from `begin` up to
  //   `end`. Other blocks may hold more of the first and the last row, whose means start at 0.
  // budget balanced: sectors 180, atomics 2
  for (unsigned row = first_row + thread; row <= last_row && row < rows.vertices; row += blockDim.x) {
    const unsigned row_begin = rows.offsets[row], row_end = rows.offsets[row + 1];
    const float sum = sum_between(staged, max(row_begin, begin) - begin, min(row_end, end) - begin);
    const float mean = mean_of(sum, row_end - row_begin);
    if (row == first_row || row == last_row) {
      atomicAdd(&means[row], mean);
    } else {
      means[row] = mean;
    }
  }
  // end practice
}

int main(int argc, char** argv) {
  ladder::Exercise<MeanWeights> exercise(argc, argv);
  exercise.rung("thread_per_vertex", ladder::any_blocks, [](MeanWeights& graph, unsigned block) {
    mean_thread_per_vertex<<<ladder::blocks_for(graph.rows.vertices, block), block>>>(graph.rows,
                                                                                      graph.means);
  });
  exercise.rung("warp_per_vertex", ladder::whole_warp_blocks, [](MeanWeights& graph, unsigned block) {
    const unsigned grid = ladder::blocks_for(graph.rows.vertices, block / 32);
    mean_warp_per_vertex<<<grid, block>>>(graph.rows, graph.means);
  });
  // A thread takes 68 bytes of shared memory, so 1,024 would not fit in 48 KiB.
  constexpr ladder::Blocks balanced_blocks = ladder::whole_warp_blocks.up_to(512).preferring(128);
  exercise.rung("balanced", balanced_blocks, [](MeanWeights& graph, unsigned block) {
    const Rows& rows = graph.rows;
    const unsigned share = steps_per_thread * block,
                   grid = ladder::blocks_for(rows.entries + rows.vertices, share);
    find_first_rows<<<ladder::blocks_for(rows.vertices, 512), 512>>>(rows, share, graph.scratch, graph.means);
    mean_balanced<<<grid, block, (share + block) * sizeof(float)>>>(rows, graph.scratch, graph.means);
  });
  return exercise.run();
}
