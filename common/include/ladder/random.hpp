// Seeded random values that are a function of their index, so that a reference can make an input again
// instead of keeping gigabytes of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ladder {

class Random {
 public:
  // Each `stream` of a seed is an independent sequence.
  explicit Random(uint64_t seed, uint64_t stream = 0) : start_(mix(mix(seed) + stream)) {}

  uint64_t bits(size_t index) const { return mix(start_ + (index + 1) * 0x9e3779b97f4a7c15); }

  // Returns an integer from least to most, both included.
  template <class Integer = int>
  Integer between(std::type_identity_t<Integer> least, std::type_identity_t<Integer> most,
                  size_t index) const {
    const uint64_t choices = static_cast<uint64_t>(most) - static_cast<uint64_t>(least) + 1;
    return static_cast<Integer>(
        least + (choices >> 32 ? bits(index) % choices : (bits(index) >> 32) * choices >> 32));
  }

  // Returns a float from -1 to 1, with every bit of the significand in use.
  float signed_unit(size_t index) const {
    return static_cast<float>(static_cast<int32_t>(bits(index))) * 0x1p-31f;
  }

 private:
  // The SplitMix64 finaliser.
  static uint64_t mix(uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
  }

  uint64_t start_;
};

}  // namespace ladder
