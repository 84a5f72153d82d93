// my_lesson: out = scale * x + y. Put a problem and kernels of your own in place of these.
#include <ladder/exercise.hpp>

// The problem says what the arrays are, and what the right answer is.
struct MyProblem : ladder::Problem {
  size_t count;
  float scale = 3;
  const float *x, *y;  // These point into the GPU's memory.
  float* out;

  // The standard case is the size that is timed. For a matrix write {{{4096, 1024}}}, and then ask for
  // chosen.size.rows() and chosen.size.columns().
  static ladder::Description describe() { return {.name = "my_lesson", .standard = {{{1 << 24}}}}; }

  explicit MyProblem(const ladder::Case& chosen) : count(chosen.size.count()) {
    x = random_input<float>("x", count, -1, 1);
    y = random_input<float>("y", count, -1, 1);
    out = output<float>("out", count);

    // The reference is plain C++. Floats round, so a result may differ from it by this much.
    expect(out, {.absolute = 1e-6}, [this](std::span<double> want) {
      const std::vector<float> host_x = host_copy(x), host_y = host_copy(y);
      for (size_t i = 0; i < count; ++i) want[i] = double{scale} * host_x[i] + host_y[i];
    });
  }
};

// Each thread takes one element.
__global__ void one_per_thread(float scale, const float* x, const float* y, float* out, size_t count) {
  const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) out[index] = scale * x[index] + y[index];
}

// The grid just fills the GPU, and steps along the array.
__global__ void grid_stride(float scale, const float* x, const float* y, float* out, size_t count) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x; index < count; index += stride) {
    out[index] = scale * x[index] + y[index];
  }
}

// A rung has a name, the block sizes at which it is right, and a launch. All that the launch does is timed.
// A kernel that needs exactly 256 threads would say ladder::blocks_of(256).
int main(int argc, char** argv) {
  ladder::Exercise<MyProblem> exercise(argc, argv);
  exercise.rung("one_per_thread", ladder::any_blocks, [](MyProblem& p, unsigned block) {
    one_per_thread<<<ladder::blocks_for(p.count, block), block>>>(p.scale, p.x, p.y, p.out, p.count);
  });
  exercise.rung("grid_stride", ladder::any_blocks, [](MyProblem& p, unsigned block) {
    grid_stride<<<ladder::blocks_to_fill_device(block), block>>>(p.scale, p.x, p.y, p.out, p.count);
  });
  return exercise.run();
}
