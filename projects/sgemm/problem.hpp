// Day 18's product, at larger sizes, with room for packed operands and for tiles that several blocks work on.
#pragma once

#include <ladder/problems/matmul.hpp>
#include <optional>

constexpr int block_tile = 128;  // A block computes this many rows and columns of c.
constexpr int tile_k = 8;        // A k-tile has this many steps along k. 16 measured no faster.
constexpr int blocks_each = 2;   // An SM holds two, so one works while the other is at a barrier.

// A k-tile of one operand: `tile_k` rows of b, or columns of a.
struct alignas(16) KTile {
  float steps[tile_k][block_tile];
};

// The sums of a tile of c over only some of its k-tiles.
struct alignas(16) PartialSums {
  float sums[block_tile * block_tile];
};

// The operands after packing: the k-tiles of a for each row of tiles, and those of b for each column.
struct Packed {
  static constexpr unsigned spare_k_tiles = 2;  // of zeros after the last tile's, for loops that fetch ahead

  KTile *a, *b;
  unsigned k_tiles;  // for one tile of c
};

class Sgemm : public ladder::Matmul {
 public:
  unsigned blocks_in_wave;  // The whole GPU holds this many at once.

  // The rungs may work in these arrays, which hold rubbish at first.
  Packed packed;
  PartialSums* partials;  // two for each block in a wave

  // The rung any_shape leaves its choice here, to be printed. It has no height if it chose packing.
  struct Choice {
    unsigned height = 0, width = 0, split_tiles = 0;
  };
  std::optional<Choice> choice;

  static ladder::Description describe();
  explicit Sgemm(const ladder::Case& chosen);

  std::string remarks() const override;
  std::vector<ladder::Baseline> baselines() override;
};

// It is in any_shape.cu. For large products it calls the rung that it is given.
void any_shape(Sgemm& product, void (*after_packing)(Sgemm&, unsigned));
