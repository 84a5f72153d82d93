#include "options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <ladder/numbers.hpp>

namespace ladder {
namespace {

using Text = const std::string&;

template <class Range>
bool contains(const Range& range, Text value) {
  return std::find(range.begin(), range.end(), value) != range.end();
}

template <class Integer>
Integer integer_between(Text option, Text text, Integer least, Integer most) {
  const std::optional<Integer> value = parse_integer<Integer>(text);
  if (value && *value >= least && *value <= most) return *value;
  throw UsageError(fmt::format("{} {}: expected a whole number from {} to {}", option, text, least, most));
}

void require_one_of(Text option, Text text, const std::vector<std::string>& choices) {
  if (contains(choices, text)) return;
  throw UsageError(fmt::format("{} {}: expected one of {}", option, text, fmt::join(choices, ", ")));
}

// Values stay text until we have looked at them, so that every refusal is one line in the same words.
CLI::Option* add_value(CLI::App& app, Text name, Text form, Text help,
                       const std::function<void(Text)>& take) {
  const auto take_unless_empty = [=](Text value) {
    if (value.empty()) throw UsageError(name + " is empty");
    take(value);
  };
  return app.add_option_function<std::string>(name, take_unless_empty, help)->type_name(form);
}

CLI::Option* add_list(CLI::App& app, Text name, Text form, Text help, const std::function<void(Text)>& take) {
  const auto take_each = [=](const std::vector<std::string>& values) {
    std::for_each(values.begin(), values.end(), take);
  };
  return app.add_option_function<std::vector<std::string>>(name, take_each, help)
      ->delimiter(',')
      ->type_name(form);
}

std::string form_of(const Option& option) {
  if (option.type == Option::Type::choice) return fmt::format("{}", fmt::join(option.choices, "|"));
  if (option.type == Option::Type::file || option.is_output()) return "FILE";
  return option.type == Option::Type::input_text ? "TEXT" : option.form;
}

std::string upper_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return text;
}

CLI::Option* add_problem_option(CLI::App& app, const Option& option, Options& options) {
  if (option.type == Option::Type::flag) {
    return app.add_flag_callback(
        option.name, [&] { options.settings[option.name] = ""; }, option.help);
  }
  const std::string help =
      option.preset.empty() ? option.help : option.help + " (default " + option.preset + ")";
  return add_value(app, option.name, form_of(option), help, [&](Text value) {
    if (option.type == Option::Type::choice) require_one_of(option.name, value, option.choices);
    if (option.type == Option::Type::integer) integer_between(option.name, value, option.least, option.most);
    options.has_input |= option.type == Option::Type::input_text;
    options.wants_last_rung |= option.runs_last_rung;
    (option.is_output() ? options.own_outputs : options.settings)[option.name] = value;
  });
}

CLI::Option* add_size(CLI::App& app, const Description& description, Options& options) {
  const size_t dimensions = description.standard.front().size.extents.size();
  // A graph's cases have one extent or two, and so may its --size.
  const bool either = std::ranges::any_of(description.awkward,
                                          [=](const Case& c) { return c.size.extents.size() != dimensions; });
  const Steps& steps = description.steps;
  const bool has_own_form = !steps.size_form.empty();
  std::string form = has_own_form ? steps.size_form : either ? "N|ROWSxCOLUMNS" : size_form(dimensions).usage;
  if (steps.usual) form += "[x" + upper_case(steps.called) + "]";
  return add_value(app, "--size", form,
                   "Run this size instead of the standard cases. Write a number as 1000, 2^20 or 2^20+1.",
                   [&options, &steps, form, dimensions, either, has_own_form](Text text) {
                     const size_t given = 1 + std::count_if(text.begin(), text.end(),
                                                            [](char c) { return c == 'x' || c == 'X'; });
                     if (steps.usual && given > dimensions)
                       throw UsageError(fmt::format("--size {}: expected {}", text, form));
                     if (steps.usual && given < dimensions) {
                       options.size =
                           parse_size(text, dimensions - 1, dimensions > 2 ? "expected " + form : "");
                       options.size->extents.push_back(steps.usual);
                     } else {
                       options.size = parse_size(text, either ? std::min<size_t>(given, 2) : dimensions,
                                                 has_own_form ? "expected " + form : "");
                     }
                   });
}

void define_options(CLI::App& app, const Lesson& lesson, Options& options) {
  const Description& description = lesson.description;
  std::vector<std::string> rung_names;
  rung_names.reserve(lesson.rungs.size());
  for (const Rung& rung : lesson.rungs) rung_names.push_back(rung.name);

  auto* size = add_size(app, description, options);
  auto* rung =
      add_list(app, "--rung", "NAME", fmt::format("Run only these rungs: {}", fmt::join(rung_names, ", ")),
               [&options, rung_names](Text name) {
                 require_one_of("--rung", name, rung_names);
                 options.rungs.push_back(name);
               });
  auto* block = add_list(app, "--block", "N[,N...]", "Threads per block", [&](Text text) {
    options.blocks.push_back(integer_between("--block", text, 1u, 1024u));
  });
  auto* seed = add_value(app, "--seed", "N", "Seed of the generated input", [&](Text text) {
    options.seed = integer_between<uint64_t>("--seed", text, 0, UINT64_MAX);
  });
  auto* check = app.add_flag("--check", options.check, "Check awkward sizes and block sizes, without timing");
  auto* sweep = app.add_flag("--sweep", options.sweep, "Run a range of sizes and a range of block sizes")
                    ->excludes(check, block);
  add_value(app, "--json", "FILE", "Also write the results to this file",
            [&](Text path) { options.json_file = path; });
  auto* no_bands = app.add_flag(
      "--no-guard-bands", options.no_guard_bands,
      "Leave no spare memory around arrays, so that compute-sanitizer sees every out-of-bounds access");
  auto* record = app.add_flag("--record", options.record, "Store this run in results/");
  record->excludes(size, rung, block, seed, check, no_bands);
  app.add_flag("--profile", options.profile, "Time nothing; run each rung of one case once for a profiler")
      ->excludes(check, sweep, record);

  std::vector<CLI::Option*> sources;
  if (!description.input_takes_size) sources.push_back(size);
  const auto add_source = [&](CLI::Option* source) {
    for (CLI::Option* other : sources) source->excludes(other);
    sources.push_back(source->excludes(sweep, record));
  };
  if (!description.input_help.empty()) {
    add_source(add_value(app, "--input", "FILE", description.input_help, [&](Text path) {
      options.input_file = path;
      options.has_input = true;
    }));
  }
  if (!description.output_help.empty()) {
    add_value(app, "--output", "FILE", description.output_help, [&](Text path) {
      options.output_file = path;
    })->excludes(check, sweep);
  }
  if (description.steps.usual) {
    const Steps& steps = description.steps;
    const std::string name = "--" + steps.called;
    const std::string help =
        fmt::format("The {} of each case (default {} with --size)", steps.called, steps.usual);
    add_value(app, name, "N", help, [&options, name](Text text) {
      options.steps = integer_between(name, text, 1, INT32_MAX);
    })->excludes(record, sweep);
  }
  for (const Option& option : description.options) {
    CLI::Option* added = add_problem_option(app, option, options)->excludes(record);
    if (option.type == Option::Type::input_text) add_source(added);
    if (option.is_output()) added->excludes(check, sweep);
  }
  if (description.shapes.everyday.empty()) return;
  auto* shapes =
      app.add_flag("--shapes", options.shapes, "Run shapes from real uses instead of the standard cases");
  for (const char* name : {"--size", "--input", "--output", "--block", "--check", "--sweep", "--profile"}) {
    if (CLI::Option* other = app.get_option_no_throw(name)) shapes->excludes(other);
  }
}

// CLI11 would also list what each option excludes, which buries the descriptions.
struct ShortHelp : CLI::Formatter {
  std::string make_option_opts(const CLI::Option* option) const override {
    return " " + option->get_type_name();
  }
};

// A rung that cannot take a block is skipped, unless it was asked for by name or no rung would be left.
void require_blocks_taken(const Lesson& lesson, const Options& options) {
  for (const unsigned block : options.blocks) {
    const auto takes_it = [=](const Rung& rung) { return rung.blocks.takes(block); };
    if (options.rungs.empty() && std::any_of(lesson.rungs.begin(), lesson.rungs.end(), takes_it)) continue;
    for (const Rung& rung : lesson.rungs) {
      if (options.selects(rung) && !takes_it(rung))
        throw UsageError(
            fmt::format("--block {}: rung {} takes {}", block, rung.name, rung.blocks.describe()));
    }
  }
}

}  // namespace

Settings Options::outputs() const {
  Settings all = own_outputs;
  if (!output_file.empty()) all["--output"] = output_file;
  return all;
}

bool Options::keeps_standard_cases() const {
  return !check && !profile && !size && !has_input && rungs.empty() && blocks.empty() && settings.empty() &&
         !steps && seed == default_seed && outputs().empty();
}

bool Options::selects(const Rung& rung) const { return rungs.empty() || contains(rungs, rung.name); }

void skip_unless_taken(const Rung& rung, unsigned block) {
  if (!rung.blocks.takes(block)) throw Skip("its block is " + rung.blocks.describe());
}

std::optional<Options> parse_options(const Lesson& lesson, const std::string& program, int argc,
                                     const char* const* argv) {
  Options options;
  CLI::App app(lesson.description.title + ": checks each rung, and on a GPU times it.", program);
  app.formatter(std::make_shared<ShortHelp>());
  app.footer("Exit status: 0 right, 1 a wrong result, 2 bad usage or input, 3 this machine cannot run it.");
  app.allow_extras();  // We report unexpected arguments ourselves, since CLI11 lists them backwards.
  define_options(app, lesson, options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    fmt::print("{}", app.help());
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; see --help", error.what()));
  }
  if (!app.remaining().empty()) {
    const bool has_text = options.has_input && options.input_file.empty();
    throw UsageError(fmt::format("not expected: {}; {}", fmt::join(app.remaining(), " "),
                                 has_text ? "text with spaces goes in quotes" : "see --help"));
  }
  for (const Option& option : lesson.description.options) {
    if (option.needs_input && options.settings.contains(option.name) && options.input_file.empty())
      throw UsageError(option.name + " works only with --input");
  }
  require_blocks_taken(lesson, options);
  return options;
}

}  // namespace ladder
