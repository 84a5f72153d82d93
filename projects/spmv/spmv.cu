// SpMV: y = A x, where the matrix A is sparse, so only its nonzero *entries* are stored. A format decides
// which thread gets which entries, and no format suits every matrix.
#include <climits>
#include <cmath>
#include <ladder/baselines/spmv.hpp>
#include <ladder/problems/graph_problem.hpp>
#include <ladder/warp.hpp>
#include <numeric>

// ---- The problem ----

// Compressed sparse rows (day 14): row r has the entries from offsets[r] up to offsets[r + 1].
struct Csr {
  const unsigned *offsets, *columns;
  const float* values;
  unsigned rows, entries;
};

// Coordinates: each entry has its own row, column and value.
struct Coo {
  const unsigned *rows, *columns;
  const float* values;
  unsigned entries;
};

// ELL: every row is padded with zeros to `width` entries. Entry i of row r is at i * rows + r.
template <class Column>
struct Ell {
  const Column* columns = nullptr;
  const float* values = nullptr;
  unsigned rows = 0, width = 0;
};

struct Spmv : ladder::GraphProblem {
  Csr csr;
  Coo coo;
  Ell<unsigned> ell;  // It has no arrays if the padding would be too large.
  Ell<short> banded;  // Its columns count from the diagonal. It has no arrays if they do not fit.
  Csr renumbered;     // Its column i is column by_popularity[i] of the matrix.
  const unsigned* by_popularity;
  const float* x;
  float* y;

  static ladder::Description describe() {
    ladder::Description description = describe_graphs("spmv", "Sparse matrix times a vector",
                                                      {{{1 << 22}}, {{2048, 2048}}}, "then its x and its y");
    description.most_on_cpu = 1 << 12;
    description.explained = {1 << 10};
    description.awkward.push_back({{211, 223}});  // It has more rows than the last rung can cache.
    description.footprint_of = [of_graph = description.footprint_of](const ladder::Case& c) {
      return of_graph(c).times(3);
    };
    for (size_t rows = 1 << 13; rows <= 1 << 23; rows *= 4)
      description.sweep.sizes.push_back({{rows}, {{"--edges", "16777216"}}});
    description.sweep.at_each_block = description.standard.front();
    return description;
  }

  // The formats are made once, as in a solver that multiplies by the same matrix thousands of times.
  explicit Spmv(const ladder::Case& chosen) : GraphProblem(chosen, ladder::load_sparse_matrix) {
    const ladder::Csr matrix = ladder::to_csr(graph_);
    csr = {buffers.input("offsets", matrix.offsets), buffers.input("columns", matrix.neighbours),
           buffers.input("values", matrix.weights), static_cast<unsigned>(graph_.vertices),
           matrix.offsets.back()};
    make_coo(matrix);
    make_ell(matrix);
    renumber_columns(matrix);
    x = random_input<float>("x", csr.rows, -1, 1);
    y = output<float>("y", csr.rows);

    // The reference works from the graph's list of edges, and so depends on none of the formats.
    const std::vector<float> host_x = host_copy(x);
    sums_.resize(csr.rows);
    const auto add = [&](unsigned row, double product) {
      sums_[row] = {sums_[row].degree + 1, sums_[row].weight + product,
                    sums_[row].magnitude + std::abs(product)};
    };
    for (const ladder::Edge& edge : graph_.edges) {
      add(edge.from, double{edge.weight} * host_x[edge.to]);
      if (!graph_.is_directed) add(edge.to, double{edge.weight} * host_x[edge.from]);
    }
  }

  ladder::Mistake find_mistake(ladder::Kind) const override {
    return ladder::compare_within(
        "y", y, csr.rows, [&](size_t row) { return sums_[row].weight; },
        [&](size_t row) { return ladder::Tolerance{error_allowed_in(sums_[row])}; });
  }

  // The bytes are those of CSR, x and y, whichever format a rung reads.
  ladder::Work work() const override {
    return {.bytes = 8 * size_t{csr.entries} + 12 * size_t{csr.rows},
            .flops = 2 * size_t{csr.entries},
            .items = csr.entries};
  }
  ladder::Facts input() const override {
    return {{"rows", csr.rows}, {"entries", csr.entries}, {"longest_row", ell.width}};
  }
  std::vector<Column> columns() const override { return {{"x", x}, {"y", y}}; }
  std::vector<ladder::Baseline> baselines() override {
    using enum ladder::SpmvAlgorithm;
    const ladder::DeviceCsr matrix{csr.offsets, csr.columns, csr.values, csr.rows, csr.entries};
    std::vector<ladder::Baseline> each;
    for (const auto algorithm : {csr_1, csr_2, coo_1, coo_2, sliced_ell}) {
      each.push_back(ladder::cusparse_spmv(algorithm, matrix, x, y));
    }
    return each;
  }

 private:
  void make_coo(const ladder::Csr& matrix) {
    std::vector<unsigned> rows;
    for (unsigned row = 0; row < csr.rows; ++row) rows.resize(matrix.offsets[row + 1], row);
    coo = {buffers.input("rows", rows), csr.columns, csr.values, csr.entries};
  }

  void make_ell(const ladder::Csr& matrix) {
    const size_t rows = csr.rows;
    ell.rows = rows;
    for (size_t row = 0; row < rows; ++row) ell.width = std::max(ell.width, matrix.degree(row));
    if (rows * ell.width > std::max<size_t>(4 * size_t{csr.entries}, 1 << 20)) return;

    // Padding has the value 0 and lies on the diagonal, so a kernel needs no test for it.
    std::vector<unsigned> columns(rows * ell.width);
    std::vector<short> from_diagonal(columns.size());
    std::vector<float> values(columns.size());
    bool is_banded = true;
    for (size_t row = 0; row < rows; ++row) {
      for (size_t i = 0; i < ell.width; ++i) {
        const size_t entry = matrix.offsets[row] + i, place = i * rows + row;
        columns[place] = i < matrix.degree(row) ? matrix.neighbours[entry] : row;
        values[place] = i < matrix.degree(row) ? matrix.weights[entry] : 0;
        from_diagonal[place] = static_cast<short>(columns[place] - row);
        is_banded &= row + from_diagonal[place] == columns[place];
      }
    }
    ell.columns = buffers.input("ell_columns", columns);
    ell.values = buffers.input("ell_values", values);
    if (is_banded) banded = {buffers.input("from_diagonal", from_diagonal), ell.values, ell.rows, ell.width};
  }

  void renumber_columns(const ladder::Csr& matrix) {
    std::vector<unsigned> uses(csr.rows), order(csr.rows), new_number(csr.rows);
    for (const unsigned column : matrix.neighbours) ++uses[column];
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](unsigned a, unsigned b) { return uses[a] > uses[b]; });
    for (unsigned i = 0; i < csr.rows; ++i) new_number[order[i]] = i;
    by_popularity = buffers.input("by_popularity", order);

    // Each row is sorted by its new columns, so that neighbouring lanes often read the same sector of x.
    std::vector<std::pair<unsigned, float>> entries(csr.entries);
    ladder::in_parallel(csr.rows, [&](size_t first_row, size_t end_row) {
      for (size_t row = first_row; row < end_row; ++row) {
        const size_t begin = matrix.offsets[row], end = matrix.offsets[row + 1];
        for (size_t i = begin; i < end; ++i)
          entries[i] = {new_number[matrix.neighbours[i]], matrix.weights[i]};
        std::sort(entries.data() + begin, entries.data() + end);
      }
    });
    renumbered = csr;
    renumbered.columns =
        buffers.input<unsigned>("new_columns", csr.entries, [&](size_t i) { return entries[i].first; });
    renumbered.values =
        buffers.input<float>("new_values", csr.entries, [&](size_t i) { return entries[i].second; });
  }

  std::vector<ladder::Incident> sums_;
};

// ---- The solutions ----

// Every thread has the same work and coalesced loads, but the threads of one row contend for its y.
__global__ void multiply_coo(Coo a, const float* x, float* y) {
  const unsigned entry = blockIdx.x * blockDim.x + threadIdx.x;
  if (entry < a.entries) atomicAdd(&y[a.rows[entry]], a.values[entry] * x[a.columns[entry]]);
}

// There are no atomics, but neighbouring lanes load from different rows, and a warp waits for its longest
// row.
__global__ void multiply_thread_per_row(Csr a, const float* x, float* y) {
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.rows) return;
  float sum = 0;
  for (unsigned entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry)
    sum += a.values[entry] * x[a.columns[entry]];
  y[row] = sum;
}

// The loads are coalesced, but a row of 4 entries leaves 28 lanes idle.
__global__ void multiply_warp_per_row(Csr a, const float* x, float* y) {
  // practice: There is a warp for each of a.rows, and perhaps a few more. Share the row's entries among the
  //   lanes, and add up their products with ladder::sum_of_lanes, which leaves the sum in lane 0.
  // budget csr_warp: sectors 1100, atomics 0
  const unsigned row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32, lane = threadIdx.x % 32;
  if (row >= a.rows) return;
  float sum = 0;
  for (unsigned entry = a.offsets[row] + lane; entry < a.offsets[row + 1]; entry += 32)
    sum += a.values[entry] * x[a.columns[entry]];
  sum = ladder::sum_of_lanes(sum);
  if (lane == 0) y[row] = sum;
  // end practice
}

// A thread has a row again, but now neighbouring lanes load neighbouring addresses, and all take equally
// long.
__global__ void multiply_ell(Ell<unsigned> a, const float* x, float* y) {
  // practice: There is a thread for each of a.rows, and perhaps a few more. Add up the row's a.width
  //   products. The padding has the value 0 and a valid column, so it needs no test.
  // budget ell: sectors 6900, atomics 0
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.rows) return;
  float sum = 0;
#pragma unroll 4
  for (size_t i = 0; i < a.width; ++i) sum += a.values[i * a.rows + row] * x[a.columns[i * a.rows + row]];
  y[row] = sum;
  // end practice
}

// ELL is limited by its bytes. If every entry is near the diagonal, a column fits in 16 bits.
__global__ void multiply_banded(Ell<short> a, const float* x, float* y) {
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.rows) return;
  float sum = 0;
#pragma unroll 4
  for (size_t i = 0; i < a.width; ++i)
    sum += a.values[i * a.rows + row] * x[row + a.columns[i * a.rows + row]];
  y[row] = sum;
}

// Merge-based SpMV merges two sorted lists: the rows' ends, offsets[1], offsets[2], ..., and the entries'
// numbers, 0, 1, 2, ... A *step* either adds the next entry to a sum, or ends the row and stores the sum.
// Every thread gets the same number of steps, however long or short the rows are.
constexpr unsigned steps_per_thread = 7, steps_per_warp = 32 * steps_per_thread;

// Returns how many of `rows` end in the first `steps` steps. This is the merge project's co-rank. Row r ends
// after r other rows' ends and row_ends[r] entries.
__device__ unsigned rows_ended(const unsigned* row_ends, unsigned rows, unsigned steps) {
  unsigned low = 0, high = min(rows, steps);
  while (low < high) {
    const unsigned row = (low + high) / 2;
    if (row_ends[row] + row < steps) {
      low = row + 1;
    } else {
      high = row;
    }
  }
  return low;
}

// Finds the row in which each warp starts. Several warps may add to such a row, so its y is cleared here.
__global__ void partition(Csr a, unsigned warps, unsigned* first_rows, float* y) {
  const unsigned warp = blockIdx.x * blockDim.x + threadIdx.x;
  if (warp > warps) return;
  const unsigned row = rows_ended(a.offsets + 1, a.rows, warp * steps_per_warp);
  first_rows[warp] = row;
  const bool is_first_in_row = warp * steps_per_warp - (a.offsets[row] + row) < steps_per_warp;
  if (row < a.rows && is_first_in_row) y[row] = 0;
}

// Gives each lane the sum of its value and those of the earlier lanes in the same row: a *segmented scan*.
__device__ float running_sum_in_row(float value, unsigned row) {
  for (unsigned stride = 1; stride < 32; stride *= 2) {
    const float earlier = __shfl_up_sync(ladder::all_lanes, value, stride);
    const unsigned earlier_row = __shfl_up_sync(ladder::all_lanes, row, stride);
    if (threadIdx.x % 32 >= stride && earlier_row == row) value += earlier;
  }
  return value;
}

// One warp takes its steps, which lie in the rows from first_row to last_row. x_at(column) reads x, and
// `staged` is the warp's own part of shared memory.
template <class XAt>
__device__ void take_steps(const Csr& a, unsigned warp, unsigned first_row, unsigned last_row, XAt x_at,
                           float* y, unsigned* staged) {
  const unsigned lane = threadIdx.x % 32, rows = last_row - first_row;
  const unsigned first_entry = warp * steps_per_warp - first_row;
  const unsigned entries = min(steps_per_warp - rows, a.entries - first_entry);
  auto* products = reinterpret_cast<float*>(staged);
  unsigned* row_ends = staged + entries;

  // 1. The warp loads its entries and its rows' ends, with coalesced loads. __ldcs tells the caches that an
  // entry is used only once, so they keep x instead.
  unsigned columns[steps_per_thread];
  float values[steps_per_thread], sum = 0;
#pragma unroll
  for (unsigned i = 0; i < steps_per_thread; ++i) {
    const unsigned entry = 32 * i + lane;
    columns[i] = entry < entries ? __ldcs(a.columns + first_entry + entry) : 0;
    values[i] = entry < entries ? __ldcs(a.values + first_entry + entry) : 0;
  }
  for (unsigned row = lane; row < rows; row += 32)
    row_ends[row] = a.offsets[first_row + row + 1] - first_entry;
#pragma unroll
  for (unsigned i = 0; i < steps_per_thread; ++i) values[i] *= x_at(columns[i]);

  // Inside a long row there is nothing to merge.
  if (rows == 0) {
#pragma unroll
    for (const float product : values) sum += product;
    sum = ladder::sum_of_lanes(sum);
    if (lane == 0) atomicAdd(&y[first_row], sum);
    return;
  }

#pragma unroll
  for (unsigned i = 0; i < steps_per_thread; ++i) {
    if (32 * i + lane < entries) products[32 * i + lane] = values[i];
  }
  __syncwarp();

  // 2. Each lane finds its first step and takes its steps. Earlier lanes may hold part of its first row, so
  // that row's sum has to wait.
  const unsigned start_row = rows_ended(row_ends, rows, lane * steps_per_thread);
  unsigned row = start_row, entry = lane * steps_per_thread - start_row;
  float start_sum = 0;
#pragma unroll
  for (unsigned step = 0; step < steps_per_thread; ++step) {
    if (row < rows && entry >= row_ends[row]) {
      if (row == start_row) {
        start_sum = sum;
      } else {
        y[first_row + row] = sum;
      }
      sum = 0;
      ++row;
    } else if (entry < entries) {
      sum += products[entry++];
    }
  }

  // 3. The lanes pass on the sums of their unfinished rows. Other warps may share the warp's first row and
  // its last, so those two take atomics.
  const float unfinished = running_sum_in_row(sum, row);
  const float from_earlier_lanes = __shfl_up_sync(ladder::all_lanes, unfinished, 1);
  if (lane > 0) start_sum += from_earlier_lanes;
  if (row > start_row && start_row > 0) y[first_row + start_row] = start_sum;
  if (row > start_row && start_row == 0) atomicAdd(&y[first_row], start_sum);
  if (lane == 31 && first_row + row < a.rows) atomicAdd(&y[first_row + row], unfinished);
}

__global__ void multiply_by_merge(Csr a, unsigned warps, const unsigned* first_rows, const float* x,
                                  float* y) {
  extern __shared__ unsigned shared[];
  const unsigned warp = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
  if (warp >= warps) return;
  const auto x_at = [=](unsigned column) { return __ldg(x + column); };
  take_steps(a, warp, first_rows[warp], first_rows[warp + 1], x_at, y,
             shared + threadIdx.x / 32 * steps_per_warp);
}

// Once the work is balanced, the scattered reads of x are the limit: each fetches a sector for 4 bytes. In a
// graph with hubs, a few columns take most of those reads. The last rung numbers those columns first, and
// each SM keeps their part of x in shared memory.
__global__ void reorder(const float* x, const unsigned* order, float* reordered, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) reordered[i] = x[order[i]];
}

// The cache is slow to fill, so there is one block for each SM, and each warp does the steps of many.
__global__ void __launch_bounds__(1024) multiply_with_cache(Csr a, unsigned warps, const unsigned* first_rows,
                                                            const float* x, unsigned cached, float* y) {
  extern __shared__ unsigned shared[];
  auto* cache = reinterpret_cast<float*>(shared + blockDim.x * steps_per_thread);
  for (unsigned i = threadIdx.x; i < cached; i += blockDim.x) cache[i] = x[i];
  __syncthreads();
  const auto x_at = [=](unsigned column) { return column < cached ? cache[column] : __ldg(x + column); };

  // Each turn loads the next turn's rows, which hides the latency of that load.
  const unsigned stride = gridDim.x * (blockDim.x / 32);
  const auto rows_of = [=](unsigned warp) {
    return warp < warps ? uint2{first_rows[warp], first_rows[warp + 1]} : uint2{};
  };
  unsigned warp = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
  for (uint2 rows = rows_of(warp); warp < warps; warp += stride) {
    const uint2 next_rows = rows_of(warp + stride);
    take_steps(a, warp, rows.x, rows.y, x_at, y, shared + threadIdx.x / 32 * steps_per_warp);
    __syncwarp();
    rows = next_rows;
  }
}

using ladder::blocks_for;

unsigned warps_for(const Csr& a) { return blocks_for(size_t{a.rows} + a.entries, steps_per_warp); }

const unsigned* find_first_rows(Spmv& p) {
  const unsigned warps = warps_for(p.csr);
  auto* first_rows = p.buffers.scratch<unsigned>("first_rows", warps + 1);
  ladder::part("partition");
  partition<<<blocks_for(warps + 1, 128), 128>>>(p.csr, warps, first_rows, p.y);
  return first_rows;
}

void launch_merge(Spmv& p, unsigned block) {
  const unsigned *first_rows = find_first_rows(p), warps = warps_for(p.csr);
  ladder::part("multiply");
  multiply_by_merge<<<blocks_for(warps, block / 32), block, block * steps_per_thread * sizeof(float)>>>(
      p.csr, warps, first_rows, p.x, p.y);
}

void launch_cached(Spmv& p, unsigned block) {
  const unsigned* first_rows = find_first_rows(p);
  auto* x = p.buffers.scratch<float>("reordered_x", p.csr.rows);
  ladder::part("reorder x");
  reorder<<<blocks_for(p.csr.rows, 512), 512>>>(p.x, p.by_popularity, x, p.csr.rows);

  // Shared memory and L1 are one store, and the loads in flight need room in L1. On an H100, a cache larger
  // than this was no faster.
  const unsigned words =
      ladder::device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) / sizeof(float) * 5 / 7;
  const unsigned cached = std::min(p.csr.rows, words - block * steps_per_thread);
  const size_t shared_bytes = ladder::ask_for_shared(multiply_with_cache, words * sizeof(float));
  ladder::part("multiply");
  multiply_with_cache<<<ladder::device_attribute(cudaDevAttrMultiProcessorCount), block, shared_bytes>>>(
      p.renumbered, warps_for(p.csr), first_rows, x, cached, p.y);
}

int main(int argc, char** argv) {
  ladder::Exercise<Spmv> exercise(argc, argv);
  exercise.rung("coo", ladder::any_blocks, [](Spmv& p, unsigned block) {
    cudaMemsetAsync(p.y, 0, p.csr.rows * sizeof(float));
    if (p.coo.entries > 0) multiply_coo<<<blocks_for(p.coo.entries, block), block>>>(p.coo, p.x, p.y);
  });
  exercise.rung("csr_thread", ladder::any_blocks, [](Spmv& p, unsigned block) {
    multiply_thread_per_row<<<blocks_for(p.csr.rows, block), block>>>(p.csr, p.x, p.y);
  });
  exercise.rung("csr_warp", ladder::whole_warp_blocks, [](Spmv& p, unsigned block) {
    multiply_warp_per_row<<<blocks_for(p.csr.rows, block / 32), block>>>(p.csr, p.x, p.y);
  });
  exercise.rung("ell", ladder::any_blocks, [](Spmv& p, unsigned block) {
    if (!p.ell.columns) throw ladder::Skip("padding would make the matrix over 4 times as large");
    multiply_ell<<<blocks_for(p.ell.rows, block), block>>>(p.ell, p.x, p.y);
  });
  exercise.rung("ell_16_bit", ladder::any_blocks, [](Spmv& p, unsigned block) {
    if (!p.banded.columns) throw ladder::Skip("it needs ELL, and every entry within 32,767 of the diagonal");
    multiply_banded<<<blocks_for(p.banded.rows, block), block>>>(p.banded, p.x, p.y);
  });
  exercise.rung("merge", ladder::whole_warp_blocks, launch_merge);
  exercise.rung("cached_x", ladder::whole_warp_blocks.preferring(1024), launch_cached);
  return exercise.run();
}
