// The softmax of each row of a matrix: a whole lesson in one file, for docs/own-lessons.md and
// docs/python.md.
#include <cmath>
#include <ladder/exercise.hpp>

struct Softmax : ladder::Problem {
  size_t rows, columns;
  const float* in;
  float* out;

  static ladder::Description describe() {
    return {.name = "softmax", .title = "Row softmax", .standard = {{{16384, 4096}}}};
  }

  explicit Softmax(const ladder::Case& c) : rows(c.size.rows()), columns(c.size.columns()) {
    in = random_input<float>("in", rows * columns, -100, 100);  // exp(100) overflows a float.
    out = output<float>("out", rows * columns);
    expect(out, {.absolute = 1e-30, .relative = 1e-4}, [this](std::span<double> want) {
      const std::vector<float> x = host_copy(in);
      for (size_t first = 0; first < x.size(); first += columns) {
        double sum = 0;
        for (size_t i = first; i < first + columns; ++i) sum += want[i] = std::exp(double{x[i]});
        for (size_t i = first; i < first + columns; ++i) want[i] /= sum;
      }
    });
  }
};

// A team of threads shares a row. `combine(value, operation)` gives each member the whole team's result.
template <class Combine>
__device__ void softmax_of_row(const float* in, float* out, size_t columns, int member, int team,
                               Combine combine) {
  float largest = -INFINITY, sum = 0;
  for (size_t i = member; i < columns; i += team) largest = fmaxf(largest, in[i]);
  largest = combine(largest, [](float a, float b) { return fmaxf(a, b); });
  for (size_t i = member; i < columns; i += team) sum += expf(in[i] - largest);
  sum = combine(sum, [](float a, float b) { return a + b; });
  for (size_t i = member; i < columns; i += team) out[i] = expf(in[i] - largest) / sum;
}

template <class Operation>
__device__ float across_warp(float value, Operation operation) {
  for (int mask = 16; mask > 0; mask /= 2) value = operation(value, __shfl_xor_sync(0xffffffff, value, mask));
  return value;
}

__global__ void thread_per_row(const float* in, float* out, size_t rows, size_t columns) {
  const size_t row = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const auto alone = [](float value, auto) { return value; };
  if (row < rows) softmax_of_row(in + row * columns, out + row * columns, columns, 0, 1, alone);
}

__global__ void warp_per_row(const float* in, float* out, size_t rows, size_t columns) {
  const size_t row = (size_t{blockIdx.x} * blockDim.x + threadIdx.x) / 32;
  const auto combine = [](float value, auto operation) { return across_warp(value, operation); };
  if (row < rows)
    softmax_of_row(in + row * columns, out + row * columns, columns, threadIdx.x % 32, 32, combine);
}

// A block's row stays in the L1 cache from one pass to the next.
__global__ void block_per_row(const float* in, float* out, size_t columns) {
  __shared__ float of_warps[32];
  const auto combine = [&](float value, auto operation) {
    value = across_warp(value, operation);
    if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = value;
    __syncthreads();
    value = of_warps[0];
    for (unsigned warp = 1; warp < blockDim.x / 32; ++warp) value = operation(value, of_warps[warp]);
    __syncthreads();  // The next call overwrites of_warps.
    return value;
  };
  const size_t first = blockIdx.x * columns;
  softmax_of_row(in + first, out + first, columns, threadIdx.x, blockDim.x, combine);
}

int main(int argc, char** argv) {
  ladder::Exercise<Softmax> exercise(argc, argv);
  exercise.rung("thread_per_row", ladder::any_blocks, [](Softmax& p, unsigned block) {
    thread_per_row<<<ladder::blocks_for(p.rows, block), block>>>(p.in, p.out, p.rows, p.columns);
  });
  exercise.rung("warp_per_row", ladder::whole_warp_blocks, [](Softmax& p, unsigned block) {
    warp_per_row<<<ladder::blocks_for(p.rows, block / 32), block>>>(p.in, p.out, p.rows, p.columns);
  });
  exercise.rung("block_per_row", ladder::whole_warp_blocks,
                [](Softmax& p, unsigned block) { block_per_row<<<p.rows, block>>>(p.in, p.out, p.columns); });
  return exercise.run();
}
