// The command line that every exercise shares.
#pragma once

#include <ladder/exercise.hpp>
#include <optional>
#include <string>
#include <vector>

namespace ladder {

constexpr uint64_t default_seed = 1;

struct Options {
  std::optional<Size> size;
  std::string input_file, output_file, json_file;
  bool has_input = false;  // a file, or text on the command line
  bool wants_last_rung = false;
  Settings settings;  // only those that the user gave
  std::vector<std::string> rungs;
  std::vector<unsigned> blocks;
  uint64_t seed = default_seed;
  bool sweep = false, shapes = false, check = false, record = false, profile = false, no_guard_bands = false;

  std::optional<size_t> steps;
  Settings own_outputs;  // the files of a problem's own output options

  Settings outputs() const;  // own_outputs, and --output
  bool selects(const Rung& rung) const;
  bool runs(const Rung& rung, const Case& c) const { return selects(rung) && c.has_all(rung.condition); }
  bool is_plain() const { return !size && !has_input && !sweep && !shapes && rungs.empty(); }
  // True if no option changes the standard cases' rungs, blocks, settings or seeds.
  bool keeps_standard_cases() const;
};

// Throws UsageError. Returns nullopt if it has printed --help.
std::optional<Options> parse_options(const Lesson& lesson, const std::string& program, int argc,
                                     const char* const* argv);

// --block may give a size that only some of the rungs take. This throws Skip for the others.
void skip_unless_taken(const Rung& rung, unsigned block);

}  // namespace ladder
