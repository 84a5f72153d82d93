// Day 5: a box blur, in which each pixel becomes the mean of the square round it.
// The first two rungs are here, the next two in separable.cuh, and the last in fused.cuh.
#include "fused.cuh"
#include "pixels.cuh"
#include "separable.cuh"

__global__ void blur_direct(Pictures p, Tiles tiles) {
  // practice: Blur one pixel. The block is a two-dimensional tile whose corner is tiles.left(), tiles.top(),
  //   and it may overhang p.width and p.height. The box reaches p.radius pixels each way. pixels.cuh has Span
  //   to cut it at the edges, read_pixel, Sum to add with, and write_mean, which divides.
  // budget direct: requests 680
  const int x = tiles.left() + threadIdx.x, y = tiles.top() + threadIdx.y;
  if (x >= p.width || y >= p.height) return;
  const Span columns(x, p.radius, p.width), rows(y, p.radius, p.height);
  Sum sum{};
  for (int row = rows.first; row <= rows.last; ++row) {
    for (int column = columns.first; column <= columns.last; ++column) sum = sum + read_pixel(p, column, row);
  }
  write_mean(p, x, y, sum);
  // end practice
}

// The block first copies every pixel that it needs, its tile and a halo round that, into shared memory.
// There a pixel is padded to four bytes, so it is one load instead of three.
__global__ void blur_shared_tile(Pictures p, Tiles tiles) {
  // practice: The same blur, adding up from shared memory. The launch provides a uchar4 there (x, y, z and w)
  //   for each pixel of the block's tile and of a halo p.radius wide on every side, which is more pixels than
  //   the block has threads.
  // budget shared_tile: requests 24
  extern __shared__ uchar4 pixels[];  // the launch says how many
  const int width = blockDim.x + 2 * p.radius, height = blockDim.y + 2 * p.radius;
  const int left = tiles.left(), top = tiles.top();
  for (int row = threadIdx.y; row < height; row += blockDim.y) {
    for (int column = threadIdx.x; column < width; column += blockDim.x) {
      const int x = left + column - p.radius, y = top + row - p.radius;
      const Sum pixel = x >= 0 && x < p.width && y >= 0 && y < p.height ? read_pixel(p, x, y) : Sum{};
      pixels[row * width + column] = make_uchar4(pixel.red, pixel.green, pixel.blue, 0);
    }
  }
  __syncthreads();  // wait until the whole block has done its copying

  const int x = left + threadIdx.x, y = top + threadIdx.y;
  if (x >= p.width || y >= p.height) return;
  Sum sum{};
  for (int row = 0; row <= 2 * p.radius; ++row) {
    const uchar4* line = pixels + (threadIdx.y + row) * width + threadIdx.x;
    for (int column = 0; column <= 2 * p.radius; ++column) {
      const uchar4 pixel = line[column];
      sum = sum + Sum{pixel.x, pixel.y, pixel.z};
    }
  }
  write_mean(p, x, y, sum);
  // end practice
}

int main(int argc, char** argv) {
  ladder::Exercise<Blur> exercise(argc, argv);
  exercise.rung("direct", ladder::whole_warp_blocks, [](Blur& blur, unsigned threads) {
    blur.skip_if_boxes_take_minutes();
    const dim3 block(32, threads / 32);
    const Tiles tiles(blur.pictures.height, blur.pictures.width, block.y, block.x);
    blur_direct<<<tiles.count, block>>>(blur.pictures, tiles);
  });
  exercise.rung("shared_tile", ladder::whole_warp_blocks, [](Blur& blur, unsigned threads) {
    blur.skip_if_boxes_take_minutes();
    const dim3 block(32, threads / 32);
    const Tiles tiles(blur.pictures.height, blur.pictures.width, block.y, block.x);
    const int halo = 2 * blur.pictures.radius;
    const size_t bytes = sizeof(uchar4) * (block.x + halo) * (block.y + halo);
    if (bytes > 48 << 10) throw ladder::Skip("at this radius its halo does not fit in shared memory");
    blur_shared_tile<<<tiles.count, block, bytes>>>(blur.pictures, tiles);
  });
  constexpr ladder::Blocks pass_blocks = ladder::power_of_two_blocks.from(32).preferring(128);
  exercise.rung("separable", pass_blocks, launch_two_passes<false>);
  exercise.rung("running_sums", pass_blocks, launch_two_passes<true>);
  exercise.rung("fused", ladder::whole_warp_blocks.up_to(512).preferring(64), launch_fused);
  return exercise.run();
}
