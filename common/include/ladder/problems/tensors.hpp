// What the problems of machine learning share: their inputs, and a reference for outputs in bf16.
#pragma once

#include <cuda_bf16.h>

#include <cmath>
#include <ladder/exercise.hpp>
#include <ladder/npy_file.hpp>

namespace ladder {

// Rounding changes a value by at most this fraction. A float keeps 24 bits of it, and bf16 keeps 8.
constexpr double float_rounding = 0x1p-24, bf16_rounding = 0x1p-8;

// Returns by how many roundings a long sum may be off. With noise they have either sign, and mostly cancel. A
// file's values may all be alike, and then every addition rounds the same way.
inline double roundings_in_sum(size_t terms, bool is_noise) {
  const auto all = static_cast<double>(terms);
  return is_noise ? std::min(all, 4 * std::sqrt(all)) : all;
}

inline float rounded_to_bf16(float value) { return __bfloat162float(__float2bfloat16(value)); }

// An input's values by their index. They are a file's, or else seeded noise, which takes no memory.
class Values {
 public:
  Values() = default;
  explicit Values(std::vector<float> values) : of_file_(std::move(values)) {}
  Values(const Random& random, float mean, float deviation)
      : random_(random), mean_(mean), deviation_(deviation) {}

  float operator[](size_t index) const {
    if (!of_file_.empty()) return of_file_[index];
    // A sum of four uniform values is close to a normal one. This one's deviation is 2^16 / sqrt(3).
    const uint64_t bits = random_.bits(index);
    int sum = 0;
    for (int shift = 0; shift < 64; shift += 16) sum += static_cast<int16_t>(bits >> shift);
    return mean_ + deviation_ * (static_cast<float>(sum) / 37837);
  }

  float in_bf16(size_t index) const { return rounded_to_bf16((*this)[index]); }
  std::vector<float> all_in_bf16(size_t count) const;
  const __nv_bfloat16* upload(Buffers& buffers, const char* name, size_t count) const;

 private:
  std::vector<float> of_file_;
  Random random_{0};
  float mean_ = 0, deviation_ = 0;
};

// Writes an array on the device as a .npy file.
template <class T>
void save_device_array(const std::string& path, const T* array, const Size& shape) {
  Tensor tensor{shape, {}};
  for (const T value : download(array, shape.count())) tensor.values.push_back(as_number(value));
  save_npy(path, tensor);
}

// What an element should be, and how far a right kernel's sum may be from that before it is rounded.
struct Expected {
  double value = 0, error = 0;

  Tolerance in_bf16() const { return {error * (1 + bf16_rounding) + 0x1p-126, bf16_rounding}; }
};

// The reference for a matrix whose rows are slow to work out on the host. If all of them would take more than
// a few seconds, it has every 13th, which is at least one of the 16 that a warp takes. Any other element must
// have been written, and lie within `bound` of zero.
class RowReference {
 public:
  using Solve = std::function<void(size_t row, std::span<Expected> expected)>;

  RowReference() = default;
  RowReference(size_t rows, size_t columns, size_t flops_in_row, double bound, const Solve& solve);

  Mistake find_mistake(const char* name, const __nv_bfloat16* output) const;

 private:
  size_t rows_ = 0, columns_ = 0, stride_ = 1;
  double bound_ = 0;
  std::vector<Expected> expected_;
};

}  // namespace ladder
