// Day 1: c = a + b. First the whole of a CUDA program by hand, then three kernels on 2^28 floats.
#include <cstdio>
#include <cstdlib>
#include <ladder/baselines/thrust_add.hpp>
#include <ladder/exercise.hpp>
#include <vector>

// ---- The problem ----

// This tells the harness what the arrays are, and what the right answer is.
struct VectorAdd : ladder::Problem {
  size_t count;
  const float *a, *b;  // These point into the GPU's memory.
  float* c;

  static ladder::Description describe() {
    return {.name = "vecadd", .title = "Vector addition", .standard = {{{1 << 28}}}, .most_on_cpu = 1 << 24};
  }

  explicit VectorAdd(const ladder::Case& chosen) : count(chosen.size.count()) {
    a = random_input<float>("a", count, -1, 1);
    b = random_input<float>("b", count, -1, 1);
    c = output<float>("c", count);
    flops = count;
    expect(c, {.relative = 0x1p-24}, [this](std::span<double> want) {  // A float is the sum, rounded once.
      const std::vector<float> x = host_copy(a), y = host_copy(b);
      for (size_t i = 0; i < count; ++i) want[i] = double{x[i]} + y[i];
    });
  }

  std::vector<ladder::Baseline> baselines() override { return {ladder::thrust_add(a, b, c, count)}; }
};

// ---- The solutions ----

// __global__ makes it a kernel. Every thread runs it, and finds its own element from its place in the grid.
__global__ void add_one_per_thread(const float* a, const float* b, float* c, size_t count) {
  // practice: Add the one element that is this thread's own. The grid and its blocks have one dimension, so
  //   find it from blockIdx.x, blockDim.x and threadIdx.x. The launch rounds the blocks up, so there may be
  //   more threads than elements.
  // budget one_per_thread: requests 3, sectors 12
  const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;  // 64 bits, or it wraps at 2^32
  if (index < count) c[index] = a[index] + b[index];                   // the last block overhangs
  // end practice
}

// The grid can be any size: it steps along the array, and neighbouring threads stay on neighbouring floats.
__global__ void add_grid_stride(const float* a, const float* b, float* c, size_t count) {
  // practice: Add all `count` elements with however many threads there are: gridDim.x blocks of blockDim.x.
  //   Keep each of a warp's loads coalesced.
  // budget grid_stride: sectors 12
  const size_t stride = size_t{gridDim.x} * blockDim.x;  // blocks in the grid, times threads in each
  for (size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x; index < count; index += stride) {
    c[index] = a[index] + b[index];
  }
  // end practice
}

// A float4 is a struct of four floats, which one instruction moves.
// Its address must be a multiple of 16, as cudaMalloc's are.
__global__ void add_float4(const float* a, const float* b, float* c, size_t count) {
  // practice: The launch gives a thread for every four elements. Move them as one float4, whose fields are x,
  //   y, z and w, and add singly any at the end that do not fill one.
  // budget float4: requests 0.75, sectors 12
  const size_t first = 4 * (size_t{blockIdx.x} * blockDim.x + threadIdx.x);
  if (first + 4 <= count) {
    const float4 u = *reinterpret_cast<const float4*>(a + first);
    const float4 v = *reinterpret_cast<const float4*>(b + first);
    *reinterpret_cast<float4*>(c + first) = make_float4(u.x + v.x, u.y + v.y, u.z + v.z, u.w + v.w);
  } else {
    for (size_t index = first; index < count; ++index) c[index] = a[index] + b[index];
  }
  // end practice
}

// A CUDA call that fails prints nothing and throws nothing: it only returns a code.
void check(cudaError_t result, const char* step) {
  if (result == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", step, cudaGetErrorString(result));
  std::exit(1);
}

// From here on the harness does these five steps for you.
bool add_by_hand() {
  constexpr unsigned count = 1024, block = 256;
  constexpr size_t bytes = count * sizeof(float);
  std::vector<float> a(count), b(count), c(count);
  for (unsigned i = 0; i < count; ++i) {
    a[i] = i;
    b[i] = 2 * i;
  }

  // 1. Allocate on the GPU, which has memory of its own.
  float *device_a, *device_b, *device_c;
  check(cudaMalloc(&device_a, bytes), "allocating a");
  check(cudaMalloc(&device_b, bytes), "allocating b");
  check(cudaMalloc(&device_c, bytes), "allocating c");

  // 2. Copy the inputs there.
  check(cudaMemcpy(device_a, a.data(), bytes, cudaMemcpyHostToDevice), "copying a");
  check(cudaMemcpy(device_b, b.data(), bytes, cudaMemcpyHostToDevice), "copying b");

  // 3. Launch <<<blocks, threads in each>>>, rounding the blocks up. This returns before the kernel has run.
  add_one_per_thread<<<(count + block - 1) / block, block>>>(device_a, device_b, device_c, count);
  check(cudaGetLastError(), "launching the kernel");
  check(cudaDeviceSynchronize(), "running the kernel");

  // 4. Copy the result back.
  check(cudaMemcpy(c.data(), device_c, bytes, cudaMemcpyDeviceToHost), "copying c");

  // 5. Give the memory back.
  check(cudaFree(device_a), "freeing a");
  check(cudaFree(device_b), "freeing b");
  check(cudaFree(device_c), "freeing c");

  unsigned right = 0;
  for (unsigned i = 0; i < count; ++i) right += c[i] == a[i] + b[i];
  std::printf("By hand: %u of %u sums are right; the last is %g + %g = %g\n", right, count, a.back(),
              b.back(), c.back());
  return right == count;
}

int main(int argc, char** argv) {
  ladder::Exercise<VectorAdd> exercise(argc, argv);
  exercise.demonstration(add_by_hand);
  exercise.rung("one_per_thread", ladder::any_blocks, [](VectorAdd& add, unsigned block) {
    add_one_per_thread<<<ladder::blocks_for(add.count, block), block>>>(add.a, add.b, add.c, add.count);
  });
  exercise.rung("grid_stride", ladder::any_blocks, [](VectorAdd& add, unsigned block) {
    add_grid_stride<<<ladder::blocks_to_fill_device(block), block>>>(add.a, add.b, add.c, add.count);
  });
  exercise.rung("float4", ladder::any_blocks, [](VectorAdd& add, unsigned block) {
    add_float4<<<ladder::blocks_for(add.count, 4 * block), block>>>(add.a, add.b, add.c, add.count);
  });
  return exercise.run();
}
