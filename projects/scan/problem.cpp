#include "problem.hpp"

#include <ladder/baselines/cub_blocks.hpp>
#include <ladder/matrix_file.hpp>
#include <numeric>

using namespace ladder;

namespace {

// Generated sums wrap round on purpose. For a user's own numbers, a wrapped sum would be a wrong answer.
void require_sums_to_fit(const MatrixFile& list, const std::string& path) {
  long long sum = 0;
  for (size_t i = 0; i < list.values.size(); ++i) {
    sum += list.values[i];
    if (sum == static_cast<int>(sum)) continue;
    throw UsageError(path + ": line " + std::to_string(list.lines[i / list.columns]) + ": the sum reaches " +
                     std::to_string(sum) + ", which does not fit in a 32-bit int");
  }
}

size_t totals_of_all_levels(size_t count) {
  const size_t blocks = blocks_for(count, 32);
  return blocks == 1 ? 1 : blocks + totals_of_all_levels(blocks);
}

}  // namespace

Description Scan::describe() {
  return {.name = "scan",
          .title = "Running sums of 32-bit values",
          .standard = {{{two_to_the(28)}}},
          .most_on_cpu = two_to_the(21),
          .awkward = awkward_lengths(),
          .footprint = {.device_bytes = 2.07 * sizeof(unsigned), .host_bytes = sizeof(unsigned)},
          .options = TableOptions::added_to({}),
          .input_help = "Whole numbers, in one column or one row",
          .output_help = "Their running sums, as text",
          .explained = {two_to_the(16)},
          .case_for_output = [](const Showing&) { return Case{{1000}}; },
          .shapes = {{{10007}, {1000003}, {30000001}}}};
}

Scan::Scan(const Case& chosen) {
  if (chosen.is_generated()) {
    expected_.resize(chosen.size.count());
    in_parallel(expected_.size(), [&, random = Random(chosen.seed)](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) expected_[i] = random.bits(i);
    });
  } else {
    const MatrixFile list = load_list(chosen.input_file, TableOptions::of(chosen));
    require_sums_to_fit(list, chosen.input_file);
    expected_.assign(list.values.begin(), list.values.end());
    columns_ = list.columns;
  }
  count = expected_.size();
  values = buffers.input("values", expected_);
  sums = buffers.output<unsigned>("sums", count);
  totals = buffers.output<unsigned>("totals", totals_of_all_levels(count));
  statuses =
      buffers.output<unsigned long long>("statuses", size_t{words_in_line} * blocks_for(count, 1024) + 1);
  std::partial_sum(expected_.begin(), expected_.end(), expected_.begin());
}

Work Scan::work() const { return {.bytes = 2 * count * sizeof(unsigned), .items = count}; }

Facts Scan::input() const { return {{"elements", static_cast<long long>(count)}}; }

Facts Scan::answer() const { return {{"last_sum", download(signed_sums() + count - 1, 1)[0]}}; }

Mistake Scan::find_mistake(Kind) const {
  return compare("sums", signed_sums(), count, [&](size_t i) { return static_cast<int>(expected_[i]); });
}

std::vector<Baseline> Scan::baselines() { return {cub_scan(values, sums, count)}; }

void Scan::write_output(const std::string& path) const {
  save_matrix(path, download(signed_sums(), count), columns_);
}
