// A Gaussian blur, with its weights in global memory, in constant memory or in the instructions. The last
// two rungs are in fused.cuh and tensor_cores.cuh, and the other filters are in three_by_three.cuh and
// crossfade.cuh.
#include "crossfade.cuh"
#include "fused.cuh"
#include "tensor_cores.cuh"
#include "three_by_three.cuh"

// Each thread has one byte. Its neighbours of the same colour are three bytes apart.
__global__ void blur_direct(Pictures p, const float* weights, Tiles tiles) {
  const int byte = tiles.left() + threadIdx.x, x = byte / 3, y = tiles.top();
  if (x >= p.width) return;
  float sum = 0;
  for (int down = 0; down < taps; ++down) {
    const uint8_t* row = p.in + 3 * p.pixel_at(0, inside(y + down - radius, p.height)) + byte % 3;
    float row_sum = 0;
    for (int across = 0; across < taps; ++across)
      row_sum += weights[across] * row[3 * inside(x + across - radius, p.width)];
    sum += weights[down] * row_sum;
  }
  p.out[3 * p.pixel_at(0, y) + byte] = __float2uint_rn(sum);
}

struct InGlobalMemory {
  const float* weights;
  __device__ float operator[](int tap) const { return weights[tap]; }
};

// Constant memory has its own cache, which is fast when a whole warp reads the same address.
__constant__ float constant_weights[taps];

struct InConstantMemory {
  __device__ float operator[](int tap) const { return constant_weights[tap]; }
};

// The weights for the usual sigma. Once the loop is unrolled, each weight is part of an instruction.
struct InInstructions {
  __device__ float operator[](int tap) const {
    constexpr float from_middle[] = {0.159981259f,  0.147681315f, 0.116170237f,   0.0778712387f,
                                     0.0444807573f, 0.021651109f, 0.00898051002f, 0.00317420331f};
    return from_middle[abs(tap - radius)];
  }
};

// blur_direct computes the same row sum for 15 different outputs. This first pass computes each row sum once.
template <class WeightsType>
__global__ void blur_across(Pictures p, WeightsType weights, float* row_sums, Tiles tiles) {
  // practice: Blur byte tiles.left() + threadIdx.x of row tiles.top() along its row, and store the float in
  //   row_sums, at that byte's index. weights[tap] is for the pixel tap - radius away, and `inside` keeps
  //   that pixel in the row. A one-dimensional block covers a piece of one row, with a thread for each byte.
  //   A row's last block may have spare threads.
  // budget separable: requests 200
  // budget constant_weights: requests 110
  const int byte = tiles.left() + threadIdx.x, x = byte / 3, y = tiles.top();
  if (x >= p.width) return;
  const uint8_t* row = p.in + 3 * p.pixel_at(0, y) + byte % 3;
  float sum = 0;
#pragma unroll
  for (int tap = 0; tap < taps; ++tap) sum += weights[tap] * row[3 * inside(x + tap - radius, p.width)];
  row_sums[3 * p.pixel_at(0, y) + byte] = sum;
  // end practice
}

// The second pass adds up the weighted row sums down each column.
template <class WeightsType>
__global__ void blur_down(const float* row_sums, WeightsType weights, Pictures p, Tiles tiles) {
  const int byte = tiles.left() + threadIdx.x, y = tiles.top();
  if (byte >= 3 * p.width) return;
  float sum = 0;
#pragma unroll
  for (int tap = 0; tap < taps; ++tap)
    sum += weights[tap] * row_sums[3 * p.pixel_at(0, inside(y + tap - radius, p.height)) + byte];
  p.out[3 * p.pixel_at(0, y) + byte] = __float2uint_rn(sum);
}

Tiles pieces_of_rows(const Pictures& p, unsigned block) { return Tiles(p.height, 3 * p.width, 1, block); }

void direct(Filter& filter, unsigned block) {
  const Tiles tiles = pieces_of_rows(filter.pictures, block);
  blur_direct<<<tiles.count, block>>>(filter.pictures, filter.device_weights, tiles);
}

template <class WeightsType>
void in_two_passes(Filter& filter, unsigned block, WeightsType weights) {
  const Tiles tiles = pieces_of_rows(filter.pictures, block);
  blur_across<<<tiles.count, block>>>(filter.pictures, weights, filter.between_passes, tiles);
  blur_down<<<tiles.count, block>>>(filter.between_passes, weights, filter.pictures, tiles);
}

void separable(Filter& filter, unsigned block) {
  in_two_passes(filter, block, InGlobalMemory{filter.device_weights});
}

void with_constant_weights(Filter& filter, unsigned block) {
  cudaMemcpyToSymbolAsync(constant_weights, filter.weights.of, sizeof(Weights));
  in_two_passes(filter, block, InConstantMemory());
}

void with_immediate_weights(Filter& filter, unsigned block) {
  if (filter.sigma != Filter::usual_sigma) throw ladder::Skip("it is compiled for the default --sigma");
  in_two_passes(filter, block, InInstructions());
}

int main(int argc, char** argv) {
  using ladder::any_blocks;
  ladder::Exercise<Filter> exercise(argc, argv);
  const auto rung = [&](const char* name, const char* filter, ladder::Blocks blocks, auto launch) {
    exercise.rung(name, blocks, launch).only_with("--filter", filter);
  };
  rung("direct", "gauss", any_blocks, direct);
  rung("separable", "gauss", any_blocks, separable);
  rung("constant_weights", "gauss", any_blocks, with_constant_weights);
  rung("immediate_weights", "gauss", any_blocks, with_immediate_weights);
  rung("fused", "gauss", ladder::blocks_of(tile_words), fused);
  rung("tensor_cores", "gauss", ladder::blocks_of(banded::threads), banded::blur);
  rung("sobel_bytes", "sobel", any_blocks, in_bytes<Sobel>);
  rung("sobel_words", "sobel", any_blocks.up_to(256).preferring(128), in_words<Sobel>);
  rung("sharpen_bytes", "sharpen", any_blocks, in_bytes<Sharpen>);
  rung("sharpen_words", "sharpen", any_blocks.up_to(256).preferring(128), in_words<Sharpen>);
  rung("fade_bytes", "crossfade", any_blocks, fade_in_bytes);
  rung("fade_words", "crossfade", any_blocks, fade_in_words);
  return exercise.run();
}
