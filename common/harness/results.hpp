// What a run found. docs/results.md describes the file that it is stored in.
#pragma once

#include <ladder/problem.hpp>
#include <optional>
#include <string>
#include <vector>

#include "timing.hpp"

namespace ladder {

enum class Status { ok, wrong, skipped };
enum class Series { standard, size, block, shapes, random_shapes, custom };

// The enumerators' names, in order, as the table and the results file spell them.
constexpr const char* kind_names[] = {"kernel", "library", "ceiling", "host", "learner"};
constexpr const char* status_names[] = {"ok", "wrong", "skipped"};
constexpr const char* series_names[] = {"standard", "size", "block", "shapes", "random_shapes", "custom"};

inline const char* name_of(Kind kind) { return kind_names[static_cast<int>(kind)]; }
inline const char* name_of(Status status) { return status_names[static_cast<int>(status)]; }
inline const char* name_of(Series series) { return series_names[static_cast<int>(series)]; }

// The name and milliseconds of each part of a rung, in the order that the parts ran.
using Parts = std::vector<std::pair<std::string, double>>;

// Work that a rung has marked with on_timeline(). The times count from the start of the rung.
struct Span {
  std::string name;
  size_t stream;
  double start_ms = 0, end_ms = 0;
};
using Timeline = std::vector<Span>;

struct RungResult {
  std::string name;
  Kind kind = Kind::kernel;
  Work work{};
  unsigned block = 0;  // none, for a baseline
  Status status = Status::ok;
  std::string reason{};
  std::optional<Timing> timing{};
  bool ends_on_host = false;
  Parts parts{};
  Timeline timeline{};
  size_t device_bytes = 0;  // of the problem's arrays and the rung's scratch, if the problem charts them
  // A time limit stopped the rung. It counts as skipped, since its output means nothing.
  bool was_stopped = false;

  double rate(const Score& score) const {
    const size_t amount = score.of == "flops" ? work.flops : score.of == "items" ? work.items : work.bytes;
    return timing ? static_cast<double>(amount) * 1000 / timing->median_ms / score.per_second : 0;
  }
};

struct CaseResult {
  std::string name;
  Series series = Series::standard;
  size_t x = 0;
  Facts input{}, answer{};
  std::vector<RungResult> rungs{};
  std::string remarks{};  // printed, and not stored
  std::vector<Panel> panels{};
};

struct Device {
  std::string backend, name, toolkit{}, driver{};
};

struct Results {
  std::string exercise, family, problem, title, date, source_hash;
  Device device;
  std::vector<CaseResult> cases{};
  uint64_t seed = 0;
  Score score{};
  std::string times_against{};
};

}  // namespace ladder
