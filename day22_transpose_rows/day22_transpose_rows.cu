// Day 22: a transpose that reads along rows, and so must write down columns.
#include <ladder/problems/transpose.hpp>
#include <ladder/tiles.hpp>

using ladder::Tiles;

// A warp reads 32 neighbouring floats, and writes each into a different row of the output.
__global__ void transpose_read_rows(const float* in, float* out, size_t rows, size_t columns, Tiles tiles) {
  // practice: Move one element, with a warp's lanes along a row of `in`. That is rows x columns, and `out` is
  //   columns x rows, both row-major. The block is a two-dimensional tile of `in`, 32 wide, which starts at
  //   row tiles.top() and column tiles.left() and may overhang.
  // budget read_rows: requests 2, sectors 36
  const size_t row = tiles.top() + threadIdx.y, column = tiles.left() + threadIdx.x;
  if (row < rows && column < columns) out[column * rows + row] = in[row * columns + column];
  // end practice
}

int main(int argc, char** argv) {
  ladder::Exercise<ladder::Transpose> exercise(argc, argv);
  exercise.rung("read_rows", ladder::whole_warp_blocks, [](ladder::Transpose& t, unsigned threads) {
    const dim3 block(32, threads / 32);
    const Tiles tiles(t.rows, t.columns, block.y, block.x);
    transpose_read_rows<<<tiles.count, block>>>(t.in, t.out, t.rows, t.columns, tiles);
  });
  return exercise.run();
}
