#include "parts.hpp"

#include <algorithm>
#include <ladder/exercise.hpp>
#include <map>

namespace ladder {
namespace {

// The parts of one run. Either events or stamps say when each began.
struct Marks {
  std::vector<const char*> names;
  std::vector<Event> events;  // made in the first sample, which only warms up
  const unsigned long long* stamps = nullptr;

  std::vector<double> milliseconds_of_each(double whole) const {
    std::vector<double> each;
    if (!stamps) {
      for (size_t i = 1; i < names.size(); ++i)
        each.push_back(milliseconds_between(events[i - 1], events[i]));
      return each;
    }
    const std::vector<unsigned long long> times = download(stamps, names.size());
    const auto between = [&](size_t from, size_t to) {
      return static_cast<double>(times[to] - times[from]) / 1e6;
    };
    for (size_t i = 1; i < names.size(); ++i) each.push_back(between(i - 1, i));
    each.push_back(std::max(whole - between(0, names.size() - 1), 0.0));
    return each;
  }
};

size_t part_count = 0;
Marks* marks = nullptr;

struct Listening {
  explicit Listening(Marks& own) { marks = &own; }
  ~Listening() { marks = nullptr; }
};

}  // namespace

void part(const char* name) {
  ++part_count;
  if (!marks) return;
  if (marks->events.size() == marks->names.size()) marks->events.push_back(create_event());
  check(cudaEventRecord(marks->events[marks->names.size()].get()));
  marks->names.push_back(name);
}

void stamped_parts(const std::vector<const char*>& names, const unsigned long long* stamps) {
  ++part_count;
  if (marks) marks->names = names, marks->stamps = stamps;
}

size_t parts_begun() { return part_count; }

Parts time_parts(Stopwatch& stopwatch, const std::function<void()>& run) {
  Marks own;
  const Listening listening(own);

  std::map<std::string, std::vector<double>> samples;
  sample_in_turn(1, [&](size_t) {
    own.names.clear();
    const double whole = stopwatch.milliseconds_of([&] {
      run();
      if (!own.stamps) part("the end");
    });
    std::map<std::string, double> totals;  // a loop may pass through a part many times
    for (size_t i = 0; const double milliseconds : own.milliseconds_of_each(whole))
      totals[own.names[i++]] += milliseconds;
    for (const auto& [name, total] : totals) samples[name].push_back(total);
    return whole;
  });

  Parts parts;
  for (const char* name : own.names) {
    if (const auto taken = samples.extract(name))
      parts.emplace_back(name, summarize(taken.mapped()).median_ms);
  }
  return parts;
}

}  // namespace ladder
