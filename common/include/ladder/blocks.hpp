// How many threads a rung takes in a block, and how many blocks a launch needs.
#pragma once

#include <cstddef>
#include <string>

namespace ladder {

// The block sizes at which a rung is right. The harness checks the awkward ones and refuses all others.
struct Blocks {
  unsigned least = 1, most = 1024, multiple_of = 1;
  bool powers_of_two_only = false;
  unsigned preferred = 256;

  constexpr Blocks from(unsigned threads) const {
    return {threads, most, multiple_of, powers_of_two_only, preferred};
  }
  constexpr Blocks up_to(unsigned threads) const {
    return {least, threads, multiple_of, powers_of_two_only, preferred};
  }
  constexpr Blocks preferring(unsigned threads) const {
    return {least, most, multiple_of, powers_of_two_only, threads};
  }

  bool takes(unsigned threads) const;
  unsigned nearest_to(unsigned threads) const;  // the nearest block size that the rung takes
  unsigned usual() const { return nearest_to(preferred); }
  std::string describe() const;
};

constexpr Blocks any_blocks{};
constexpr Blocks whole_warp_blocks{.least = 32, .multiple_of = 32};
constexpr Blocks power_of_two_blocks{.powers_of_two_only = true};
constexpr Blocks blocks_of(unsigned threads) { return any_blocks.from(threads).up_to(threads); }

// count / per_block, rounded up. Skips the rung if that is more blocks than a grid holds.
unsigned blocks_for(size_t count, size_t per_block);

// Returns how many blocks of this size the GPU's SMs can hold at once.
unsigned blocks_to_fill_device(unsigned block);

}  // namespace ladder
