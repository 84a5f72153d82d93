// Day 20: ReLU, max(x, 0), whose time can be predicted from the bytes that it moves.
#include <ladder/problems/activation.hpp>

// The signs are random, so about half of a warp's lanes take each side of the branch.
__global__ void relu_branch(const float* in, float* out, size_t count) {
  const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index >= count) return;
  if (in[index] > 0) {
    out[index] = in[index];
  } else {
    out[index] = 0;
  }
}

__global__ void relu_fmax(const float* in, float* out, size_t count) {
  // practice: There is a thread for each element, and perhaps a few more. Write its ReLU with one load, one
  //   store, and no branch on its sign: neither `if` nor `?:`.
  // budget fmax: requests 2, divergence 0
  const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) out[index] = fmaxf(in[index], 0);
  // end practice
}

__global__ void relu_float4(const float* in, float* out, size_t count) {
  // practice: There is a thread for every four elements. Move them as one float4, and take singly any at the
  //   end that do not fill one.
  // budget float4: requests 0.5, sectors 8
  const size_t first = 4 * (size_t{blockIdx.x} * blockDim.x + threadIdx.x);
  if (first + 4 <= count) {
    const float4 x = *reinterpret_cast<const float4*>(in + first);
    *reinterpret_cast<float4*>(out + first) =
        make_float4(fmaxf(x.x, 0), fmaxf(x.y, 0), fmaxf(x.z, 0), fmaxf(x.w, 0));
  } else {
    for (size_t index = first; index < count; ++index) out[index] = fmaxf(in[index], 0);
  }
  // end practice
}

int main(int argc, char** argv) {
  ladder::Exercise<ladder::Relu> exercise(argc, argv);
  exercise.rung("branch", ladder::any_blocks, [](ladder::Relu& relu, unsigned block) {
    relu_branch<<<ladder::blocks_for(relu.count, block), block>>>(relu.in, relu.out, relu.count);
  });
  exercise.rung("fmax", ladder::any_blocks, [](ladder::Relu& relu, unsigned block) {
    relu_fmax<<<ladder::blocks_for(relu.count, block), block>>>(relu.in, relu.out, relu.count);
  });
  exercise.rung("float4", ladder::any_blocks.preferring(1024), [](ladder::Relu& relu, unsigned block) {
    relu_float4<<<ladder::blocks_for(relu.count, 4 * block), block>>>(relu.in, relu.out, relu.count);
  });
  return exercise.run();
}
