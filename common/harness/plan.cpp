#include "plan.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace ladder {
namespace {

constexpr size_t least_swept_count = two_to_the(10);
constexpr size_t tracing_slowdown = 256;  // generous, since the awkward cases are traced too

// The user's settings override the case's own, which override the defaults.
Case complete(Case c, const Description& description, const Options& options) {
  for (const auto& [name, value] : options.settings) c.settings[name] = value;
  for (const Option& option : description.options) {
    if (!option.preset.empty()) c.settings.try_emplace(option.name, option.preset);
  }
  if (options.steps) c.size.extents.back() = *options.steps;
  c.input_file = options.input_file;
  c.output_file = options.output_file;
  c.seed = options.seed;
  return c;
}

// Unless it has a name of its own, a generated case is named so that it can be typed after --size.
std::string name_case(const Case& c, const Description& description, bool must_be_typed) {
  const Naming& naming = description.naming;
  const bool has_own_name = naming.name_of && c.is_generated() && !must_be_typed;
  std::string name = has_own_name           ? naming.name_of(c)
                     : c.is_generated()     ? c.size.text()
                     : c.input_file.empty() ? "text"
                                            : std::filesystem::path(c.input_file).filename().string();
  for (const Option& option : description.options) {
    if (!c.has(option.name) || option.type == Option::Type::input_text) continue;
    const auto& covered = naming.covered_options;
    if (has_own_name && std::find(covered.begin(), covered.end(), option.name) != covered.end()) continue;
    if (option.type == Option::Type::flag) {
      name += " " + option.name;
    } else if (c.text(option.name) != option.preset) {
      name += " " + option.name + " " + c.text(option.name);
    }
  }
  return name;
}

// Halves a size, but not its steps. Returns the same size if it can be no smaller.
Size halved(const Size& size, const Description& description) {
  Size half = size.halved();
  if (description.steps.usual) half.extents.back() = size.extents.back();
  return half;
}

Size halved_until(Size size, const Description& description,
                  const std::function<bool(const Size&)>& is_small) {
  while (!is_small(size) && halved(size, description) != size) size = halved(size, description);
  return size;
}

Size halved_to(size_t most, const Size& size, const Description& description) {
  return halved_until(size, description, [=](const Size& tried) { return tried.count() <= most; });
}

Size fitted_size(const Case& c, const Description& description, FreeMemory free) {
  return halved_until(c.size, description, [&](const Size& tried) {
    if (!on_gpu && !is_predicted() && tried.count() > description.most_on_cpu) return false;
    Footprint footprint = description.needs({tried, c.settings});
    if (on_gpu) footprint.device_bytes *= 2;  // The copy ceiling needs as much memory again.
    return free.holds(footprint);
  });
}

Case case_for_input(const Description& description, const Options& options) {
  const size_t steps = description.steps.usual;
  if (description.input_takes_size) return {options.size.value_or(Size{0, 0, steps})};
  return steps ? Case{{0, steps}} : Case{};
}

std::vector<Case> chosen_cases(const Description& description, const Options& options, FreeMemory free) {
  if (options.has_input) return {case_for_input(description, options)};
  const Settings outputs = options.outputs();
  const bool has_case_for_output = !outputs.empty() && description.case_for_output;
  std::vector<Case> cases = description.standard;
  if (has_case_for_output) cases = {description.case_for_output({outputs.begin()->second, options.settings})};
  if (options.size) return {Case{*options.size, has_case_for_output ? cases.front().settings : Settings{}}};
  bool runs_one_case = false;
  for (const Option& option : description.options) {
    if (!option.runs_one_case || !options.settings.contains(option.name)) continue;
    runs_one_case = true;
    if (!has_case_for_output && !option.size_of_case.extents.empty())
      cases.front().size = option.size_of_case;
  }
  if (options.check && !runs_one_case) return description.awkward;
  if (!outputs.empty() || runs_one_case || options.profile) cases.resize(1);  // a file holds one result
  for (Case& c : cases) c.size = fitted_size(complete(c, description, options), description, free);
  return cases;
}

// Sweeps sizes in ascending order up to `largest`. Each is at most a quarter of the next, and none is below
// the first size of the problem's own sweep.
Sweep sweep_up_to(const Case& largest, const Description& description) {
  Sweep sweep = description.sweep;
  const auto count_without_steps = [&](const Size& size) {
    return size.count() / (description.steps.usual ? size.extents.back() : 1);
  };
  const size_t least =
      sweep.sizes.empty() ? least_swept_count : count_without_steps(sweep.sizes.front().size);
  sweep.sizes = {sweep.at_each_block = largest};
  halved_until(largest.size, description, [&](const Size& size) {
    if (count_without_steps(size) < least) return true;
    if (size.count() <= sweep.sizes.front().size.count() / 4)
      sweep.sizes.insert(sweep.sizes.begin(), {size, largest.settings});
    return false;
  });
  return sweep;
}

Sweep own_sweep(const Description& description, const Options& options, FreeMemory free) {
  Sweep sweep = description.sweep;
  std::erase_if(sweep.sizes, [&](const Case& listed) {
    const Case c = complete(listed, description, options);
    return fitted_size(c, description, free) != c.size;
  });
  sweep.at_each_block.size =
      fitted_size(complete(sweep.at_each_block, description, options), description, free);
  return sweep;
}

// Extents are spread evenly on a log scale. A third of the shapes are of any extents, a third of multiples of
// 8, and a third of multiples of 64, as the layers of networks are.
std::vector<Size> draw_shapes(const Shapes& shapes, uint64_t seed) {
  constexpr size_t count = 20, multiples[] = {1, 8, 64};
  std::vector<Size> drawn(shapes.most ? count : 0, shapes.everyday.front());
  for (size_t i = 0; i < drawn.size(); ++i) {
    const Random random(seed, i);
    const size_t multiple = multiples[i % std::size(multiples)];
    for (size_t axis = 0; size_t & extent : drawn[i].extents) {
      const double least = static_cast<double>(shapes.least), fraction = (random.signed_unit(axis++) + 1) / 2;
      const auto any =
          static_cast<size_t>(least * std::pow(static_cast<double>(shapes.most) / least, fraction));
      extent = (any + multiple - 1) / multiple * multiple;
    }
  }
  return drawn;
}

}  // namespace

std::vector<PlannedCase> plan_cases(const Description& description, const Options& options, FreeMemory free) {
  std::vector<PlannedCase> plan;
  const auto add = [&](const Case& chosen, Series series, size_t x, const std::vector<unsigned>& blocks) {
    const Case c = complete(chosen, description, options);
    const std::string name = name_case(c, description, options.check);
    // An option may override the only difference between two cases, so duplicates are dropped.
    const auto is_same = [&](const PlannedCase& p) {
      return p.name == name && p.series == series && p.x == x;
    };
    if (std::none_of(plan.begin(), plan.end(), is_same)) plan.push_back({c, name, series, x, blocks});
  };
  const std::vector<Case> cases = chosen_cases(description, options, free);
  if (options.sweep) {
    const bool is_own = !description.sweep.sizes.empty() && !options.size;
    const Sweep sweep =
        is_own ? own_sweep(description, options, free) : sweep_up_to(cases.front(), description);
    for (const Case& c : sweep.sizes)
      add(c, Series::size, complete(c, description, options).size.count(), {});
    for (const unsigned block : sweep.blocks) add(sweep.at_each_block, Series::block, block, {block});
  } else if (options.shapes) {
    const auto add_fitted = [&](const Size& size, Series series) {
      add({fitted_size(complete({size}, description, options), description, free)}, series, 0, {});
    };
    for (const Size& size : description.shapes.everyday) add_fitted(size, Series::shapes);
    for (const Size& size : draw_shapes(description.shapes, options.seed))
      add_fitted(size, Series::random_shapes);
  } else if (options.blocks.size() > 1 && !options.check) {
    for (const unsigned block : options.blocks) add(cases.front(), Series::block, block, {block});
  } else {
    for (const Case& c : cases) add(c, Series::standard, 0, options.blocks);
  }
  return plan;
}

std::vector<PlannedCase> plan_trace(const Description& description, const Options& options) {
  std::vector<PlannedCase> plan;
  const auto add = [&](const Case& chosen) {
    const Case c = complete(chosen, description, options);
    plan.push_back({.input = c, .name = name_case(c, description, true), .blocks = options.blocks});
  };
  if (options.has_input) {
    add(case_for_input(description, options));
    return plan;
  }
  Case counted = description.standard.front();
  const bool has_own_size = !description.explained.extents.empty();
  counted.size = options.size.value_or(
      has_own_size ? description.explained
                   : halved_to(description.most_on_cpu / tracing_slowdown, counted.size, description));
  for (const auto& [name, value] : description.explained_settings) counted.settings[name] = value;
  add(counted);
  for (const Case& c : description.awkward) {
    if (!options.size && c.size.count() <= counted.size.count() / 2) add(c);
  }
  return plan;
}

std::vector<PlannedCase> with_rungs_to_run(std::vector<PlannedCase> plan, const Lesson& lesson,
                                           const Options& options) {
  const auto require_a_case = [&](const std::string& asked_for, const Settings& condition) {
    if (std::ranges::any_of(plan, [&](const PlannedCase& p) { return p.input.has_all(condition); })) return;
    std::string message = asked_for + " is for";
    for (const auto& [option, value] : condition)
      message.append(" ").append(option).append(" ").append(value);
    throw UsageError(message);
  };
  for (const Option& option : lesson.description.options) {
    if (!options.settings.contains(option.name) && !options.own_outputs.contains(option.name)) continue;
    require_a_case(option.name, option.condition);
    std::erase_if(plan, [&](const PlannedCase& planned) { return !planned.input.has_all(option.condition); });
  }
  for (const Rung& rung : lesson.rungs) {
    if (!options.rungs.empty() && options.selects(rung)) require_a_case("rung " + rung.name, rung.condition);
  }
  std::erase_if(plan, [&](const PlannedCase& planned) {
    return std::ranges::none_of(lesson.rungs,
                                [&](const Rung& rung) { return options.runs(rung, planned.input); });
  });
  return plan;
}

Case plan_view(const Description& description, const Options& options) {
  if (options.has_input) return complete(case_for_input(description, options), description, options);
  Case shown = description.case_for_output({"view.gif", options.settings, true});
  shown.size = options.size.value_or(shown.size);
  shown.settings.erase("--frames");
  return complete(shown, description, options);
}

Case plan_trial(const Description& description, const Case& large) {
  Size size = description.standard.front().size;
  if (description.steps.usual) size.extents.back() = large.size.extents.back();
  Case trial{halved_to(description.most_on_cpu, size, description), large.settings, "", large.seed};
  for (const Option& option : description.options) {
    if (option.type == Option::Type::file) trial.settings.erase(option.name);  // It would not fit the size.
  }
  return trial;
}

std::vector<Size> sizes_up_to(const Size& largest, const Description& description) {
  std::vector<Size> sizes;
  halved_until(largest, description, [&](const Size& size) {
    sizes.insert(sizes.begin(), size);
    return size.count() <= description.most_on_cpu / 16;
  });
  return sizes;
}

void require_memory_for(const Case& chosen, const Description& description) {
  if (chosen.is_generated()) require_memory("size " + chosen.size.text(), description.needs(chosen));
}

void PlannedCase::resize(const Size& size, const Description& description) {
  input.size = size;
  name = name_case(input, description, false);
}

std::vector<unsigned> PlannedCase::blocks_for(const Blocks& taken, bool tries_awkward) const {
  if (!blocks.empty()) return blocks;
  return tries_awkward ? awkward_blocks(taken) : std::vector{taken.usual()};
}

std::vector<unsigned> awkward_blocks(const Blocks& blocks) {
  std::vector<unsigned> chosen;
  for (const unsigned block : {blocks.usual(), blocks.nearest_to(blocks.least),
                               blocks.nearest_to(blocks.most), 3 * std::max(blocks.multiple_of, 11u)}) {
    if (blocks.takes(block) && std::find(chosen.begin(), chosen.end(), block) == chosen.end())
      chosen.push_back(block);
  }
  return chosen;
}

}  // namespace ladder
