// A matrix times a vector, which is most of a language model's time for each word that it writes. Every
// weight is used once, so the time is that of reading them, and fewer bits should mean less time. At 4 bits
// that holds only if unpacking a weight takes very few instructions.
#include <ladder/tensor/mma.cuh>
#include <ladder/warp.hpp>

#include "problem.hpp"

using ladder::sum_in_all_lanes;

// A *chunk* is the 16 bytes that one lane loads at a time.
template <int bits>
constexpr unsigned weights_in_chunk = 128 / bits;

__device__ unsigned word_of(const uint4& chunk, int which) {
  return which == 0 ? chunk.x : which == 1 ? chunk.y : which == 2 ? chunk.z : chunk.w;
}

// Loads `count` values of x as floats. A bf16 is the upper half of a float, so a shift or a mask converts it.
template <unsigned count>
__device__ void load_x(float (&values)[count], const bf16* first) {
#pragma unroll
  for (unsigned i = 0; i < count; i += 8) {
    const uint4 chunk = *reinterpret_cast<const uint4*>(first + i);
#pragma unroll
    for (int j = 0; j < 4; ++j) {
      values[i + 2 * j] = __uint_as_float(word_of(chunk, j) << 16);
      values[i + 2 * j + 1] = __uint_as_float(word_of(chunk, j) & 0xffff0000);
    }
  }
}

__device__ unsigned warp_of_grid() { return (size_t{blockIdx.x} * blockDim.x + threadIdx.x) / 32; }

// ---- Rungs sixteen_bits, eight_bits and four_bits ----

// Returns one of a word's weights. `group` has the scale in x, and the offset in y.
template <int bits>
__device__ float weight_of(unsigned word, int which, float2 group) {
  // practice: Take out the weight's bits, which start at shift_of(which, bits). With 16 bits they are a bf16,
  //   the upper half of a float. With 4 or 8 they are a level, for level * scale + offset.
  // budget four_bits: requests 0.2
  const unsigned level = word >> shift_of(which, bits) & ((1u << bits) - 1);
  return bits == 16 ? __uint_as_float(level << 16) : static_cast<float>(level) * group.x + group.y;
  // end practice
}

// As on day 7, a warp takes a row, and its lanes take neighbouring chunks. Each weight is read once, so
// __ldcs has the caches drop it first.
template <int bits>
__global__ void multiply_by_warp(Product product) {
  constexpr unsigned count = weights_in_chunk<bits>, in_word = count / 4,
                     chunks_in_group = group_size / count;
  const size_t row = warp_of_grid();
  if (row >= product.rows) return;
  const unsigned chunks = product.groups * chunks_in_group;

  float sum = 0;
#pragma unroll 4
  for (unsigned i = threadIdx.x % 32; i < chunks; i += 32) {
    const uint4 chunk = __ldcs(product.weights + row * chunks + i);
    float2 group{};
    if (bits < 16) group = __bfloat1622float2(product.scales[row * product.groups + i / chunks_in_group]);
    float x[count];
    load_x(x, product.x + i * count);
#pragma unroll
    for (unsigned j = 0; j < count; ++j)
      sum += weight_of<bits>(word_of(chunk, j / in_word), j % in_word, group) * x[j];
  }
  sum = sum_in_all_lanes(sum);
  if (threadIdx.x % 32 == 0) product.y[row] = sum;
}

// ---- Rung bit_tricks ----

// A group's share of y is scale * sum(level * x) + offset * sum(x), so no weight need ever be worked out. The
// fast rungs sum (bias + level) * x, and this takes the bias off again.
__device__ float share_of_group(float biased_sum, float sum_of_x, __nv_bfloat162 scales, float bias) {
  const float2 group = __bfloat1622float2(scales);
  return group.x * (biased_sum - bias * sum_of_x) + group.y * sum_of_x;
}

// Returns (word & mask) | constant. lop3 is any function of three bits, and 0xea names this one. Written in
// C++ it takes two instructions, since each can hold only one of the constants.
__device__ unsigned masked_into(unsigned word, unsigned mask, unsigned constant) {
  unsigned merged;
  asm("lop3.b32 %0, %1, %2, %3, 0xea;" : "=r"(merged) : "r"(word), "r"(mask), "r"(constant));
  return merged;
}

// Converting an integer to a float is slow, and needless. Put a level into the top four bits of the fraction
// of 16.0f, and the float is exactly 16 + level.
__device__ float sixteen_plus_level(unsigned word, int which) {
  constexpr int place = 19;
  constexpr unsigned sixteen = 0x41800000;
  const int shift = shift_of(which, 4);
  const unsigned moved = shift < place ? word << (place - shift) : word >> (shift - place);
  return __uint_as_float(masked_into(moved, 0xf << place, sixteen));
}

// At 4 bits, x is four times as large as a row. So a warp takes several rows, which share its loads of x.
constexpr unsigned rows_of_warp = 4;

__global__ void multiply_with_tricks(Product product) {
  constexpr unsigned count = weights_in_chunk<4>, chunks_in_group = group_size / count;
  const unsigned top = warp_of_grid() * rows_of_warp, chunks = product.groups * chunks_in_group;
  if (top >= product.rows) return;

  float sums[rows_of_warp] = {};
  for (unsigned i = threadIdx.x % 32; i < chunks; i += 32) {
    float x[count], sum_of_x = 0;
    load_x(x, product.x + i * count);
#pragma unroll
    for (const float value : x) sum_of_x += value;
#pragma unroll
    for (unsigned down = 0; down < rows_of_warp; ++down) {
      const size_t row = min(top + down, product.rows - 1);  // A spare row repeats the last.
      const uint4 chunk = __ldcs(product.weights + row * chunks + i);
      float biased_sum = 0;
#pragma unroll
      for (unsigned j = 0; j < count; ++j)
        biased_sum += sixteen_plus_level(word_of(chunk, j / 8), j % 8) * x[j];
      sums[down] += share_of_group(biased_sum, sum_of_x,
                                   product.scales[row * product.groups + i / chunks_in_group], 16);
    }
  }
#pragma unroll
  for (unsigned down = 0; down < rows_of_warp; ++down) {
    const float sum = sum_in_all_lanes(sums[down]);
    if (threadIdx.x % 32 == 0 && top + down < product.rows) product.y[top + down] = sum;
  }
}

// ---- Rung tensor_cores ----

// The same trick makes two bf16 values at once, each 128 + level, which is the form that mma takes.
__device__ unsigned pair_of_levels(unsigned word, int pair) {
  return masked_into(word >> 4 * pair, 0x000f000f, 0x43004300);
}

// This load is __ldcs with one more hint. A warp takes only 64 bytes of a row at a time. With `.L2::256B` the
// L2 cache fetches what the next three warps need too, in one trip to memory.
__device__ uint4 load_weights(const uint4* chunk) {
  uint4 words{};
  if constexpr (ladder::tensor::has_sm_80) {
    asm("ld.global.cs.L2::256B.v4.u32 {%0, %1, %2, %3}, [%4];"
        : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
        : "l"(chunk));
  }
  return words;
}

// A group's sums: of (128 + level) * x in the lane's upper row and in its lower one, and of x alone.
struct GroupSums {
  float upper, lower, of_x;
};

// mma multiplies 16 x 16 weights by 8 columns, and here all of those are x. Lanes 4r to 4r + 3 hold rows r
// and r + 8. The order of a sum does not matter, so a lane may use any quarter of the group, provided that it
// brings the same quarter of x. No lane needs another's data.
__device__ GroupSums multiply_group(uint4 upper_quarter, uint4 lower_quarter, const bf16* quarter_of_x) {
  constexpr unsigned two_ones = 0x3f803f80;
  float biased_sums[4] = {}, sums_of_x[4] = {};
#pragma unroll
  for (int word = 0; word < 4; ++word) {
    const uint4 x = reinterpret_cast<const uint4*>(quarter_of_x)[word];
    const unsigned upper = word_of(upper_quarter, word), lower = word_of(lower_quarter, word);
#pragma unroll
    for (int pair = 0; pair < 4; pair += 2) {
      const uint4 a{pair_of_levels(upper, pair), pair_of_levels(lower, pair), pair_of_levels(upper, pair + 1),
                    pair_of_levels(lower, pair + 1)};
      const uint2 b{word_of(x, pair), word_of(x, pair + 1)};
      ladder::tensor::multiply_add(biased_sums, a, b);
      ladder::tensor::multiply_add(sums_of_x, {two_ones, two_ones, two_ones, two_ones}, b);
    }
  }
  return {biased_sums[0], biased_sums[2], sums_of_x[0]};
}

constexpr unsigned most_threads = 512;

// A block takes 16 rows, and its warps share out the groups. Fetching a group ahead measured slower: it takes
// registers, and more warps keep more bytes on their way. The bounds hold a thread to 64 registers.
__global__ void __launch_bounds__(most_threads, 2) multiply_on_tensor_cores(Product product) {
  const unsigned lane = threadIdx.x % 32, quarter = lane % 4, warp = threadIdx.x / 32,
                 warps = blockDim.x / 32;
  const unsigned top = blockIdx.x * 16;
  const size_t upper = size_t{min(top + lane / 4, product.rows - 1)} * product.groups;
  const size_t lower = size_t{min(top + lane / 4 + 8, product.rows - 1)} * product.groups;
  const uint4 *upper_weights = product.weights + upper * 4 + quarter,
              *lower_weights = product.weights + lower * 4 + quarter;

  // All four lanes get both rows' sums, so each scales only one of them, and loads only that row's scales.
  const bool has_upper = quarter % 2 == 0;
  const __nv_bfloat162* scales = product.scales + (has_upper ? upper : lower);
  float own_sum = 0;
#pragma unroll 1
  for (unsigned group = warp; group < product.groups; group += warps) {
    const __nv_bfloat162 own_scales = scales[group];
    const GroupSums sums =
        multiply_group(load_weights(upper_weights + 4 * group), load_weights(lower_weights + 4 * group),
                       product.x + group * group_size + quarter * group_size / 4);
    own_sum += share_of_group(has_upper ? sums.upper : sums.lower, sums.of_x, own_scales, 128);
  }

  __shared__ float of_warps[32][16];
  if (quarter < 2) of_warps[warp][lane / 4 + 8 * quarter] = own_sum;
  __syncthreads();
  if (threadIdx.x >= 16 || top + threadIdx.x >= product.rows) return;
  float sum = 0;
  for (unsigned i = 0; i < warps; ++i) sum += of_warps[i][threadIdx.x];
  product.y[top + threadIdx.x] = sum;
}

template <int bits>
void by_warp(QuantizedMatvec& matvec, unsigned block) {
  multiply_by_warp<bits><<<ladder::blocks_for(matvec.product.rows, block / 32), block>>>(matvec.product);
}

void with_tricks(QuantizedMatvec& matvec, unsigned block) {
  multiply_with_tricks<<<ladder::blocks_for(matvec.product.rows, block / 32 * rows_of_warp), block>>>(
      matvec.product);
}

void on_tensor_cores(QuantizedMatvec& matvec, unsigned block) {
  ladder::tensor::require_sm_80();
  multiply_on_tensor_cores<<<ladder::blocks_for(matvec.product.rows, 16), block>>>(matvec.product);
}

int main(int argc, char** argv) {
  ladder::Exercise<QuantizedMatvec> exercise(argc, argv);
  constexpr ladder::Blocks blocks = ladder::whole_warp_blocks.preferring(128).up_to(most_threads);
  exercise.rung("sixteen_bits", blocks, by_warp<16>).only_with("--bits", "16");
  exercise.rung("eight_bits", blocks, by_warp<8>).only_with("--bits", "8");
  exercise.rung("four_bits", blocks, by_warp<4>).only_with("--bits", "4");
  exercise.rung("bit_tricks", blocks, with_tricks).only_with("--bits", "4");
  exercise.rung("tensor_cores", blocks, on_tensor_cores).only_with("--bits", "4");
  return exercise.run();
}
