// y = W x, where the weights W are *quantized*: stored in few bits. Each *group* of 128 weights in a row has
// a scale and an offset, and a weight is level * scale + offset, for a whole number of 4 or 8 bits, its
// *level*.
#pragma once

#include <ladder/problems/tensors.hpp>

using bf16 = __nv_bfloat16;

constexpr unsigned group_size = 128;

// A word of 32 bits has its even weights in its lower half and its odd weights in its upper half. One shift
// and one mask then pick two neighbours at once.
//
//   4 bits:   7 5 3 1 | 6 4 2 0       8 bits:   3 1 | 2 0       16 bits:   1 | 0
__host__ __device__ constexpr int shift_of(int weight, int bits) {
  return weight / 2 * bits + weight % 2 * 16;
}

// Each row, and x, is padded with zeros to whole groups.
struct Product {
  unsigned rows, groups;  // The groups are those of one row.
  const uint4* weights;   // row after row
  const __nv_bfloat162*
      scales;  // a scale and an offset for each group; none for 16 bits, which are plain bf16
  const bf16* x;
  bf16* y;
};

class QuantizedMatvec : public ladder::Problem {
 public:
  Product product{};

  static ladder::Description describe();
  explicit QuantizedMatvec(const ladder::Case& chosen);

  ladder::Facts input() const override;
  ladder::Facts answer() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;
  void write_output(const std::string& path) const override;

 private:
  size_t columns_;
  int bits_;
  std::vector<ladder::Expected> expected_;  // with the weights as they are stored
  std::vector<double> unquantized_;         // with the weights as they were given
};
