// Day 7: y = a x. Each element of a is used once, so the only question is how well the threads read it.
#include <algorithm>
#include <bit>
#include <ladder/baselines/cublas.hpp>
#include <ladder/problems/matrices.hpp>
#include <ladder/warp.hpp>

// ---- The problem ----

struct Matvec : ladder::Problem {
  size_t rows, columns;
  const float *a, *x;  // a is row-major.
  float* y;
  float* pieces;  // The last rung may keep a sum here for each block that the GPU holds.

  static ladder::Description describe() {
    std::vector<ladder::Case> awkward = ladder::awkward_shapes();
    // Shapes with many rows are dropped, because a block for each row is slow to check.
    std::erase_if(awkward, [](const ladder::Case& c) { return c.size.rows() > 100; });
    awkward.insert(awkward.end(),
                   {{{259, 2}}, {{5, 4100}}, {{2, 20001}}, {{3, 64}, {{"--values", "identity"}}}});
    return {.name = "matvec",
            .title = "Matrix times vector",
            .standard = {{{16384, 16384}}},
            .most_on_cpu = 1 << 24,
            .awkward = awkward,
            .options = {ladder::MatrixValues::option()},
            .explained = {64, 2048},
            .shapes = {{{50257, 768}, {768, 50257}, {4099, 4099}, {1000000, 16}, {16, 1000000}}}};
  }

  explicit Matvec(const ladder::Case& chosen) : rows(chosen.size.rows()), columns(chosen.size.columns()) {
    const ladder::MatrixValues a_at(chosen, 0, columns), x_at(chosen, 1, 1);
    a = a_at.upload(buffers, "a", rows * columns);
    x = x_at.upload(buffers, "x", columns);
    y = output<float>("y", rows);
    pieces = workspace<float>("pieces", ladder::blocks_to_fill_device(32));
    flops = 2 * rows * columns;
    expect(y, a_at.tolerance(columns), [&](std::span<double> want) {
      for (size_t row = 0; row < rows; ++row) {
        for (size_t i = 0; i < columns; ++i) want[row] += double{a_at(row * columns + i)} * x_at(i);
      }
    });
  }

  std::string remarks() const override { return ladder::small_matrix_text("y", y, 1, rows); }
  std::vector<ladder::Baseline> baselines() override {
    return {ladder::cublas_matvec(a, x, y, rows, columns)};
  }
};

// ---- The solutions ----

__global__ void matvec_thread_per_row(const float* a, const float* x, float* y, size_t rows, size_t columns) {
  const size_t row = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (size_t i = 0; i < columns; ++i) sum += a[row * columns + i] * x[i];
  y[row] = sum;
}

// A team of threads shares a row. They take its terms in turn, so that neighbours read neighbouring floats.
__device__ float part_of_dot(const float* row, const float* x, size_t columns, unsigned member,
                             unsigned team) {
  float sum = 0;
  // practice: Add this thread's share of the dot product of `row` and `x` to `sum`. It is number `member`,
  //   from 0, of `team` threads.
  for (size_t i = member; i < columns; i += team) sum += row[i] * x[i];
  // end practice
  return sum;
}

// Like part_of_dot, with 16-byte loads. All rows are aligned for those only if `columns` is a multiple of 4.
__device__ float part_of_dot_float4(const float* row, const float* x, size_t columns, unsigned member,
                                    unsigned team) {
  if (columns % 4 != 0) return part_of_dot(row, x, columns, member, team);
  float sum = 0;
  // practice: Add the same share to `sum`, but with the team taking turns at float4s instead of floats.
  // budget float4, block_per_row: requests 0.6
#pragma unroll 2  // measured: with more, the warp kernel needs more registers and is slower
  for (size_t i = member; i < columns / 4; i += team) {
    const float4 u = reinterpret_cast<const float4*>(row)[i], v = reinterpret_cast<const float4*>(x)[i];
    sum += u.x * v.x + u.y * v.y + u.z * v.z + u.w * v.w;
  }
  // end practice
  return sum;
}

template <bool uses_float4>
__global__ void matvec_warp_per_row(const float* a, const float* x, float* y, size_t rows, size_t columns) {
  // practice: There is a warp for each row of the row-major `a`, and perhaps a few more. Each lane finds its
  //   part, with part_of_dot_float4 if uses_float4 and part_of_dot if not. ladder::sum_of_lanes, which the
  //   whole warp must call, gives the sum of the parts to lane 0.
  // budget warp_per_row: requests 2.1, sectors 8.2
  const size_t row = (size_t{blockIdx.x} * blockDim.x + threadIdx.x) / 32;
  const unsigned lane = threadIdx.x % 32;
  if (row >= rows) return;  // a whole warp leaves, or none of it
  const float part = uses_float4 ? part_of_dot_float4(a + row * columns, x, columns, lane, 32)
                                 : part_of_dot(a + row * columns, x, columns, lane, 32);
  const float sum = ladder::sum_of_lanes(part);  // day 13 shows how
  if (lane == 0) y[row] = sum;
  // end practice
}

// With a block for each row, a block lasts only microseconds, so the GPU stays full to the end.
__global__ void matvec_block_per_row(const float* a, const float* x, float* y, size_t columns) {
  const float part = part_of_dot_float4(a + blockIdx.x * columns, x, columns, threadIdx.x, blockDim.x);
  __shared__ float warp_sums[32];  // memory that the block's threads share (day 9)
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const float warp_sum = ladder::sum_of_lanes(part);
  if (lane == 0) warp_sums[warp] = warp_sum;
  __syncthreads();
  if (warp != 0) return;
  const float sum = ladder::sum_of_lanes(lane < blockDim.x / 32 ? warp_sums[lane] : 0);
  if (lane == 0) y[blockIdx.x] = sum;
}

// ---- Any shape ----

// No one team suits every matrix. A row of 16 floats leaves most of a warp idle, and 16 rows leave most of
// the GPU idle. So the last rung picks its team: a few lanes, a few warps, or several blocks that each take a
// piece.

__device__ float dot(float u, float v) { return u * v; }
__device__ float dot(float4 u, float4 v) { return u.x * v.x + u.y * v.y + u.z * v.z + u.w * v.w; }

// A block has blockDim.y teams of blockDim.x threads, a power of two. gridDim.y blocks share each row, which
// is `length` floats or float4s.
template <class Floats, int loads>
__global__ void matvec_team_per_row(const Floats* a, const Floats* x, float* sums, size_t rows,
                                    size_t length) {
  const size_t row = size_t{blockIdx.x} * blockDim.y + threadIdx.y;
  const unsigned team = blockDim.x, stride = team * gridDim.y;
  float sum = 0;
  for (size_t first = blockIdx.y * team + threadIdx.x; row < rows && first < length;
       first += loads * stride) {
    Floats of_a[loads] = {}, of_x[loads] = {};  // All the loads start before any is used.
    for (int i = 0; i < loads; ++i) {
      const size_t place = first + i * stride;
      // __ldcs tells the caches that this is read only once, so they drop it first and keep what else they
      // hold.
      if (place < length) of_a[i] = __ldcs(a + row * length + place), of_x[i] = x[place];
    }
    for (int i = 0; i < loads; ++i) sum += dot(of_a[i], of_x[i]);
  }

  for (unsigned lanes = min(team, 32u) / 2; lanes > 0; lanes /= 2)
    sum += __shfl_down_sync(ladder::all_lanes, sum, lanes);
  if (team > 32) {
    __shared__ float warp_sums[32];
    float* of_team = warp_sums + threadIdx.y * (team / 32);
    if (threadIdx.x % 32 == 0) of_team[threadIdx.x / 32] = sum;
    __syncthreads();
    for (unsigned warp = 1; threadIdx.x == 0 && warp < team / 32; ++warp) sum += of_team[warp];
  }
  if (threadIdx.x == 0 && row < rows) sums[row * gridDim.y + blockIdx.y] = sum;
}

// A block of one warp adds up the pieces of one row.
__global__ void add_pieces(const float* pieces, float* y, unsigned count) {
  float part = 0;
  for (unsigned i = threadIdx.x; i < count; i += 32) part += pieces[blockIdx.x * count + i];
  const float sum = ladder::sum_of_lanes(part);
  if (threadIdx.x == 0) y[blockIdx.x] = sum;
}

// The rule: a row gets a thread for every `each` of its Floats. It gets more than a block only while the GPU
// has room.
template <class Floats, int loads, int each>
void matvec_any_shape(const Matvec& p, unsigned block) {
  const size_t length = p.columns * sizeof(float) / sizeof(Floats);
  const size_t wanted = std::bit_ceil((length + each - 1) / each);
  const unsigned team = std::min<size_t>(wanted, block), grid = ladder::blocks_for(p.rows, block / team);
  const unsigned pieces = std::clamp<size_t>(ladder::blocks_to_fill_device(block) / grid, 1, wanted / team);
  matvec_team_per_row<Floats, loads><<<dim3(grid, pieces), dim3(team, block / team)>>>(
      reinterpret_cast<const Floats*>(p.a), reinterpret_cast<const Floats*>(p.x), pieces > 1 ? p.pieces : p.y,
      p.rows, length);
  if (pieces > 1) add_pieces<<<p.rows, 32>>>(p.pieces, p.y, pieces);
}

int main(int argc, char** argv) {
  ladder::Exercise<Matvec> exercise(argc, argv);
  exercise.rung("thread_per_row", ladder::any_blocks.preferring(32), [](Matvec& p, unsigned block) {
    matvec_thread_per_row<<<ladder::blocks_for(p.rows, block), block>>>(p.a, p.x, p.y, p.rows, p.columns);
  });
  exercise.rung("warp_per_row", ladder::whole_warp_blocks, [](Matvec& p, unsigned block) {
    const unsigned grid = ladder::blocks_for(p.rows, block / 32);
    matvec_warp_per_row<false><<<grid, block>>>(p.a, p.x, p.y, p.rows, p.columns);
  });
  exercise.rung("float4", ladder::whole_warp_blocks, [](Matvec& p, unsigned block) {
    const unsigned grid = ladder::blocks_for(p.rows, block / 32);
    matvec_warp_per_row<true><<<grid, block>>>(p.a, p.x, p.y, p.rows, p.columns);
  });
  exercise.rung("block_per_row", ladder::whole_warp_blocks.preferring(512), [](Matvec& p, unsigned block) {
    matvec_block_per_row<<<ladder::blocks_for(p.rows, 1), block>>>(p.a, p.x, p.y, p.columns);
  });
  exercise.rung("any_shape", ladder::power_of_two_blocks.from(32), [](Matvec& p, unsigned block) {
    p.columns % 4 == 0 ? matvec_any_shape<float4, 2, 2>(p, block) : matvec_any_shape<float, 4, 16>(p, block);
  });
  return exercise.run();
}
