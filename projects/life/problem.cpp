#include "problem.hpp"

#include <algorithm>
#include <bit>
#include <ladder/files.hpp>

using namespace ladder;

namespace {

std::optional<LifePattern> pattern_of(const Case& chosen) {
  return chosen.is_generated() ? std::nullopt : std::optional(load_life_pattern(chosen.input_file));
}

// With no --size, picks a torus that the pattern cannot cross during the run, at Life's top speed of half a
// cell for each step.
Case with_room_for(const std::optional<LifePattern>& pattern, Case chosen) {
  if (!pattern) return chosen;
  std::vector<size_t>& extents = chosen.size.extents;
  const size_t width = pattern->width, height = pattern->height;
  if (extents[0] == 0) {
    const size_t margin = std::min<size_t>(extents[2], 1000) / 2 + 8;
    extents[0] = std::min((width + 2 * margin + 31) / 32 * 32, two_to_the(17));
    extents[1] = std::min(height + 2 * margin, two_to_the(17));
  }
  if (width <= extents[0] && height <= extents[1]) return chosen;
  throw UsageError(chosen.input_file + ": the pattern is " + Size{width, height}.text() +
                   ", which does not fit on a grid of " + Size{extents[0], extents[1]}.text());
}

std::vector<unsigned> centred(const LifePattern& pattern, Torus torus) {
  std::vector<unsigned> words(torus.word_at(0, torus.height));
  const int left = (torus.width - pattern.width) / 2, top = (torus.height - pattern.height) / 2;
  for (const LifePattern::Run& run : pattern.runs) {
    for (int x = left + run.x; x < left + run.x + run.length; ++x)
      words[torus.word_at(x / 32, top + run.y)] |= 1u << x % 32;
  }
  return words;
}

LifeRule rule_of(const Case& chosen, const std::optional<LifePattern>& pattern) {
  if (chosen.has("--rule"))
    return naming_file("--rule", [&] { return parse_life_rule(chosen.text("--rule")); });
  return pattern ? pattern->rule : LifeRule();
}

}  // namespace

Description Life::describe() {
  const auto ruled = [](Size size, const char* rule) { return Case{std::move(size), {{"--rule", rule}}}; };
  Description life = Simulation::describe("life", "The Game of Life", 256, 1.0 / 8, {2, 0});
  life.sweep = squares(256, 32768, 16384, 256);
  life.standard = {{on_gpu ? Size{65536, 65536, 256} : Size{960, 256, 16}}};
  life.awkward = {{{1, 1, 1}},
                  {{2, 3, 2}},
                  {{31, 5, 3}},
                  {{32, 1, 8}},
                  {{33, 37, 2}},
                  {{64, 9, 17}},
                  {{32, 259, 9}},
                  {{992, 3, 8}},
                  {{32, 12, 50}},
                  {{1024, 5, 41}},
                  ruled({96, 7, 9}, "B36/S23"),
                  ruled({37, 6, 3}, "B0178/S0458"),
                  ruled({32, 6, 9}, "B0245/S1678")};
  life.options.push_back(Option::text("--rule",
                                      "The numbers of live neighbours at which a cell is born and survives, "
                                      "as in B36/S23 (default: the file's rule, or B3/S23)"));
  life.input_help =
      "A pattern file in RLE or plaintext format, which is put in the middle of the grid. Without one, the "
      "cells are random.";
  life.input_takes_size = true;
  life.explained = {960, 32, 8};
  life.plays_on_cpu = "packed";
  life.case_for_output = [](const Showing& showing) {
    return Case{showing.is_live && on_gpu ? Size{1024, 1024, 80} : Size{128, 128, 80}};
  };
  return life;
}

Life::Life(const Case& chosen) : Life(chosen, pattern_of(chosen)) {}

Life::Life(const Case& chosen, const std::optional<LifePattern>& pattern)
    : SimulationOf(with_room_for(pattern, chosen), {{"the cell"}, ColorMap::ember()}),
      torus{width, height, (width + 31) / 32},
      rule(rule_of(chosen, pattern)) {
  bytes = buffers.output<uint8_t>("bytes", cells());
  spare_bytes = buffers.output<uint8_t>("spare_bytes", cells());
  const std::vector<unsigned> given = pattern ? centred(*pattern, torus) : std::vector<unsigned>();
  start_with(torus.word_at(0, height), [&, random = Random(chosen.seed)](size_t i) -> unsigned {
    const int cells_left = width - static_cast<int>(i % torus.words) * 32;
    return pattern ? given[i] : random.bits(i) >> (64 - std::min(cells_left, 32));
  });
  first_population_ = population_of(start);
  if (is_filmed()) keep_ages();
}

long long Life::population_of(const unsigned* state) const {
  long long population = 0;
  visit_device(state, torus.word_at(0, height), [&](const std::vector<unsigned>& words, size_t) {
    for (const unsigned word : words) population += std::popcount(word);
    return true;
  });
  return population;
}

Work Life::work() const { return work_moving(2.0 / 8); }

Facts Life::input() const {
  return {{"population", first_population_}, {"width", width}, {"height", height}, {"rule", rule.text()}};
}

Facts Life::answer() const {
  return {{"population", population_of(end)}, {"generation", first_step + steps}};
}

// A bit past a row's end counts in the row's last cell, so that a stray one is a mistake.
void Life::read(const void* state, Patch& patch) const {
  for (int y = 0; y < patch.y.length; ++y) {
    const std::vector<unsigned> row =
        download(static_cast<const unsigned*>(state) + torus.word_at(0, patch.y.in_grid(y)), torus.words);
    for (int column = 0; column < patch.x.length; ++column) {
      const int x = patch.x.in_grid(column);
      patch.planes[0][y * patch.x.length + column] =
          x + 1 == width ? row.back() >> x % 32 : torus.cell_in(row.data(), x);
    }
  }
}

void Life::solve(Patch& patch) const {
  std::vector<double>&now = patch.planes[0], next = now;
  for (int step = 0; step < steps; ++step, now.swap(next)) {
    patch.for_each_site([&](const Site& site) {
      double neighbours = -now[site.at()];
      for (int i = 0; i < 9; ++i) neighbours += now[site.at(i % 3 - 1, i / 3 - 1)];
      next[site.at()] =
          (now[site.at()] == 1 ? rule.survivals : rule.births) >> static_cast<int>(neighbours) & 1;
    });
  }
}

void Life::keep_ages() {
  age_memory_ = allocate_device(cells());
  ages_ = static_cast<uint8_t*>(age_memory_.get());
  check(cudaMemset(ages_, 0, cells()));
  grow_older();
}

// Only the last few generations bear on the ages, so only they are taken one at a time.
void Life::advance(int count, const RunRung& run_rung) {
  const int watched = ages_ ? std::min(count, oldest) : 0;
  if (count > watched) Simulation::advance(count - watched, run_rung);
  for (int i = 0; i < watched; ++i) {
    Simulation::advance(1, run_rung);
    grow_older();
  }
}
