// GPT-2. reference.cpp has the model in plain C++. The first two rungs give each of its formulas a kernel.
// The others are launched at the end of this file. Their work is in decode.cuh and persistent.cuh for one
// token, and in prefill.cuh for many.
#include <ladder/tiles.hpp>

#include "choose.cuh"
#include "persistent.cuh"
#include "prefill.cuh"
#include "problem.hpp"

using ladder::blocks_for, ladder::part;

// ---- Rungs recompute and kv_cache ----

constexpr unsigned plain_threads = 256, plain_tile = 16;

// The tokens that the plain kernels work on: `count` of each sequence, from the position `first` on.
struct Span {
  unsigned first, count;

  __device__ unsigned sequence_of(unsigned row) const { return row / count; }
  __device__ unsigned position_of(unsigned row) const { return first + row % count; }
};

__device__ size_t thread_of_grid() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

// A block takes a token.
__global__ void embed(Model<float> model, Step step, Span span, float* x) {
  const unsigned position = span.position_of(blockIdx.x), width = model.width();
  const int token = step.tokens[span.sequence_of(blockIdx.x) * step.cache.capacity + position];
  for (unsigned i = threadIdx.x; i < width; i += blockDim.x)
    x[size_t{blockIdx.x} * width + i] = model.row_of_token(token)[i] + model.row_of_position(position)[i];
}

// A block is one warp, and takes a row. Rows of `in` are `pitch` apart.
__global__ void layer_norm(const float* in, size_t pitch, Norm norm, unsigned width, float* out) {
  const float* row = in + blockIdx.x * pitch;
  float sum = 0, squares = 0;
  for (unsigned i = threadIdx.x; i < width; i += 32) sum += row[i];
  const float mean = ladder::sum_in_all_lanes(sum) / static_cast<float>(width);
  for (unsigned i = threadIdx.x; i < width; i += 32) squares += (row[i] - mean) * (row[i] - mean);
  const float scale = rsqrtf(ladder::sum_in_all_lanes(squares) / static_cast<float>(width) + norm_epsilon);
  for (unsigned i = threadIdx.x; i < width; i += 32)
    out[size_t{blockIdx.x} * width + i] = (row[i] - mean) * scale * norm.gain[i] + norm.bias[i];
}

// Day 7: for one token, a warp takes an output.
__global__ void multiply_vector(Linear<float> linear, const float* in, float* out) {
  const size_t output = thread_of_grid() / 32;
  if (output >= linear.outputs) return;
  float sum = 0;
  for (unsigned i = threadIdx.x % 32; i < linear.inputs; i += 32)
    sum += linear.weights[output * linear.inputs + i] * in[i];
  sum = ladder::sum_of_lanes(sum);
  if (threadIdx.x % 32 == 0) out[output] = sum + (linear.bias ? linear.bias[output] : 0);
}

// Day 18: for several tokens, a block takes a tile. The inputs are whole tiles.
__global__ void multiply_tiles(Linear<float> linear, const float* in, Matrix<float> out,
                               ladder::Tiles tiles) {
  __shared__ float of_in[plain_tile][plain_tile], of_weights[plain_tile][plain_tile + 1];
  const unsigned x = threadIdx.x % plain_tile, y = threadIdx.x / plain_tile;
  const size_t row = tiles.top() + y, output = tiles.left() + x, fetched_output = tiles.left() + y;
  float sum = 0;
  for (unsigned first = 0; first < linear.inputs; first += plain_tile) {
    of_in[y][x] = row < out.rows ? in[row * linear.inputs + first + x] : 0;
    of_weights[y][x] =
        fetched_output < out.columns ? linear.weights[fetched_output * linear.inputs + first + x] : 0;
    __syncthreads();
    for (unsigned i = 0; i < plain_tile; ++i) sum += of_in[y][i] * of_weights[x][i];
    __syncthreads();
  }
  if (out.has(row, output)) *out.at(row, output) = sum + (linear.bias ? linear.bias[output] : 0);
}

// A block takes a token. A row of `qkv` is its query, its key and its value, each with the heads side by
// side.
__global__ void add_to_cache(const float* qkv, Span span, Cache cache, unsigned layer) {
  const float* key = qkv + (3 * size_t{blockIdx.x} + 1) * cache.width;
  const unsigned sequence = span.sequence_of(blockIdx.x), position = span.position_of(blockIdx.x);
  for (unsigned i = threadIdx.x; i < cache.width; i += blockDim.x) {
    cache.row_of(layer, Cache::keys, sequence, position)[i] = key[i];
    cache.row_of(layer, Cache::values, sequence, position)[i] = key[cache.width + i];
  }
}

// A block takes one head of one token. Its warps share out the keys, each with an online softmax of its own,
// and a lane has two columns.
__global__ void attend_plainly(const float* qkv, Span span, Cache cache, unsigned layer, float* out) {
  constexpr unsigned warps = plain_threads / 32;
  const unsigned row = blockIdx.x, warp = threadIdx.x / 32, column = threadIdx.x % 32 * 2;
  const unsigned width = cache.width, left = blockIdx.y * head_width, own_position = span.position_of(row);
  const auto pair_of = [&](Cache::Kind kind, unsigned position) {
    return __half22float2(*reinterpret_cast<const __half2*>(
        cache.row_of(layer, kind, span.sequence_of(row), position) + left + column));
  };
  const float* query = qkv + 3 * size_t{row} * width + left + column;

  float most = -FLT_MAX, sum = 0, first = 0, second = 0;
  // practice: Take this warp's share of the positions that the token may see, which end with own_position.
  //   pair_of(Cache::keys, position) and pair_of(Cache::values, position) give the lane's two columns. A
  //   score is query . key / 8, over all 64 columns. Keep the largest in `most`, the sum of exp(score - most)
  //   in `sum`, and the values with those weights in `first` and `second`.
  // budget kv_cache: sectors 1100
  for (unsigned position = warp; position <= own_position; position += warps) {
    const float2 key = pair_of(Cache::keys, position), value = pair_of(Cache::values, position);
    const float score = ladder::sum_in_all_lanes(query[0] * key.x + query[1] * key.y) / 8;  // the root of 64
    const float larger = fmaxf(most, score), factor = __expf(most - larger), weight = __expf(score - larger);
    most = larger, sum = sum * factor + weight;
    first = first * factor + weight * value.x, second = second * factor + weight * value.y;
  }
  // end practice

  __shared__ float mosts[warps], sums[warps], outs[warps][head_width];
  if (column == 0) mosts[warp] = most, sums[warp] = sum;
  outs[warp][column] = first, outs[warp][column + 1] = second;
  __syncthreads();
  if (threadIdx.x >= head_width) return;
  for (const float other : mosts) most = fmaxf(most, other);
  float total = 0, weighted = 0;
  for (unsigned i = 0; i < warps; ++i) {
    const float factor = __expf(mosts[i] - most);
    total += sums[i] * factor, weighted += outs[i][threadIdx.x] * factor;
  }
  out[size_t{row} * width + left + threadIdx.x] = weighted / total;
}

__global__ void apply_gelu(float* values, size_t count) {
  if (const size_t i = thread_of_grid(); i < count) values[i] = gelu(values[i]);
}

__global__ void add_residual(float* x, const float* addend, size_t count) {
  if (const size_t i = thread_of_grid(); i < count) x[i] += addend[i];
}

// Works out every token from the position `first` on. Earlier ones must be in the cache.
void run_plainly(Gpt2& gpt2, unsigned first) {
  const Model<float> model = gpt2.model_in_floats();
  const Step& step = gpt2.step;
  const Span span{first, step.cached + step.fresh - first};
  const unsigned rows = step.batch * span.count, width = model.width();
  const size_t count = size_t{rows} * width, room = size_t{step.batch} * step.cache.capacity * width;
  float *x = gpt2.buffers.scratch<float>("x", room), *normed = gpt2.buffers.scratch<float>("normed", room),
        *addend = gpt2.buffers.scratch<float>("addend", room),
        *wide = gpt2.buffers.scratch<float>("wide", 4 * room);

  const auto norm = [&](const float* in, size_t pitch, Norm weights, unsigned in_rows) {
    part("layer norm");
    layer_norm<<<in_rows, 32>>>(in, pitch, weights, width, normed);
  };
  const auto multiply = [](const char* name, const Linear<float>& linear, const float* in, float* out,
                           unsigned in_rows) {
    part(name);
    if (in_rows == 1) {
      multiply_vector<<<blocks_for(linear.outputs, plain_threads / 32), plain_threads>>>(linear, in, out);
    } else {
      const ladder::Tiles tiles(in_rows, linear.outputs, plain_tile, plain_tile);
      multiply_tiles<<<tiles.count, plain_threads>>>(linear, in, {out, in_rows, linear.outputs}, tiles);
    }
  };

  part("embedding");
  embed<<<rows, plain_threads>>>(model, step, span, x);
  for (unsigned index = 0; index < model.layers; ++index) {
    const Layer<float> layer = model.layer(index);
    norm(x, width, layer.before_attention, rows);
    multiply("qkv", layer.qkv, normed, wide, rows);
    add_to_cache<<<rows, plain_threads>>>(wide, span, step.cache, index);
    part("attention");
    attend_plainly<<<dim3(rows, model.heads), plain_threads>>>(wide, span, step.cache, index, normed);
    multiply("projection", layer.projection, normed, addend, rows);
    add_residual<<<blocks_for(count, plain_threads), plain_threads>>>(x, addend, count);

    norm(x, width, layer.before_mlp, rows);
    multiply("up", layer.up, normed, wide, rows);
    apply_gelu<<<blocks_for(4 * count, plain_threads), plain_threads>>>(wide, 4 * count);
    multiply("down", layer.down, wide, addend, rows);
    add_residual<<<blocks_for(count, plain_threads), plain_threads>>>(x, addend, count);
  }
  // Only each sequence's last token needs logits.
  norm(x + size_t{span.count - 1} * width, size_t{span.count} * width, model.final_norm(), step.batch);
  multiply("logits", model.embedding(), normed, step.logits, step.batch);
  part("choice");
  Sequence sequence(gpt2.buffers);
  choose(sequence, step, model.vocabulary);
}

// ---- Rungs fused, graph and persistent ----

// The kernel before has ended, so the inputs are there. The weights come straight from global memory.
struct FromGlobal {
  __device__ const fp16* acquire(const fp16* weights) { return weights; }
  __device__ void release() {}
  static __device__ float4 load(const float4* address) { return *address; }
  static __device__ bool is_any_missing(const float4*) { return false; }
};

template <Phase::Kind phase>
__global__ void __launch_bounds__(decode_threads)
    decode_phase(LaunchInfo launch, Decoding decoding, unsigned layer) {
  __shared__ DecodeStorage shared;
  FromGlobal source;
  launch.wait();
  run_phase<phase>(decoding, layer, decoding.position(), source, shared);
}

void decode_phase_by_phase(Sequence& sequence, const Decoding& decoding) {
  for_each_phase(decoding, [&]<Phase::Kind phase>(PhaseTag<phase>, unsigned layer) {
    sequence.launch(phase_names[phase], {decoding.blocks, decode_threads}, decode_phase<phase>, decoding,
                    layer);
  });
}

// A short prompt is soonest done a token at a time. Before sm_80, any prompt must be.
void run_fused(Sequence& sequence, Gpt2& gpt2, decltype(decode_phase_by_phase) decode) {
  constexpr unsigned short_prompt = 16;
  const Step& step = gpt2.step;
  if (step.batch == 1 && (step.fresh <= short_prompt || !loaded_instructions().sm_80)) {
    auto* activations = gpt2.buffers.scratch<float>("activations", all_activations(gpt2.model));
    const unsigned sms = ladder::device_attribute(cudaDevAttrMultiProcessorCount);
    for (unsigned token = 0; token < step.fresh; ++token)
      decode(sequence, {gpt2.model, step, token, activations, sms});
  } else {
    prefill(sequence, gpt2);
  }
  choose(sequence, step, gpt2.model.vocabulary);
}

int main(int argc, char** argv) {
  ladder::Exercise<Gpt2> exercise(argc, argv);
  constexpr ladder::Blocks blocks = ladder::blocks_of(256);
  exercise.rung("recompute", blocks, [](Gpt2& gpt2, unsigned) { run_plainly(gpt2, 0); });
  exercise.rung("kv_cache", blocks, [](Gpt2& gpt2, unsigned) { run_plainly(gpt2, gpt2.step.cached); })
      .only_with("--mode", "decode");
  exercise.rung("fused", blocks, [](Gpt2& gpt2, unsigned) {
    run_in_sequence(gpt2.buffers,
                    [&](Sequence& sequence) { run_fused(sequence, gpt2, decode_phase_by_phase); });
  });
  exercise.rung("graph", blocks, [](Gpt2& gpt2, unsigned) {
    gpt2.graphs[gpt2.step.fresh].replay(
        gpt2.buffers, [&](Sequence& sequence) { run_fused(sequence, gpt2, decode_phase_by_phase); });
  });
  exercise
      .rung("persistent", ladder::blocks_of(persistent_threads),
            [](Gpt2& gpt2, unsigned) {
              require_sm_90a();
              run_in_sequence(gpt2.buffers,
                              [&](Sequence& sequence) { run_fused(sequence, gpt2, decode_in_one_kernel); });
            })
      .only_with("--mode", "decode");
  return exercise.run();
}
