// What the matrix problems share: their values, their rounding, and printing a small one.
#pragma once

#include <ladder/exercise.hpp>

namespace ladder {

// The elements that --values asks for, by their index in a row-major matrix.
class MatrixValues {
 public:
  // With `halves`, random values are truncated so that both bf16 and fp16 hold them exactly.
  enum class Precision { floats, halves };

  static Option option();

  // `operand` is 0 for the left matrix of a product and 1 for the right one.
  MatrixValues(const Case& chosen, int operand, size_t columns, Precision precision = {});

  float operator()(size_t index) const {
    if (kind_ == random) return random_.signed_unit(index);
    if (kind_ == random_halves) return cut_to_half(random_.signed_unit(index));
    if (kind_ == counting) return static_cast<float>(index % 97 + 1);
    if (kind_ == low_bit) return 1 + 0x1p-12f;  // TF32 would round this value to 1.
    return index / columns_ == index % columns_ ? 1 : 0;
  }

  const float* upload(Buffers& buffers, const char* name, size_t count) const;

  // Returns the tolerance for a sum of `terms` products of these values, added in floats in any order.
  Tolerance tolerance(size_t terms) const;

 private:
  static float cut_to_half(float value);

  enum { random, random_halves, counting, low_bit, identity } kind_ = random;
  Random random_;
  size_t columns_;
};

std::string matrix_text(const char* name, const std::vector<double>& values, size_t columns);

// Rows of numbers under `name`, or nothing if the matrix is too large to read.
template <class Element>
std::string small_matrix_text(const char* name, const Element* device, size_t rows, size_t columns) {
  if (rows > 8 || columns > 8) return "";
  const std::vector<Element> elements = download(device, rows * columns);
  return matrix_text(name, {elements.begin(), elements.end()}, columns);
}

}  // namespace ladder
