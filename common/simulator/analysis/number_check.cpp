#include "number_check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "access_check.hpp"
#include "instructions/floating_point.hpp"

namespace ladder::simulator::analysis {
namespace {

// A pair is judged by its low half.
double value_of(const Warp& warp, Register reg, ptx::Type type, unsigned lane) {
  if (type == "f64") return warp.read<double>(reg)[lane];
  if (type == "f32") return warp.read<float>(reg)[lane];
  return (type.name[0] == 'b' ? bf16_format : f16_format).decode(warp.read<uint32_t>(reg)[lane]);
}

bool is_watched(const std::optional<ptx::Type>& type) {
  return type && (type->name[0] == 'f' || type->name.starts_with("bf"));
}

}  // namespace

void NumberCheck::check(const Warp& warp, std::span<const Register> registers) {
  const ptx::Statement& statement = warp.statement();
  const auto from = ptx::type_named(statement.modifiers.back());
  const auto to = statement.opcode == "cvt" ? ptx::type_named(statement.modifiers.end()[-2]) : from;
  if (!is_watched(from) || !is_watched(to) || registers.size() > 4) return;
  if (from->bits + to->bits == 96 && !from->is_pair() && !to->is_pair()) check_round_trip(warp, *to == "f64");
  if (*from == "f32") check_set<uint32_t>(warp, registers.subspan(1));
  if (*from == "f64") check_set<uint64_t>(warp, registers.subspan(1));

  const bool is_small_sum = to->name.find("16") != std::string_view::npos &&
                            (statement.opcode == "add" || statement.opcode == "fma");
  for_each_lane(warp.active(), [&](unsigned lane) {
    const double result = value_of(warp, registers[0], *to, lane);
    const bool checks_sum = is_small_sum && lane == first_lane(warp.active());
    if (std::isfinite(result) && !checks_sum) return;
    std::array<double, 3> operands{};
    for (size_t i = 1; i < registers.size(); ++i) operands[i - 1] = value_of(warp, registers[i], *from, lane);
    const std::span<const double> used(operands.data(), registers.size() - 1);
    std::isfinite(result) ? check_small_sum(warp, lane, result, used)
                          : check_finite(warp, lane, result, used);
  });
}

// A thread's own variables are not watched as they are read, since to copy an unset one is harmless. But they
// start with the same bits as fresh memory, and those show among the operands.
template <class Bits>
void NumberCheck::check_set(const Warp& warp, std::span<const Register> operands) {
  if (has_seen_unset_ || warp.statement().location.line == 0) return;
  constexpr auto unwritten = static_cast<Bits>(uint64_t{unwritten_word} << 32 | unwritten_word);
  LaneMask unset = 0;
  for (const Register operand : operands)
    for (unsigned lane = 0; lane < warp_size; ++lane)
      unset |= to_word(warp.read<Bits>(operand)[lane] == unwritten) & lane_bits[lane];
  unset &= warp.active();
  if (unset == 0) return;
  has_seen_unset_ = has_seen_non_finite_ = true;  // An overflow would only follow from it.
  findings_.push_back(unset_value(site_of(warp), name_thread(warp, first_lane(unset)) + " computes with"));
}

// Only the first is reported, since the others usually follow from it. An infinity that came in, as a mask's
// does, was not made here.
void NumberCheck::check_finite(const Warp& warp, unsigned lane, double result,
                               std::span<const double> operands) {
  const auto came_in = [&](double operand) {
    return std::isnan(result) ? std::isnan(operand) : !std::isfinite(operand);
  };
  if (std::isfinite(result) || has_seen_non_finite_ || std::ranges::any_of(operands, came_in)) return;
  // A softmax's exponent may overflow downwards, and its exp() is then 0, as it should be.
  const std::string_view opcode = warp.statement().opcode;
  if (result < 0 && (opcode == "add" || opcode == "sub" || opcode == "mul" || opcode == "fma")) return;
  has_seen_non_finite_ = true;
  const char* what = std::isnan(result) ? "a NaN" : "an infinity";
  findings_.push_back(
      {FindingKind::not_finite,
       fmt::format("The first line that makes {}", what),
       {{site_of(warp), fmt::format("{} computes {} from {:g}", name_thread(warp, lane), what,
                                    fmt::join(operands, " and "))}},
       "It spreads to every result that uses it. Look for a division by zero, the root or logarithm of a "
       "negative number, or an overflow. Before an exponential, subtract the largest value.",
       Weight::note});
}

void NumberCheck::check_small_sum(const Warp& warp, unsigned lane, double result,
                                  std::span<const double> operands) {
  constexpr unsigned in_a_row_worth_a_note = 32;
  const double a = operands.size() == 3 ? operands[0] * operands[1] : operands[0], b = operands.back();
  if (a == 0 || b == 0) return;
  unsigned& lost = lost_addends_[{site_of(warp), &warp}];
  lost = result == a || result == b ? lost + 1 : 0;
  if (lost != in_a_row_worth_a_note) return;
  findings_.push_back(
      {FindingKind::precision,
       "A 16-bit sum that has stopped growing",
       {{site_of(warp), fmt::format("{} adds {:g} to {:g}, and still has {:g}", name_thread(warp, lane),
                                    result == a ? b : a, result, result)}},
       "A half has 11 bits of precision, and a bfloat16 has 8, so a small term is rounded away. Keep the sum "
       "in a float, and convert it at the end.",
       Weight::note});
}

// A line that turns floats into doubles and back has most likely not meant to.
void NumberCheck::check_round_trip(const Warp& warp, bool widens) {
  const ptx::Location& location = warp.statement().location;
  const std::pair line(location.file, location.line);
  if (location.line == 0) return;
  if (widens) widening_lines_.insert(line);
  if (widens || !widening_lines_.contains(line) || !noted_lines_.insert(line).second) return;
  findings_.push_back(
      {FindingKind::double_precision,
       "Doubles in a computation on floats",
       {{site_of(warp), "floats become doubles here, and the result becomes a float again"}},
       "A literal such as 2.7 is a double, so its whole expression is computed in double precision. Most "
       "GPUs are 32 or 64 times slower at doubles. Write 2.7f, and sqrtf or expf.",
       Weight::note});
}

}  // namespace ladder::simulator::analysis
