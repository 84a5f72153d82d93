#include "problem.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <mutex>

using namespace ladder;

namespace {

constexpr size_t most_elements = two_to_the(32);  // so that no sum of ints can overflow 64 bits

MatrixFile generated(const Case& chosen) {
  if (chosen.size.count() > most_elements)
    throw UsageError("size " + chosen.size.text() + ": the limit is 2^32 elements");
  const std::string& values = chosen.text("--values");
  const int reach = values == "extreme" ? INT_MAX / 5 : 999999;  // C is at most five times as far from 0
  const int most = values == "negative" ? -1 : reach;
  const Random random(chosen.seed);
  MatrixFile matrix{chosen.size.columns(), std::vector<int>(chosen.size.count())};
  in_parallel(matrix.values.size(), [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) matrix.values[i] = random.between(-reach, most, i);
  });
  return matrix;
}

// Folds value_at(0) to value_at(count - 1) with `combine`, on all cores.
template <class ValueAt, class Combine>
long long fold(size_t count, long long identity, const ValueAt& value_at, const Combine& combine) {
  std::mutex mutex;
  long long whole = identity;
  in_parallel(count, [&](size_t begin, size_t end) {
    long long part = identity;
    for (size_t i = begin; i < end; ++i) part = combine(part, value_at(i));
    const std::scoped_lock lock(mutex);
    whole = combine(whole, part);
  });
  return whole;
}

constexpr auto lesser = [](long long x, long long y) { return std::min(x, y); };
constexpr auto greater = [](long long x, long long y) { return std::max(x, y); };

template <class T>
using Wide = std::conditional_t<std::is_integral_v<T>, long long, double>;

MatrixFile given(const Case& chosen) {
  if (chosen.text("--values") != "random")
    throw UsageError("--values makes a matrix, so it excludes --input");
  return load_matrix(chosen.input_file, TableOptions::of(chosen));
}

}  // namespace

Description MatrixStats::describe() {
  const Settings normalized{{"--normalized", ""}}, negative{{"--values", "negative"}},
      extreme{{"--values", "extreme"}};
  const Settings negative_normalized{{"--values", "negative"}, {"--normalized", ""}};
  std::vector<Case> awkward = awkward_shapes();
  awkward.insert(awkward.end(), {{{8, 8}},
                                 {{3, 4}, negative},
                                 {{5, 2}, extreme},
                                 {{5, 8196}, extreme},
                                 {{1, 1}, normalized},
                                 {{37, 132}, normalized},
                                 {{13, 31}, negative_normalized},
                                 {{9, 12}, negative_normalized}});
  return {.name = "matrix_stats",
          .title = "Statistics of a matrix",
          .standard = {{{20000, 20000}}, {{20000, 20000}, normalized}},
          .most_on_cpu = two_to_the(21),
          .awkward = awkward,
          .footprint = {.device_bytes = 3 * sizeof(int), .host_bytes = sizeof(int)},
          .options = TableOptions::added_to(
              {Option::flag("--normalized", "Compute B as (mean - A) / max, in floats"),
               Option::choice("--values",
                              "The generated values of A: within ±999,999 (random), from -999,999 to -1 "
                              "(negative), or the largest for which the matrix C does not overflow (extreme)",
                              {"random", "negative", "extreme"}),
               Option::output("--output-a", "Write the matrix A as text; with no size or input it is 8 x 8"),
               Option::output("--output-b", "Write the matrix B as text"),
               Option::output("--output-c", "Write the matrix C as text")}),
          .input_help = "Whole numbers as text, a row on each line",
          .explained = {8, 4096},
          .explained_settings = normalized,
          .sweep = {.sizes = {{{8, 8}}, {{512, 512}}, {{1024, 1024}}, {{10000, 10000}}, {{20000, 20000}}},
                    .at_each_block = {{10000, 10000}},
                    .blocks = {32, 64, 128, 256, 512},
                    .times_against = "size"},
          .case_for_output = [](const std::string&) {
            return Case{{8, 8}};
          }};
}

MatrixStats::MatrixStats(const Case& chosen)
    : source_(chosen.is_generated() ? generated(chosen) : given(chosen)) {
  shape = {source_.values.size() / source_.columns, source_.columns};
  const auto element = [&](size_t i) { return source_.values[i]; };
  expected_ = {fold(count(), 0, element, std::plus()),
               static_cast<int>(fold(count(), INT_MIN, element, greater))};
  least_ = static_cast<int>(fold(count(), INT_MAX, element, lesser));

  const bool is_normalized = chosen.has("--normalized");
  if (is_normalized && expected_.max == 0) {
    throw UsageError((chosen.is_generated() ? "this seed" : chosen.input_file) +
                     ": the maximum is 0, and --normalized divides by it");
  }
  if (!chosen.is_generated()) refuse_overflow(chosen.input_file, is_normalized);

  a = buffers.input("a", source_.values);
  totals = buffers.output<Totals>("totals", 1);
  if (is_normalized) {
    b = MatrixB<float>{buffers.output<float>("b", count()), buffers.output<float>("min_b", 1)};
  } else {
    b = MatrixB<int>{buffers.output<int>("b", count()), buffers.output<int>("min_b", 1)};
  }
  c = buffers.output<int>("c", count());
}

long long MatrixStats::expected_c(size_t index) const {
  const size_t column = index % shape.columns;
  const size_t left = column == 0 ? index + shape.columns - 1 : index - 1;
  const size_t right = column + 1 == shape.columns ? index - column : index + 1;
  return 3LL * source_.values[index] + source_.values[left] + source_.values[right];
}

long long MatrixStats::expected_b(size_t index) const {
  const bool is_on_diagonal = index / shape.columns == index % shape.columns;
  return expected_.max - (is_on_diagonal ? 0LL : source_.values[index]);
}

double MatrixStats::expected_normalized_b(int element) const {
  return (static_cast<double>(expected_.sum) / static_cast<double>(count()) - element) / expected_.max;
}

void MatrixStats::refuse_overflow(const std::string& path, bool is_normalized) const {
  const auto fits = [](long long value) { return value >= INT_MIN && value <= INT_MAX; };
  const size_t first = first_in_parallel(count(), [&](size_t i, size_t end) {
    while (i < end && fits(expected_c(i)) && (is_normalized || fits(expected_b(i)))) ++i;
    return i;
  });
  if (first == count()) return;
  const std::string result = fits(expected_c(first))
                                 ? "B, where max - A is " + std::to_string(expected_b(first))
                                 : "C, where it and its neighbours make " + std::to_string(expected_c(first));
  throw UsageError(path + ": line " + std::to_string(source_.lines[first / shape.columns]) + ": " +
                   std::to_string(source_.values[first]) + " in column " +
                   std::to_string(first % shape.columns + 1) + " would overflow " + result);
}

// A is read twice, since B needs its maximum; B and C are written.
Work MatrixStats::work() const { return {.bytes = 4 * sizeof(int) * count(), .items = count()}; }

Facts MatrixStats::input() const {
  return {{"rows", static_cast<long long>(shape.rows)}, {"columns", static_cast<long long>(shape.columns)}};
}

Facts MatrixStats::answer() const {
  const Totals got = download(totals, 1)[0];
  Facts facts{{"mean", static_cast<double>(got.sum) / static_cast<double>(count())}, {"max", got.max}};
  std::visit(
      [&]<class T>(MatrixB<T> made) {
        facts.emplace_back("min_b", Wide<T>{download(made.min, 1)[0]});
        facts.emplace_back("sum_b", sum_of<Wide<T>>(made.elements, count()));
      },
      b);
  facts.emplace_back("sum_c", sum_of<long long>(c, count()));
  return facts;
}

Mistake MatrixStats::find_mistake(Kind) const {
  Mistake mistake = compare("sum", &totals->sum, 1, [&](size_t) { return expected_.sum; });
  if (!mistake) mistake = compare("max", &totals->max, 1, [&](size_t) { return expected_.max; });
  if (!mistake) mistake = compare("c", c, count(), [&](size_t i) { return expected_c(i); });
  return mistake ? mistake : std::visit([&](auto made) { return find_mistake_in(made); }, b);
}

Mistake MatrixStats::find_mistake_in(MatrixB<int> made) const {
  const auto expected_at = [&](size_t i) { return expected_b(i); };
  const Mistake mistake = compare("b", made.elements, count(), expected_at);
  const long long least = fold(count(), INT_MAX, expected_at, lesser);
  return mistake ? mistake : compare("min_b", made.min, 1, [=](size_t) { return least; });
}

// The mean and the element are rounded before they are subtracted, and may all but cancel.
Mistake MatrixStats::find_mistake_in(MatrixB<float> made) const {
  const auto tolerance_for = [&](int element) {
    return Tolerance{0x1p-22 *
                     (std::abs(expected_normalized_b(0)) + std::abs(1.0 * element / expected_.max))};
  };
  // The contest runs only in the smallest case, so that its launch does not spoil the counts of a real case.
  if (count() == 1 && !atomic_min_wins_contest())
    return "atomic_min loses a value when threads call it at once, as if it gave up after a failed swap";
  const Mistake mistake = compare_within(
      "b", made.elements, count(), [&](size_t i) { return expected_normalized_b(source_.values[i]); },
      [&](size_t i) { return tolerance_for(source_.values[i]); });
  const int extreme =
      expected_.max > 0 ? expected_.max : least_;  // dividing by a negative turns the order round
  return mistake ? mistake
                 : compare(
                       "min_b", made.min, 1, [&](size_t) { return expected_normalized_b(extreme); },
                       tolerance_for(extreme));
}

void MatrixStats::write_own_output(const std::string& option, const std::string& path) const {
  const auto save = [&](const auto* elements) {
    save_matrix(path, download(elements, count()), shape.columns);
  };
  if (option == "--output-b") return std::visit([&](auto made) { save(made.elements); }, b);
  save(option == "--output-a" ? a : c);
}
