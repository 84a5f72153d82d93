// A Description tells the harness about a problem. A Case is the size and settings of one instance of it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <ladder/size.hpp>
#include <map>
#include <string>
#include <vector>

namespace ladder {

// The values of a problem's own options, by name: {"--shift", "3"}.
using Settings = std::map<std::string, std::string>;

struct Case {
  Size size;  // The size has no extents when the user supplies the input, unless --input goes with --size.
  Settings settings{};
  std::string input_file{};
  uint64_t seed = 0;
  std::string output_file{};  // The file of --output, for a problem that must collect its output as it runs.

  bool is_generated() const { return !size.extents.empty() && input_file.empty(); }
  bool has(const std::string& option) const { return settings.contains(option); }
  bool has_all(const Settings& wanted) const {
    return std::includes(settings.begin(), settings.end(), wanted.begin(), wanted.end());
  }
  const std::string& text(const std::string& option) const { return settings.at(option); }
  long long integer(const std::string& option) const { return std::stoll(text(option)); }
  double real(const std::string& option, double least, double most) const;  // throws UsageError
};

// What the user wants to see, and the problem's options that they gave.
struct Showing {
  std::string path;  // The viewer passes a GIF's name.
  Settings settings{};
  bool is_live = false;

  operator const std::string&() const { return path; }
  bool has(const std::string& option, const std::string& value) const {
    return settings.contains(option) && settings.at(option) == value;
  }
};

struct Option {
  enum class Type { flag, integer, choice, input_text, text, file, output, array_output };

  static Option flag(const char* name, const char* help) { return {Type::flag, name, help}; }
  static Option integer(const char* name, const char* help, long long preset, long long least,
                        long long most) {
    return {Type::integer, name, help, std::to_string(preset), least, most};
  }
  // The first choice is the default.
  static Option choice(const char* name, const char* help, const std::vector<std::string>& choices) {
    return {Type::choice, name, help, choices.front(), 0, 0, choices};
  }
  // An option with free text, which the problem parses.
  static Option text(const char* name, const char* help, const char* preset = "") {
    return {Type::text, name, help, preset};
  }
  // A further input, which the problem reads.
  static Option file(const char* name, const char* help) { return {Type::file, name, help}; }
  // An option whose text is the input. It takes the place of --size and --input.
  static Option input_text(const char* name, const char* help) { return {Type::input_text, name, help}; }
  // Like --output, for a problem with several results. Problem::write_own_output gets the file's name.
  static Option output(const char* name, const char* help) { return {Type::output, name, help}; }
  // The same for a result that is a .npy file, and not text.
  static Option array_output(const char* name, const char* help) { return {Type::array_output, name, help}; }

  // For a program of several problems: giving it leaves out the cases in which `option` has another value.
  Option only_with(const char* option, const char* value) && {
    condition[option] = value;
    return *this;
  }

  // Marks an option that suits only one case. Giving it runs only the first case, at `size` if that is set.
  Option for_one_case(const Size& size = {}) && {
    runs_one_case = true;
    size_of_case = size;
    return *this;
  }

  // --help shows the option's value so.
  Option shown_as(const char* shown) && {
    form = shown;
    return *this;
  }

  // Marks an option whose user wants a result, and not a ladder. Unless --rung names others, giving it runs
  // only the last rung that this GPU can.
  Option for_last_rung() && {
    runs_last_rung = true;
    return *this;
  }

  bool is_output() const { return type == Type::output || type == Type::array_output; }

  Type type;
  std::string name, help, preset{};
  long long least = 0, most = 0;
  std::vector<std::string> choices{};
  Settings condition{};
  bool runs_one_case = false;
  Size size_of_case{};
  std::string form = "N";
  bool runs_last_rung = false;
  bool needs_input = false;  // The option says how to read --input, and is refused without --input.
};

// The memory that a case needs. The fields are doubles, because a requested size may overflow any integer.
struct Footprint {
  double device_bytes = 0, host_bytes = 0;

  Footprint times(size_t count) const {
    return {device_bytes * static_cast<double>(count), host_bytes * static_cast<double>(count)};
  }
};

// The rate by which a problem's rungs are compared.
struct Score {
  static Score flops() { return {"flops", "TFLOP/s", 1e12}; }
  static Score items(const std::string& called) {
    return {"items", std::string("G ").append(called).append("/s")};
  }

  std::string of = "bytes", unit = "GB/s";
  double per_second = 1e9;  // bytes, flops or items per second in one `unit`
};

// Names a generated case, where its size and options would be long-winded: kronecker-22.
struct Naming {
  std::function<std::string(const Case&)> name_of{};
  std::vector<std::string> covered_options{};  // Other options are appended to the name.
};

// What --sweep runs, where fractions of the first standard case do not suit.
struct Sweep {
  std::vector<Case> sizes{};  // ascending; those that the machine cannot take are left out
  Case at_each_block{};
  std::vector<unsigned> blocks{32, 64, 128, 256, 512, 1024};
  std::string times_against{};  // If set, charts show times instead of rates, with this name for the size.
  bool shows_memory = false;
};

// What --shapes runs, to show how the rungs do away from the standard cases.
struct Shapes {
  std::vector<Size> everyday{};
  // If these are set, 20 more are drawn by the seed, with each extent in this range. Nobody has tuned for
  // those.
  size_t least = 0, most = 0;
};

// Describes a simulation whose last extent is its step count. --steps sets it, and it is never scaled down.
struct Steps {
  size_t usual = 0;              // the steps, if --size leaves them out
  std::string size_form{};       // How --help shows the other extents, or all extents if there are no steps.
  std::string called = "steps";  // This word also names the option: a filter has --taps.
};

// A problem must give `name` and `standard`. All else has a default.
struct Description {
  // Exercises whose problems have one name are charted together.
  std::string name;
  // The title heads tables and charts.
  std::string title{};
  // These cases are timed. {{{4096, 1024}}} is one case of 4,096 x 1,024.
  std::vector<Case> standard;
  // In the simulator, a standard case is halved until the product of its extents is no more than this.
  size_t most_on_cpu = two_to_the(20);
  // --check tries these cases. By default they are odd sizes, with as many extents as the standard case has.
  std::vector<Case> awkward{};
  // This is the memory for each element of the size. By default it is worked out from the problem's arrays.
  Footprint footprint{};
  // The problem reads its own options from its Case.
  std::vector<Option> options{};
  // The program takes --input, or --output, only if it has help for it.
  std::string input_help{}, output_help{};
  // Rungs are compared in GB/s, unless this says otherwise.
  Score score{};
  // A generated case is named by its size and options, unless this says otherwise.
  Naming naming{};
  // This takes the place of `footprint` where the memory is not in proportion to the size.
  std::function<Footprint(const Case&)> footprint_of{};
  // A rung is skipped if its time on a small case says that a large one would take minutes.
  bool forecasts = true;
  // `explain` counts this size, with these settings. By default it has a 256th of most_on_cpu elements.
  Size explained{};
  Settings explained_settings{};
  // By default --sweep runs fractions of the first standard case.
  Sweep sweep{};
  // A simulation's size ends in its steps.
  Steps steps{};
  // This case replaces the first standard one when there is an output file. --size keeps its settings.
  std::function<Case(const Showing&)> case_for_output{};
  // The FMA peak is the ceiling, although the score is not in flops.
  bool is_arithmetic = false;
  // --input may go with --size. Without --size, all extents but the steps are 0: the problem chooses.
  bool input_takes_size = false;
  // In the simulator, Problem::play runs this rung in place of the last, which may be slow there.
  std::string plays_on_cpu{};
  // A problem has no ceiling if neither its bytes nor its flops say anything of its time.
  bool has_ceiling = true;
  // The program takes --shapes only if it has some.
  Shapes shapes{};

  Footprint needs(const Case& c) const {
    return footprint_of ? footprint_of(c) : footprint.times(c.size.count());
  }
};

// Shapes that catch a swapped or missing bound: single rows and columns, primes, very tall and very wide.
std::vector<Case> awkward_shapes();

// Lengths that catch a wrong guard or a dropped tail: 1, primes, and one either side of a warp, a vector and
// a block.
std::vector<Case> awkward_lengths();

// Returns odd-sized cases with the settings and number of extents of `standard`. All are small enough to
// launch a block for each row.
std::vector<Case> awkward_cases_like(const Case& standard);

}  // namespace ladder
