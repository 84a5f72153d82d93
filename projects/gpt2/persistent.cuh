// The rung `persistent`: one kernel for a whole token, with a block on each SM.
//
// A phase cannot start before its input has come, but its weights need no input. So in each block a
// *producer* warp has the TMA stream all the block's weights, in order, through a circular buffer in shared
// memory. It runs about a layer ahead, and memory stays busy while the other warps wait.
//
// There is no barrier across the grid either. As in the scan's look-back, a value is its own flag: every
// activation starts as a NaN that no arithmetic gives, and a reader loads it until it has changed.
#pragma once

#include <ladder/tensor/circular_buffer.cuh>
#include <ladder/tensor/sequence.cuh>

#include "decode.cuh"

constexpr unsigned persistent_threads = decode_threads + 32;

// An activation that is not yet written has this in every byte.
constexpr unsigned char unwritten_byte = 0xff;
constexpr unsigned unwritten_bits = unwritten_byte * 0x01010101u;

struct WeightStage {
  fp16 weights[weights_in_stage];
};
using WeightBuffer = CircularBuffer<WeightStage, 5>;

struct PersistentStorage {
  WeightBuffer buffer;
  DecodeStorage decoding;
};

struct FromBuffer {
  WeightBuffer& buffer;
  unsigned stages_done = 0;

  __device__ const fp16* acquire(const fp16*) { return buffer.wait_until_full(stages_done).weights; }
  __device__ void release() { buffer.release_by_thread(stages_done++); }

  // A plain load could be served for ever from a stale L1.
  static __device__ float4 load(const float4* address) {
    float4 four;
    asm volatile("ld.relaxed.gpu.global.v4.f32 {%0, %1, %2, %3}, [%4];"
                 : "=f"(four.x), "=f"(four.y), "=f"(four.z), "=f"(four.w)
                 : "l"(address)
                 : "memory");
    return four;
  }

  // No bits are larger than unwritten_bits, so a maximum finds them. The whole warp must call it.
  template <int count>
  static __device__ bool is_any_missing(const float4 (&fours)[count]) {
    const auto bits = [](float value) { return __float_as_uint(value); };
    unsigned most = 0;
#pragma unroll
    for (const float4 four : fours)
      most = max(most, max(max(bits(four.x), bits(four.y)), max(bits(four.z), bits(four.w))));
    return __any_sync(ladder::all_lanes, most == unwritten_bits);
  }
};

// A layer's vectors and its cached keys do not go through the buffer, but L2 can have them ready.
__device__ inline void prefetch_layer(const Decoding& decoding, unsigned layer, unsigned position) {
  const Model<fp16>& model = decoding.model;
  if (blockIdx.x == gridDim.x - 1) {
    const unsigned vectors = model.vectors_in_layer + 2;  // The final norm follows the last layer.
    prefetch_to_l2(model.layer(layer).before_attention.gain, vectors * model.width() * sizeof(float));
  }
  const unsigned share = (position + gridDim.x - 1) / gridDim.x, first = blockIdx.x * share;
  for (unsigned kind = 0; kind < 2 && first < position; ++kind)
    prefetch_to_l2(decoding.step.cache.row_of(layer, kind, 0, first),
                   min(share, position - first) * model.width() * sizeof(fp16));
}

// A whole stage at once would fill the SM's link to L2, and the other warps' loads would queue behind it. So
// the segments are paced. The logits are the last phase, and their copies need no pacing.
__device__ inline void produce_weights(const Decoding& decoding, unsigned position, WeightBuffer& buffer) {
  constexpr unsigned nanoseconds_between_segments = 16;
  const unsigned width = decoding.model.width(), bytes = width * sizeof(fp16);
  unsigned stages_done = 0;
  for_each_phase(decoding, [&]<Phase::Kind phase>(PhaseTag<phase>, unsigned layer) {
    if constexpr (phase == Phase::qkv) prefetch_layer(decoding, layer, position);
    if constexpr (phase <= Phase::logits) {
      for_each_stage<phase>(decoding, layer, [&](unsigned, unsigned rows, const fp16* weights) {
        const unsigned segments = rows * segments_in_row<phase>;
        const auto start = [&](WeightStage& stage, Barrier& landed) {
#pragma unroll 1
          for (size_t i = 0; i < segments; ++i) {
            start_streaming(stage.weights + i * width, weights + i * width, bytes, landed);
            if (phase != Phase::logits) __nanosleep(nanoseconds_between_segments);
          }
        };
        buffer.fill(stages_done++, start, segments * bytes);
      });
    }
  });
}

__global__ void __launch_bounds__(persistent_threads, 1)
    decode_persistently(LaunchInfo launch, Decoding decoding) {
  auto& shared = shared_memory_as<PersistentStorage>();
  launch.wait();
  const unsigned position = decoding.position();
  if (threadIdx.x == 0) shared.buffer.set_up(decode_threads);
  __syncthreads();
  if (warp_index() == decode_warps) {
    if (is_elected()) produce_weights(decoding, position, shared.buffer);
    return;
  }

  FromBuffer source{shared.buffer};
  unsigned part = 0;
  for_each_phase(decoding, [&]<Phase::Kind phase>(PhaseTag<phase>, unsigned layer) {
    if (phase != Phase::embedding) launch.stamp(++part);
    run_phase<phase>(decoding, layer, position, source, shared.decoding);
  });
}

// The launch is cooperative, which makes sure that all the blocks run at once.
inline void decode_in_one_kernel(Sequence& sequence, const Decoding& decoding) {
  ladder::check(cudaMemsetAsync(decoding.x, unwritten_byte, all_activations(decoding.model) * sizeof(float),
                                sequence.stream()));
  sequence.launch(phase_names[Phase::embedding],
                  {.grid = decoding.blocks,
                   .block = persistent_threads,
                   .shared_bytes = ladder::ask_for_shared(decode_persistently, sizeof(PersistentStorage)),
                   .is_cooperative = true},
                  decode_persistently, decoding);
  for_each_phase(decoding, [&]<Phase::Kind phase>(PhaseTag<phase>, unsigned) {
    if (phase != Phase::embedding) sequence.add_part(phase_names[phase]);
  });
}
