// A convolution layer. Every input is used by 9 windows and by every filter, so the rungs are about reuse:
// first in shared memory, and then on the tensor cores, in gemm.cuh and hopper.cuh.
#include "gemm.cuh"
#include "hopper.cuh"
#include "problem.hpp"

// A thread works out one channel of one pixel, straight from the formula.
__global__ void convolve_directly(Layer layer) {
  const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t pixel = index / layer.filters(), filter = index % layer.filters();
  if (pixel >= layer.out.rows) return;
  // practice: Work out this pixel's output for this filter, summing in a float. layer.window_of and
  //   layer.pixel_under are in problem.hpp, which also has the formula. Taps outside the image add nothing.
  // budget direct: requests 18
  const Window window = layer.window_of(pixel);
  float sum = 0;
  for (int tap = 0; tap < layer.side * layer.side; ++tap) {
    const int source = layer.pixel_under(window, tap / layer.side, tap % layer.side);
    if (source < 0) continue;
    const bf16 *in = layer.in.at(source, 0), *weights = layer.weights.at(filter, tap * layer.channels());
    for (int i = 0; i < layer.channels(); ++i) sum += __bfloat162float(in[i]) * __bfloat162float(weights[i]);
  }
  *layer.out.at(pixel, filter) = sum;
  // end practice
}

// A block has 8 x 8 pixels and 32 filters. A warp takes a row of the pixels, and a lane one filter.
constexpr int tile_side = 8, tile_filters = 32;

// Returns the side of the input that a tile's windows cover, which is the tile and its halo.
__host__ __device__ int halo_side(const Layer& layer) { return (tile_side - 1) * layer.stride + layer.side; }

// Returns four channels from `channel` on. Those past the last are zero.
__device__ float4 four_channels(const Layer& layer, const bf16* channels, int channel) {
  const auto at = [&](int i) {
    return channel + i < layer.channels() ? __bfloat162float(channels[channel + i]) : 0;
  };
  return {at(0), at(1), at(2), at(3)};
}

// This is day 5's tile with its halo, four channels at a time. Each load of weights feeds eight pixels, and
// each load of a pixel is broadcast to 32 filters.
__global__ void convolve_in_tiles(Layer layer, ladder::Tiles tiles, unsigned filter_tiles) {
  extern __shared__ float4 shared[];
  const int side = halo_side(layer), taps = layer.side * layer.side,
            thread = threadIdx.y * tile_filters + threadIdx.x;
  float4 *pixels = shared, *weights = shared + side * side;
  const int tile = blockIdx.x % tiles.count, top = tile / tiles.across * tile_side,
            left = tile % tiles.across * tile_side;
  const int filter = blockIdx.x / tiles.count % filter_tiles * tile_filters + threadIdx.x;
  const int image = blockIdx.x / tiles.count / filter_tiles;
  const Window corner{image, top * layer.stride - layer.padding, left * layer.stride - layer.padding};

  float sums[tile_side] = {};
  for (int channel = 0; channel < layer.channels(); channel += 4) {
    for (int i = thread; i < side * side; i += tile_side * tile_filters) {
      const int source = layer.pixel_under(corner, i / side, i % side);
      pixels[i] = source < 0 ? float4{} : four_channels(layer, layer.in.at(source, 0), channel);
    }
    for (int tap = threadIdx.y; tap < taps; tap += tile_side) {
      const bf16* own = layer.weights.at(min(filter, layer.filters() - 1), tap * layer.channels());
      weights[tap * tile_filters + threadIdx.x] = four_channels(layer, own, channel);
    }
    __syncthreads();
    for (int dy = 0; dy < layer.side; ++dy) {
      for (int dx = 0; dx < layer.side; ++dx) {
        const float4 w = weights[(dy * layer.side + dx) * tile_filters + threadIdx.x];
        const float4* row = pixels + (threadIdx.y * layer.stride + dy) * side + dx;
#pragma unroll
        for (int x = 0; x < tile_side; ++x) {
          const float4 in = row[x * layer.stride];
          sums[x] = fmaf(in.x, w.x, fmaf(in.y, w.y, fmaf(in.z, w.z, fmaf(in.w, w.w, sums[x]))));
        }
      }
    }
    __syncthreads();
  }

  const int y = top + threadIdx.y;
  if (y >= layer.out_height || filter >= layer.filters()) return;
#pragma unroll
  for (int x = 0; x < tile_side; ++x) {
    if (left + x < layer.out_width)
      *layer.out.at((image * layer.out_height + y) * layer.out_width + left + x, filter) = sums[x];
  }
}

void in_tiles(Convolution& convolution, unsigned /*block*/) {
  const Layer& layer = convolution.layer;
  const ladder::Tiles tiles(layer.out_height, layer.out_width, tile_side, tile_side);
  const unsigned filter_tiles = ladder::blocks_for(layer.filters(), tile_filters);
  const size_t vectors = halo_side(layer) * halo_side(layer) + layer.side * layer.side * tile_filters;
  const size_t bytes = ladder::ask_for_shared(convolve_in_tiles, vectors * sizeof(float4));
  const unsigned grid = ladder::blocks_for(size_t{tiles.count} * filter_tiles * layer.images, 1);
  convolve_in_tiles<<<grid, dim3(tile_filters, tile_side), bytes>>>(layer, tiles, filter_tiles);
}

int main(int argc, char** argv) {
  using ladder::blocks_of;
  ladder::Exercise<Convolution> exercise(argc, argv);
  exercise.rung("direct", ladder::any_blocks, [](Convolution& convolution, unsigned block) {
    const Layer& layer = convolution.layer;
    convolve_directly<<<ladder::blocks_for(layer.out.rows * layer.out.columns, block), block>>>(layer);
  });
  exercise.rung("tiled", blocks_of(tile_side * tile_filters), in_tiles);
  exercise.rung("im2col", blocks_of(gemm_threads), im2col);
  exercise.rung("implicit_gemm", blocks_of(gemm_threads), implicit_gemm);
  exercise.rung("tma_patches", blocks_of(hopper_threads), tma_patches);
  return exercise.run();
}
