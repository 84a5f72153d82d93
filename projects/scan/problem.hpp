// An inclusive scan: sums[i] is values[0] + ... + values[i]. The words are unsigned so that a sum may wrap
// round, and in two's complement the same bits serve for signed values.
#pragma once

#include <ladder/exercise.hpp>

constexpr unsigned words_in_line = 128 / sizeof(unsigned long long);  // in one cache line of L2

class Scan : public ladder::Problem {
 public:
  size_t count;
  const unsigned* values;
  unsigned* sums;

  // Scratch memory, enough for blocks of 32 threads or more. It is not initialised.
  unsigned* totals;              // one for each block, then one for each block of those, and so on
  unsigned long long* statuses;  // a line for each 1,024 values, and one more

  static ladder::Description describe();
  explicit Scan(const ladder::Case& chosen);

  ladder::Work work() const override;
  ladder::Facts input() const override;
  ladder::Facts answer() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;
  std::vector<ladder::Baseline> baselines() override;
  void write_output(const std::string& path) const override;

 private:
  const int* signed_sums() const { return reinterpret_cast<const int*>(sums); }

  std::vector<unsigned> expected_;
  size_t columns_ = 1;  // of the file
};
