// Signed 32-bit keys, to be put in ascending order in a second array.
#pragma once

#include <ladder/exercise.hpp>

// A radix sort's digit is a byte of the key, and the sort takes the keys a tile at a time. A larger tile has
// longer runs to write and less looking back to do. tile_keys is about the largest size at which an H100's SM
// holds three tiles. The SM of a T4 or an RTX has shared memory for one.
constexpr unsigned digits = 256, passes = 4, tile_keys = 12288;

// What a radix sort must know of all the keys together.
struct Ledger {
  unsigned long long totals[passes][digits];  // how many keys have that digit
  unsigned tiles_begun[passes];
};

class Sort : public ladder::Problem {
 public:
  size_t count;
  const int* keys;
  int* sorted;
  const int* host_keys;
  int* host_sorted;

  // Scratch memory. It is not initialised.
  int* spare;   // as many as the keys
  void* table;  // 64 bits for each digit of each tile
  Ledger* ledger;
  bool has_wide_places;  // a place among the keys needs more than 30 bits, or --wide-places was given

  static ladder::Description describe();
  explicit Sort(const ladder::Case& chosen);

  ladder::Work work() const override;
  ladder::Facts input() const override;
  ladder::Facts answer() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;
  std::vector<ladder::Baseline> baselines() override;
  void write_output(const std::string& path) const override;

 private:
  std::vector<int> expected_;
  size_t columns_ = 1;  // of the file
};
