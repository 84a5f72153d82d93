// Day 23: a transpose that writes along rows, and then tiles that let it read along them too.
#include <ladder/problems/transpose.hpp>
#include <ladder/tiles.hpp>

using ladder::Tiles;

// In every kernel here the tiles cover the output, so tiles.top() is a column of the input.

// A warp writes 32 neighbouring floats, and reads each from a different row of the input.
__global__ void transpose_read_columns(const float* in, float* out, size_t rows, size_t columns,
                                       Tiles tiles) {
  // practice: Move one element, with a warp's lanes along a row of `out`, which is columns x rows. The block
  //   is a two-dimensional tile of `out`, 32 wide, which starts at tiles.top() and tiles.left() and may
  //   overhang.
  // budget read_columns: requests 2, sectors 36
  const size_t column = tiles.top() + threadIdx.y, row = tiles.left() + threadIdx.x;
  if (row < rows && column < columns) out[column * rows + row] = in[row * columns + column];
  // end practice
}

// A block is `side` threads wide and `height` high, and takes several rounds to move its tile.
template <int side, int height, int padding>
__global__ void transpose_tile(const float* in, float* out, size_t rows, size_t columns, Tiles tiles) {
  // practice: Move the tile of `out` that starts at tiles.top() and tiles.left(), `side` each way, so that
  //   both the loads and the stores run along rows. Turn it in shared memory that you declare here, with
  //   `padding` spare floats to a row. The tile may overhang. Its top is a column of `in`, and its left a
  //   row.
  // budget shared_tile: sectors 8
  // budget padded_tile, large_tile: sectors 8, conflicts 0
  __shared__ float tile[side][side + padding];
  const size_t first_row = tiles.left(), first_column = tiles.top();
  const unsigned x = threadIdx.x;

#pragma unroll
  for (int round = 0; round < side / height; ++round) {
    const unsigned y = round * height + threadIdx.y;
    const size_t row = first_row + y, column = first_column + x;
    tile[y][x] = row < rows && column < columns ? in[row * columns + column] : 0;
  }
  __syncthreads();

  // x and y swap roles, so the warp that read along a row of the input now writes along one of the output.
#pragma unroll
  for (int round = 0; round < side / height; ++round) {
    const unsigned y = round * height + threadIdx.y;
    const size_t row = first_row + x, column = first_column + y;
    if (row < rows && column < columns) out[column * rows + row] = tile[x][y];
  }
  // end practice
}

template <int side, int height, int padding>
void launch_tile(ladder::Transpose& t, unsigned) {
  const Tiles tiles(t.columns, t.rows, side, side);
  transpose_tile<side, height, padding>
      <<<tiles.count, dim3(side, height)>>>(t.in, t.out, t.rows, t.columns, tiles);
}

int main(int argc, char** argv) {
  ladder::Exercise<ladder::Transpose> exercise(argc, argv);
  exercise.rung("read_columns", ladder::whole_warp_blocks, [](ladder::Transpose& t, unsigned threads) {
    const dim3 block(32, threads / 32);
    const Tiles tiles(t.columns, t.rows, block.y, block.x);
    transpose_read_columns<<<tiles.count, block>>>(t.in, t.out, t.rows, t.columns, tiles);
  });
  exercise.rung("shared_tile", ladder::blocks_of(32 * 8), launch_tile<32, 8, 0>);
  exercise.rung("padded_tile", ladder::blocks_of(32 * 8), launch_tile<32, 8, 1>);
  // Measured: 8 rounds of 512 threads beat both 16 of 256 and 4 of 1,024.
  exercise.rung("large_tile", ladder::blocks_of(64 * 8), launch_tile<64, 8, 1>);
  return exercise.run();
}
