// All that `./ladder explain` learns of a program. The launcher reads it from a file, and puts it into words.
#pragma once

#include <ladder/simulator/tracing.hpp>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "counts.hpp"
#include "critical_path.hpp"
#include "sites.hpp"

namespace ladder::simulator::analysis {

enum class FindingKind : uint8_t {
  race,
  out_of_bounds,
  misaligned,
  uninitialized,
  barrier,
  launch,
  not_finite,
  precision,
  double_precision,
  idle_lanes,
  local_memory,
  timing
};

// A note is for what is doubtful or slow, or is against the letter of the rules and harmless.
enum class Weight : uint8_t { fault, note };

// Only the launcher can read the source. It fills in {line:SITE} as "line 12", {array:SITE} as the name of
// the array that is allocated there, and {indexed:SITE} as the name of the array that is indexed there.
struct Place {
  Site site;
  std::string action;  // who does what there
};

struct Finding {
  FindingKind kind;
  std::string summary;
  std::vector<Place> places;
  std::string cure;
  Weight weight = Weight::fault;
  std::string kernel{};  // the mangled name, if it is a kernel's
  size_t section = 0;
};

// A program that begins none has one, with no labels.
struct Section {
  Labels labels{};
  bool is_counted = true, has_timed_out = false;
  std::map<std::string, KernelCounts> kernels{};
  CriticalPath critical_path{};
};

// Any thread may use it.
class Report {
 public:
  Sites sites;

  // It keeps the first finding of each kind at each pair of sites. To ask first saves wording what every
  // thread of a kernel repeats.
  bool has(FindingKind kind, Site first, Site second = 0, Weight weight = Weight::fault) const;
  void add(Finding finding);

  // Findings and launches go into the newest section.
  void begin_section(bool is_counted);
  void label_section(const Labels& labels);
  size_t section() const;
  bool is_counting() const;
  void add_launch(const std::string& kernel, const KernelCounts& counts);
  void add_task(const runtime::Task& task);
  void note_timeout();

  // After CUDA has refused a call, some data are missing. What kernels then do with them proves nothing.
  void note_refused_call();
  bool has_refused_call() const;

  size_t size() const;  // It grows with each new finding or counted kernel.

  // Replaces the file that LADDER_TRACE names, atomically, since the program may be stopped at any time.
  void save() const;

 private:
  mutable std::mutex mutex_;
  std::vector<Finding> findings_;
  std::set<std::tuple<FindingKind, Site, Site, Weight>> known_;
  std::vector<Section> sections_{1};
  bool has_refused_call_ = false;
};

Report& report();

// Gives "`table`" for a variable, and {array:SITE} for an allocation.
std::string name_of(const Allocation& allocation);

}  // namespace ladder::simulator::analysis
