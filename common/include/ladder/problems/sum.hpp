// Days 8 to 13: the exact sum of int32 values, in a 64-bit total.
#pragma once

#include <ladder/baselines/cub_sum.hpp>
#include <ladder/exercise.hpp>

namespace ladder {

struct Sum : Problem {
  // Values lie within ±2^20, so an int holds the sum of 1,024 of them, but not of 2,048.
  static constexpr int largest_magnitude = 1 << 20;

  size_t count;
  const int* values;
  long long* total;  // The total is uninitialised until a rung clears it.

  static Description describe() {
    std::vector<Case> awkward = awkward_lengths();
    // Random values cancel out. These cases do not, so they overflow any int that sums too many values.
    for (const char* end : {"highest", "lowest"}) awkward.push_back({{8195}, {{"--values", end}}});
    return {.name = "reduce",
            .title = "Sum of int32 values",
            .standard = {{{two_to_the(28)}}},
            .most_on_cpu = two_to_the(22),
            .awkward = awkward,
            .options = {Option::choice(
                "--values", "The generated values: random within ±2^20, or all at one end of that range",
                {"random", "highest", "lowest"})}};
  }

  explicit Sum(const Case& chosen) : count(chosen.size.count()) {
    const int least = chosen.text("--values") == "highest" ? largest_magnitude : -largest_magnitude;
    const int most = chosen.text("--values") == "lowest" ? -largest_magnitude : largest_magnitude;
    values = random_input<int>("values", count, least, most);
    total = output<long long>("total", 1);
    expect(total, {}, [this](std::span<double> want) { want[0] = sum_of<long long>(values, count); });
  }

  Work work() const override { return {.bytes = count * sizeof(int), .items = count}; }
  std::vector<Baseline> baselines() override { return {cub_sum(values, total, count)}; }
};

}  // namespace ladder
