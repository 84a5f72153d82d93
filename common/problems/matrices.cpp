#include <bit>
#include <cmath>
#include <cstdio>
#include <ladder/problems/matrices.hpp>

namespace ladder {

Option MatrixValues::option() {
  return Option::choice("--values",
                        "The generated values: from -1 to 1 (random); 1 to 97 repeated (counting); or 1 + "
                        "2^-12 everywhere, which a product multiplies by the identity",
                        {"random", "counting", "identity"});
}

MatrixValues::MatrixValues(const Case& chosen, int operand, size_t columns, Precision precision)
    : random_(chosen.seed, operand), columns_(columns) {
  if (precision == Precision::halves) kind_ = random_halves;
  if (chosen.text("--values") == "counting") kind_ = counting;
  if (chosen.text("--values") == "identity") kind_ = operand == 0 ? low_bit : identity;
}

// Keeps only what both 16-bit formats hold: bf16 has fewer digits, and fp16 has a narrower range.
float MatrixValues::cut_to_half(float value) {
  return std::fabs(value) < 0x1p-14f ? 0 : std::bit_cast<float>(std::bit_cast<uint32_t>(value) & 0xffff0000);
}

const float* MatrixValues::upload(Buffers& buffers, const char* name, size_t count) const {
  return buffers.input<float>(name, count, *this);
}

Tolerance MatrixValues::tolerance(size_t terms) const {
  const double roundings = 0x1p-24 * static_cast<double>(terms + 1);
  // Signed terms cancel: the partial sums grow as the root of their number, and so do the errors in them.
  if (kind_ == random) return {.absolute = 4 * roundings};
  return {.relative = kind_ == counting ? roundings : 0};
}

std::string matrix_text(const char* name, const std::vector<double>& values, size_t columns) {
  std::string text = std::string("  ") + name + " =\n";
  for (size_t i = 0; i < values.size(); ++i) {
    char number[16];
    std::snprintf(number, sizeof number, " %12.7g", values[i]);
    text += number;
    if (i % columns + 1 == columns) text += '\n';
  }
  return text;
}

}  // namespace ladder
