#include "problem.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

using namespace ladder;

namespace {

constexpr size_t most_extent = two_to_the(26);

// Rounds a group's weights to the nearest of 2^bits levels, which run evenly from its least to its largest.
class Quantizer {
 public:
  Quantizer(std::span<const float> weights, int bits) : top_((1 << bits) - 1), is_bf16_(bits == 16) {
    if (is_bf16_) return;
    const auto [least, most] = std::ranges::minmax(weights);
    offset = rounded_to_bf16(least);
    scale = rounded_to_bf16(std::max(most - offset, 0.0f) / top_);
  }

  unsigned encode(float weight) const {
    if (is_bf16_) return std::bit_cast<unsigned>(rounded_to_bf16(weight)) >> 16;
    return scale > 0 ? std::lrint(std::clamp<float>((weight - offset) / scale, 0, top_)) : 0;
  }

  double decode(unsigned level) const {
    return is_bf16_ ? std::bit_cast<float>(level << 16) : level * double{scale} + offset;
  }

  float scale = 0, offset = 0;

 private:
  unsigned top_;
  bool is_bf16_;
};

// A kernel sums level * x, and the offset's share apart. Each addition may be off by two roundings, since
// tensor cores cut bits off. A lane adds up to a 32nd of the row. The fast rungs also add up to 128 to each
// level, and take that off again after each group, which has at most 32 additions in a row.
double error_of_term(double x, double weight, const Quantizer& group, size_t columns) {
  const size_t additions = columns / 32 + 32;
  return 2 * float_rounding * std::abs(x) *
         (additions * (std::abs(weight) + std::abs(group.offset)) + 32 * 128 * group.scale);
}

std::string name_of(const Case& c) {
  return c.size.text() + (c.text("--bits") == "4" ? "" : "-" + c.text("--bits") + "bit");
}

}  // namespace

Description QuantizedMatvec::describe() {
  const Size usual{28672, 8192};
  std::vector<Case> awkward;
  for (const char* bits : {"4", "8", "16"}) {
    for (const Size& size : {Size{1, 1}, {17, 128}, {35, 300}, {3, 4500}})
      awkward.push_back({size, {{"--bits", bits}}});
  }
  return {.name = "quantized_matvec",
          .title = "Quantized weights times a vector",
          .standard = {{usual}, {usual, {{"--bits", "8"}}}, {usual, {{"--bits", "16"}}}},
          .awkward = awkward,
          .options = {Option::choice("--bits", "The bits in which each weight is stored", {"4", "8", "16"}),
                      Option::file("--vector", "A .npy file of x, which is rounded to bf16")},
          .input_help = "A .npy file of float32 weights, of shape (rows, columns)",
          .output_help = "Where to write the product y, as a .npy file",
          .naming = {name_of, {"--bits"}},
          .footprint_of =
              [](const Case& c) {
                const double groups = c.size.rows() * std::ceil(1.0 * c.size.columns() / group_size);
                const double bytes = groups * (c.integer("--bits") * group_size / 8.0 + 4);
                return Footprint{bytes, bytes};
              },
          .explained = {32, 4096},
          .case_for_output =
              [](const Showing&) {
                return Case{{256, 1024}};
              }};
}

QuantizedMatvec::QuantizedMatvec(const Case& chosen) : bits_(chosen.integer("--bits")) {
  Size shape = chosen.size;
  Values weights(Random(chosen.seed), 0, 0.02f), vector(Random(chosen.seed, 1), 0, 1);
  if (!chosen.is_generated()) {
    Tensor file = load_npy(chosen.input_file, {"(rows, columns)", {0, 0}});
    shape = file.shape;
    weights = Values(std::move(file.values));
    if (!chosen.has("--vector")) throw UsageError("an --input needs --vector FILE");
  }
  if (std::ranges::max(shape.extents) > most_extent)
    throw UsageError("rows and columns may each be at most 2^26");
  columns_ = shape.columns();
  if (chosen.has("--vector"))
    vector = Values(load_npy(chosen.text("--vector"), {tuple_of({columns_}), {columns_}}).values);
  product.rows = shape.rows();
  product.groups = blocks_for(columns_, group_size);

  const size_t groups = size_t{product.rows} * product.groups, in_word = 32 / bits_;
  const size_t words_in_group = group_size / in_word;
  require_memory("the quantized weights", {.host_bytes = 4.0 * groups * (words_in_group + 1)});
  const std::vector<float> x = vector.all_in_bf16(columns_);
  std::vector<unsigned> words(groups * words_in_group);
  std::vector<__nv_bfloat162> scales(groups);
  expected_.resize(product.rows);
  unquantized_.resize(product.rows);
  const auto quantize_group = [&](size_t index) {
    const size_t row = index / product.groups, first = index % product.groups * group_size;
    float given[group_size];
    const size_t count = std::min<size_t>(group_size, columns_ - first);
    for (size_t i = 0; i < count; ++i) given[i] = weights[row * columns_ + first + i];
    const Quantizer group({given, count}, bits_);
    scales[index] = __floats2bfloat162_rn(group.scale, group.offset);
    for (unsigned i = 0; i < count; ++i) {
      const unsigned level = group.encode(given[i]);
      words[(index * group_size + i) / in_word] |= level << shift_of(i % in_word, bits_);
      expected_[row].value += group.decode(level) * x[first + i];
      expected_[row].error += error_of_term(x[first + i], group.decode(level), group, columns_);
      unquantized_[row] += double{given[i]} * x[first + i];
    }
  };
  const auto quantize_rows = [&](size_t begin, size_t end) {
    for (size_t index = begin * product.groups; index < end * product.groups; ++index) quantize_group(index);
  };
  // No kernel's time depends on the weights, so a prediction can do with zeros.
  if (!is_predicted()) in_parallel(product.rows, quantize_rows, 50 * columns_);

  product.weights = reinterpret_cast<const uint4*>(buffers.input("weights", words));
  if (bits_ < 16) product.scales = buffers.input("scales", scales);
  product.x = buffers.input<bf16>("x", product.groups * group_size,
                                  [&](size_t i) { return __float2bfloat16(i < columns_ ? x[i] : 0); });
  product.y = output<bf16>("y", product.rows);
}

Facts QuantizedMatvec::input() const {
  return {{"rows", product.rows}, {"columns", static_cast<long long>(columns_)}, {"bits", bits_}};
}

// The cost of quantizing is the length of y's error, over the length of the true y.
Facts QuantizedMatvec::answer() const {
  const std::vector<bf16> y = download(product.y, product.rows);
  double error = 0, length = 0;
  for (size_t row = 0; row < y.size(); ++row) {
    error += std::pow(__bfloat162float(y[row]) - unquantized_[row], 2);
    length += std::pow(unquantized_[row], 2);
  }
  Facts facts = Problem::answer();
  if (length > 0) facts.emplace_back("relative_error", std::sqrt(error / length));
  return facts;
}

Mistake QuantizedMatvec::find_mistake(Kind) const {
  return compare_within(
      "y", product.y, product.rows, [&](size_t row) { return expected_[row].value; },
      [&](size_t row) { return expected_[row].in_bf16(); });
}

void QuantizedMatvec::write_output(const std::string& path) const {
  save_device_array(path, product.y, {product.rows});
}
