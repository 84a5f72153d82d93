// One token through the model, with 16-bit weights. Every weight is used once, so reading them should be all
// that takes time. The rung `fused` launches a kernel for each phase, and the rung `persistent` runs the same
// functions in one.
//
// The two differ in their `Source`. It says where a block finds its weights, and whether the block must wait
// for its inputs.
#pragma once

#include "decode_attention.cuh"

__device__ inline void embed_token(const Decoding& decoding, unsigned position) {
  const Model<fp16>& model = decoding.model;
  for (unsigned column = 4 * threadIdx.x; column < model.width(); column += 4 * decode_threads) {
    send(reinterpret_cast<float4*>(decoding.x + column),
         load_four(model.row_of_token(decoding.step.tokens[position]) + column) +
             load_four(model.row_of_position(position) + column));
  }
}

template <Phase::Kind phase>
constexpr unsigned segments_in_row = phase == Phase::down ? 4 : 1;

// Calls visit(the first row, the number of rows, their weights) for each stage of the block's share.
template <Phase::Kind phase, class Visit>
__device__ void for_each_stage(const Decoding& decoding, unsigned layer, Visit visit) {
  const Product& product = decoding.products[phase];
  const Linear<fp16>& linear = product.linear;
  const unsigned first = blockIdx.x * product.rows_of_block,
                 end = min(first + product.rows_of_block, linear.outputs);
#pragma unroll 1
  for (unsigned top = first; top < end; top += product.rows_in_stage) {
    const unsigned rows = min(product.rows_in_stage, end - top);
    const fp16* weights =
        linear.weights + (size_t{layer} * decoding.matrix_stride + size_t{top} * linear.inputs);
    visit(top, rows, weights);
  }
}

// A warp's segments are decode_warps apart, so they all multiply the same part of the input, and share its
// loads. It holds 768 columns of them in registers at a time, which is all that the smallest model has. With
// mma in place of the conversions and shuffles, a token measured 7% slower.
class WarpSegments {
 public:
  // The loads start here, before the block has its input. A spare segment repeats the last.
  __device__ WarpSegments(const fp16* weights, unsigned segments, unsigned width) : fours_(width / 4) {
#pragma unroll
    for (unsigned i = 0; i < segments_of_warp; ++i)
      segments_[i] = reinterpret_cast<const uint2*>(weights) + min(segment_at(i), segments - 1) * fours_;
    load(threadIdx.x % 32);
  }

  __device__ void multiply(const float4* input, float* sums) {
    float own_sums[segments_of_warp] = {};
    for (unsigned first = threadIdx.x % 32;; load(first)) {
      float4 inputs[at_once];
#pragma unroll
      for (unsigned j = 0; j < at_once; ++j)
        inputs[j] = first + 32 * j < fours_ ? input[first + 32 * j] : float4{};
#pragma unroll
      for (unsigned j = 0; j < at_once; ++j) {
#pragma unroll
        for (unsigned i = 0; i < segments_of_warp; ++i)
          own_sums[i] = add_dot(own_sums[i], weights_[j][i], inputs[j]);
      }
      first += 32 * at_once;
      if (first / 32 * 32 >= fours_) break;
    }
#pragma unroll
    for (float& sum : own_sums) sum = ladder::sum_of_lanes(sum);
#pragma unroll
    for (unsigned i = 0; i < segments_of_warp; ++i) {
      if (threadIdx.x % 32 == 0) sums[segment_at(i)] = own_sums[i];
    }
  }

 private:
  static constexpr unsigned at_once = 6, segments_of_warp = most_segments / decode_warps;

  static __device__ unsigned segment_at(unsigned i) { return threadIdx.x / 32 + i * decode_warps; }

  __device__ void load(unsigned first) {
    uint2 bits[at_once][segments_of_warp] = {};
#pragma unroll
    for (unsigned j = 0; j < at_once; ++j) {
#pragma unroll
      for (unsigned i = 0; i < segments_of_warp; ++i) {
        if (first + 32 * j < fours_) bits[j][i] = (segments_[i] + first)[32 * j];
      }
    }
#pragma unroll
    for (unsigned n = 0; n < at_once * segments_of_warp; ++n)
      weights_[n % at_once][n / at_once] = widen<fp16>(bits[n % at_once][n / at_once]);
  }

  unsigned fours_;
  const uint2* segments_[segments_of_warp];
  float4 weights_[at_once][segments_of_warp];
};

// Does the block's share of one product. The logits' layer is 0.
template <Phase::Kind phase, class Source>
__device__ void apply(const Decoding& decoding, unsigned layer, Source& source, DecodeStorage& shared) {
  constexpr unsigned parts = segments_in_row<phase>;
  const Product& product = decoding.products[phase];
  const unsigned width = decoding.model.width();
  const size_t of_vectors = size_t{layer} * decoding.vector_stride,
               of_activations = size_t{layer} * decoding.activation_stride;
  const auto take_input = [&] {
    const auto* in = reinterpret_cast<const float4*>(product.in + of_activations);
    const unsigned count = parts * width / 4;
    if constexpr (phase == Phase::projection) {
      take_merged<Source>(shared, reinterpret_cast<const Split*>(in), count);
    } else if constexpr (phase == Phase::down) {
      take_as_it_is<Source>(shared, in, count);
    } else {
      take_normed<Source>(shared, in, {product.norm.gain + of_vectors, product.norm.bias + of_vectors},
                          count);
    }
    sync_decoders();
  };

  unsigned stages_done = 0;
  for_each_stage<phase>(decoding, layer, [&](unsigned top, unsigned rows, const fp16* weights) {
    // A thread finishes a row. These loads start now, and arrive while the block waits for its input.
    const unsigned row = top + threadIdx.x;
    const bool has_row = threadIdx.x < rows;
    float bias = 0, residual = 0;
    if (has_row && phase != Phase::logits) bias = product.linear.bias[of_vectors + row];
    if (has_row && (phase == Phase::projection || phase == Phase::down))
      residual = __ldcg(product.residual + of_activations + row);
    WarpSegments segments(source.acquire(weights), rows * parts, width);
    if (stages_done == 0) take_input();

    // The sums are double-buffered, so one barrier for each stage is enough.
    float* sums = shared.sums[stages_done++ % 2];
    segments.multiply(shared.input + threadIdx.x / 32 % parts * (width / 4), sums);
    sync_decoders();
    if (has_row) {
      float sum = bias;
#pragma unroll
      for (unsigned i = 0; i < parts; ++i) sum += sums[threadIdx.x * parts + i];
      send(product.out + of_activations + row, phase == Phase::up ? gelu(sum) : sum + residual);
    }
    source.release();
  });
}

// `layer` is 0 for the embedding too.
template <Phase::Kind phase, class Source>
__device__ void run_phase(const Decoding& decoding, unsigned layer, unsigned position, Source& source,
                          DecodeStorage& shared) {
  if constexpr (phase == Phase::embedding) {
    if (blockIdx.x == 0) embed_token(decoding, position);
  } else if constexpr (phase == Phase::attention) {
    attend<Source>(decoding, layer, position, shared);
  } else {
    apply<phase>(decoding, layer, source, shared);
  }
}
