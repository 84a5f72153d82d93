// A box's sum is the sum of its columns' sums. One kernel sums columns and writes its result transposed, so a
// second run of it sums what were the rows, and transposes the image back.
#pragma once

#include "pixels.cuh"

// A pass says how to read its input, of `width` x `height`, and where the sum for (x, y) goes.

struct FirstPass {
  __device__ Sum read(int x, int y) const { return read_pixel(pictures, x, y); }
  __device__ void write(int x, int y, Sum sum) const {
    sums[size_t{1} * x * height + y] = make_ushort4(sum.red, sum.green, sum.blue, 0);
  }

  Pictures pictures;
  ushort4* sums;
  int width = pictures.width, height = pictures.height;
};

struct SecondPass {
  __device__ Sum read(int x, int y) const {
    const ushort4 sum = sums[size_t{1} * y * width + x];
    return {sum.x, sum.y, sum.z};
  }
  __device__ void write(int x, int y, Sum sum) const { write_mean(pictures, y, x, sum); }

  Pictures pictures;
  const ushort4* sums;
  int width = pictures.height, height = pictures.width;
};

// Each warp takes a few of a 32 x 32 tile's rows, and each of its lanes one column.
template <bool slides, class Pass>
__global__ void sum_columns_and_turn(Pass pass, Tiles tiles) {
  __shared__ Sum tile[32][33];  // day 23 explains the 33
  const int top = tiles.top(), left = tiles.left(), radius = pass.pictures.radius;
  const int rows_each = 32 / blockDim.y, first = top + threadIdx.y * rows_each, x = left + threadIdx.x;

  Sum sum{};
  for (int y = first; y < min(first + rows_each, pass.height) && x < pass.width; ++y) {
    if (slides && y > first) {  // the window has moved down by one: a pixel enters, and a pixel leaves
      if (y + radius < pass.height) sum = sum + pass.read(x, y + radius);
      if (y - radius > 0) sum = sum - pass.read(x, y - radius - 1);
    } else {
      const Span rows(y, radius, pass.height);
      sum = {};
      for (int row = rows.first; row <= rows.last; ++row) sum = sum + pass.read(x, row);
    }
    tile[y - top][threadIdx.x] = sum;
  }
  __syncthreads();

  // Now the lanes run down the tile, which is along a row of the transposed output.
  const int y = top + threadIdx.x;
  for (int column = threadIdx.y; column < min(32, pass.width - left) && y < pass.height;
       column += blockDim.y) {
    pass.write(left + column, y, tile[threadIdx.x][column]);
  }
}

template <bool slides>
void launch_two_passes(const Pictures& pictures, ushort4* column_sums, unsigned threads) {
  const auto launch = [=](auto pass) {
    const Tiles tiles(pass.height, pass.width, 32, 32);
    sum_columns_and_turn<slides><<<tiles.count, dim3(32, threads / 32)>>>(pass, tiles);
  };
  launch(FirstPass{pictures, column_sums});
  launch(SecondPass{pictures, column_sums});
}
