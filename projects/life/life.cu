// The Game of Life, from a byte for each cell to eight generations for each trip to memory.
#include <ladder/strips.hpp>

#include "bits.cuh"
#include "bytes.cuh"

// For each cell of one word, counts how many are alive of that cell and the two beside it. The row's last
// word may be short, and the row's two ends are neighbours.
__device__ Sums sums_across(const unsigned* row, int word, Torus torus) {
  const int first = 32 * word, last = min(first + 32, torus.width) - 1;
  const unsigned cells = row[word];
  return add(cells << 1 | torus.cell_in(row, before(first, torus.width)), cells,
             cells >> 1 | torus.cell_in(row, after(last, torus.width)) << (last - first));
}

template <class Rule>
__global__ void step_packed(Rule rule, const unsigned* now, unsigned* next, Torus torus) {
  // practice: A thread for each word. Take the census_of three rows' sums_across, and store rule(word,
  //   census). The bits past a row's end must stay 0. Torus, `before` and `after` are in problem.hpp. The
  //   grid and its blocks are one-dimensional, and cover the words of all the rows. The last block may have
  //   spare threads.
  // budget packed: requests 0.5
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  const int word = index % torus.words, y = index / torus.words;
  if (y >= torus.height) return;
  const auto sums_of_row = [&](int row) { return sums_across(now + torus.word_at(0, row), word, torus); };
  const Census census =
      census_of(sums_of_row(before(y, torus.height)), sums_of_row(y), sums_of_row(after(y, torus.height)));
  const unsigned in_row = ladder::all_lanes >> max(0, 32 * (word + 1) - torus.width);
  next[index] = rule(now[index], census) & in_row;
  // end practice
}

// One generation of a lane's column. Rows are pushed in one by one, and each push returns the row above, one
// generation later. The whole warp must call push together.
struct Generation {
  Sums above, level;
  unsigned alive;

  template <class Rule>
  __device__ unsigned push(Rule rule, unsigned cells) {
    // A funnel shift moves a word along by a cell, and fills the gap from the word beside it.
    const Sums below = add(__funnelshift_l(ladder::from_left(cells), cells, 1), cells,
                           __funnelshift_r(cells, ladder::from_right(cells), 1));
    const unsigned older = rule(alive, census_of(above, level, below));
    *this = {level, below, cells};
    return older;
  }
};

// Temporal blocking: a warp moves down a strip of the grid, with a chain of generations in its registers.
template <int generations, class Rule>
__global__ void take_fused_steps(Rule rule, const unsigned* now, unsigned* next, Torus torus,
                                 ladder::Strips strips) {
  const ladder::Lane lane = strips.own_lane();
  if (lane.rows == 0) return;
  // practice: Push the lane's column through a chain of `generations` Generations, and store what comes out,
  //   for lane.rows rows from lane.top. Start `generations` rows above them, and end as many below, round the
  //   torus. A lane that is_halo stores nothing. Lane and `wrapped` are in ladder/strips.hpp. Blocks are
  //   one-dimensional: each warp has one strip, and each lane one column of words. Spare warps have already
  //   returned.
  // budget in_registers: requests 0.02
  Generation chain[generations] = {};
  int y = ladder::wrapped(lane.top - generations, torus.height);
  unsigned ahead = now[torus.word_at(lane.column, y)];
#pragma unroll 2
  for (int leaving = -2 * generations; leaving < lane.rows; ++leaving) {
    unsigned cells = ahead;
    y = after(y, torus.height);
    ahead = now[torus.word_at(lane.column, y)];  // the next row loads while the chain works
#pragma unroll
    for (Generation& generation : chain) cells = generation.push(rule, cells);
    if (leaving >= 0 && !lane.is_halo) next[torus.word_at(lane.column, lane.top + leaving)] = cells;
  }
  // end practice
}

void packed(Life& life, unsigned block) {
  const unsigned grid = ladder::blocks_for(life.torus.word_at(0, life.height), block);
  with_rule(life, [&](auto rule) {
    life.each_step([&](const unsigned* now, unsigned* next, int) {
      step_packed<<<grid, block>>>(rule, now, next, life.torus);
    });
  });
}

void in_registers(Life& life, unsigned block) {
  if (life.width % 32 != 0) return packed(life, block);  // a short word would leave a gap in the warp's row
  constexpr int generations = 8, halo_lanes = 1, most_rows = 256;
  const ladder::Strips strips(life.torus.words, life.height, halo_lanes, most_rows);
  with_rule(life, [&](auto rule) {
    life.each_leap<generations>([&](const unsigned* now, unsigned* next, int, auto count) {
      take_fused_steps<count()><<<strips.blocks(block), block>>>(rule, now, next, life.torus, strips);
    });
  });
}

int main(int argc, char** argv) {
  ladder::Exercise<Life> exercise(argc, argv);
  exercise.rung("byte_per_cell", ladder::whole_warp_blocks,
                [](Life& life, unsigned block) { run_in_bytes(step_bytes, life, block); });
  exercise.rung("shared_tile", ladder::whole_warp_blocks,
                [](Life& life, unsigned block) { run_in_bytes(step_tile, life, block); });
  exercise.rung("packed", ladder::any_blocks, packed);
  exercise.rung("in_registers", ladder::whole_warp_blocks.up_to(256).preferring(128), in_registers);
  return exercise.run();
}
