#include "problem.hpp"

#include <climits>
#include <ladder/baselines/ceilings.hpp>
#include <ladder/baselines/cub_blocks.hpp>
#include <ladder/matrix_file.hpp>
#include <numeric>

using namespace ladder;

namespace {

std::vector<int> generate(const Case& chosen) {
  constexpr int extremes[] = {INT_MIN, -1, 0, INT_MAX};
  const bool is_extreme = chosen.text("--values") == "extreme",
             descends = chosen.text("--values") == "descending";
  std::vector<int> keys(chosen.size.count());
  in_parallel(keys.size(), [&, random = Random(chosen.seed)](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i)
      keys[i] = is_extreme ? extremes[random.bits(i) % 4] : descends ? keys.size() / 2 - i : random.bits(i);
  });
  return keys;
}

// std::sort, shared among the cores by first dealing the keys into ranges.
std::vector<int> sorted_copy(const std::vector<int>& keys) {
  constexpr int ranges = 64;
  const auto range_of = [](int key) { return (key >> 26) + ranges / 2; };
  std::vector<size_t> starts(ranges + 1);
  for (const int key : keys) ++starts[range_of(key) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<int> sorted(keys.size());
  for (std::vector<size_t> next = starts; const int key : keys) sorted[next[range_of(key)]++] = key;
  const auto sort_ranges = [&](size_t begin, size_t end) {
    for (size_t range = begin; range < end; ++range)
      std::sort(sorted.data() + starts[range], sorted.data() + starts[range + 1]);
  };
  in_parallel(ranges, sort_ranges, keys.size());
  return sorted;
}

}  // namespace

Description Sort::describe() {
  std::vector<Case> awkward{{{1}},   {{2}},    {{3}},         {{33}},
                            {{257}}, {{2049}}, {{tile_keys}}, {{2 * tile_keys + 1}}};
  awkward.push_back({{1031}, {{"--values", "extreme"}}});
  awkward.push_back({{tile_keys + 7}, {{"--values", "descending"}, {"--wide-places", ""}}});
  if (on_gpu) awkward.push_back({{1000 * tile_keys + 11}});  // more tiles than a GPU holds at once
  return {
      .name = "sort",
      .title = "Sorting 32-bit keys",
      .standard = {{{two_to_the(28)}}},
      .most_on_cpu = two_to_the(18),
      .awkward = awkward,
      .footprint = {.device_bytes = 4.2 * sizeof(int), .host_bytes = 4 * sizeof(int)},  // with CUB's spare
      .options = TableOptions::added_to(
          {Option::choice(
               "--values",
               "The generated keys: any int (random); only INT_MIN, -1, 0 and INT_MAX (extreme); or in "
               "descending order",
               {"random", "extreme", "descending"}),
           Option::flag(
               "--wide-places",
               "Make the radix sorts count positions in 64 bits, as they do from about 2^30 keys on")}),
      .input_help = "Whole numbers, in one column or one row",
      .output_help = "Where to write the numbers in ascending order",
      .score = Score::items("keys"),
      .explained = {2 * tile_keys},
      .case_for_output = [](const Showing&) { return Case{{1000}}; },
      .has_ceiling = false};  // It has its own.
}

Sort::Sort(const Case& chosen) {
  if (!chosen.is_generated() && chosen.text("--values") != "random")
    throw UsageError("--values is for generated keys, and not for an --input");
  const MatrixFile list = chosen.is_generated() ? MatrixFile{1, generate(chosen)}
                                                : load_list(chosen.input_file, TableOptions::of(chosen));
  count = list.values.size();
  columns_ = list.columns;
  keys = buffers.input("keys", list.values);
  host_keys = buffers.host_twin(keys);
  sorted = buffers.output<int>("sorted", count);
  host_sorted = buffers.host_twin(sorted);

  const size_t tiles = blocks_for(count, tile_keys);
  spare = buffers.output<int>("spare", count);
  table = buffers.output<unsigned long long>("table", tiles * digits);
  ledger = buffers.output<Ledger>("ledger", 1);
  has_wide_places = chosen.has("--wide-places") || tiles * tile_keys >= two_to_the(30);
  expected_ = sorted_copy(list.values);
}

Work Sort::work() const { return {.bytes = 2 * count * sizeof(int), .items = count}; }

Facts Sort::input() const { return {{"keys", static_cast<long long>(count)}}; }

Facts Sort::answer() const {
  const auto key_at = [&](size_t place) { return download(sorted + place, 1)[0]; };
  return {{"min", key_at(0)}, {"lower_median", key_at((count - 1) / 2)}, {"max", key_at(count - 1)}};
}

Mistake Sort::find_mistake(Kind) const {
  return compare("sorted", sorted, count, [&](size_t i) { return expected_[i]; });
}

// A radix sort must read and write the keys once for each of their four digits.
std::vector<Baseline> Sort::baselines() {
  Baseline four_copies = copy_ceiling(work().bytes);
  four_copies.name = "four_copies";
  four_copies.run = [copy = four_copies.run] {
    for (int digit = 0; digit < 4; ++digit) copy();
  };
  return {cub_sort(keys, sorted, count), four_copies};
}

void Sort::write_output(const std::string& path) const {
  save_matrix(path, download(sorted, count), columns_);
}
