// Day 21: leaky ReLU on the CPU and on the GPU, with each given a fair chance.
#include <ladder/openmp.hpp>
#include <ladder/problems/activation.hpp>

using ladder::LeakyRelu, ladder::check;

// The CPU and the GPU share this function. As the greater of two values, it becomes one instruction on each;
// `x > 0 ? x : slope * x` would leave a CPU guessing at a branch on random signs.
__host__ __device__ inline float leaky(float x) {
  const float scaled = LeakyRelu::slope * x;
  return x > scaled ? x : scaled;
}

// OpenMP's `simd` has the compiler use the CPU's vector instructions.
void leaky_on_one_thread(const float* in, float* out, size_t count) {
#pragma omp simd
  for (size_t index = 0; index < count; ++index) out[index] = leaky(in[index]);
}

// OpenMP keeps its threads between loops, so starting them is not timed.
void leaky_on_all_cores(const float* in, float* out, size_t count) {
  ladder::require_openmp();
#pragma omp parallel for simd
  for (size_t index = 0; index < count; ++index) out[index] = leaky(in[index]);
}

__global__ void leaky_float4(const float* in, float* out, size_t count) {
  // practice: There is a thread for every four elements. Move them as one float4, apply `leaky` to each, and
  //   take singly any at the end that do not fill one. `in` and `out` may be the same array.
  // budget kernel_alone: requests 0.5, sectors 8
  const size_t first = 4 * (size_t{blockIdx.x} * blockDim.x + threadIdx.x);
  if (first + 4 <= count) {
    const float4 x = *reinterpret_cast<const float4*>(in + first);
    *reinterpret_cast<float4*>(out + first) = make_float4(leaky(x.x), leaky(x.y), leaky(x.z), leaky(x.w));
  } else {
    for (size_t index = first; index < count; ++index) out[index] = leaky(in[index]);
  }
  // end practice
}

int main(int argc, char** argv) {
  ladder::Exercise<LeakyRelu> exercise(argc, argv);
  exercise.host_rung("one_thread", [](LeakyRelu& p) { leaky_on_one_thread(p.host_in, p.host_out, p.count); });
  exercise.host_rung("all_cores", [](LeakyRelu& p) { leaky_on_all_cores(p.host_in, p.host_out, p.count); });
  exercise.round_trip("with_transfers", ladder::any_blocks, [](LeakyRelu& p, unsigned block) {
    // practice: Get from p.host_in to p.host_out, both on the host, by way of the kernel. p.staging is the
    //   only memory that you have on the GPU, with room for p.count floats.
    // budget with_transfers: requests 0.5
    const size_t bytes = p.count * sizeof(float);
    check(cudaMemcpyAsync(p.staging, p.host_in, bytes, cudaMemcpyHostToDevice));
    leaky_float4<<<ladder::blocks_for(p.count, 4 * block), block>>>(p.staging, p.staging, p.count);
    check(cudaMemcpyAsync(p.host_out, p.staging, bytes, cudaMemcpyDeviceToHost));
    // end practice
  });
  exercise.rung("kernel_alone", ladder::any_blocks, [](LeakyRelu& p, unsigned block) {
    leaky_float4<<<ladder::blocks_for(p.count, 4 * block), block>>>(p.in, p.out, p.count);
  });
  return exercise.run();
}
