#include "parts.hpp"

#include <ladder/exercise.hpp>
#include <map>

namespace ladder {
namespace {

size_t begun = 0;
std::function<void(const char*)> on_part;

struct Listening {
  explicit Listening(std::function<void(const char*)> listener) { on_part = std::move(listener); }
  ~Listening() { on_part = nullptr; }
};

}  // namespace

void part(const char* name) {
  ++begun;
  if (on_part) on_part(name);
}

size_t parts_begun() { return begun; }

Parts time_parts(Stopwatch& stopwatch, const std::function<void()>& run) {
  std::vector<Event> events;  // made in the first sample, which only warms up
  std::vector<std::string> names;
  const Listening listening([&](const char* name) {
    if (events.size() == names.size()) events.push_back(create_event());
    check(cudaEventRecord(events[names.size()].get()));
    names.emplace_back(name);
  });

  std::map<std::string, std::vector<double>> samples;
  sample_in_turn(1, [&](size_t) {
    names.clear();
    const double whole = stopwatch.milliseconds_of([&] {
      run();
      part("the end");
    });
    std::map<std::string, double> totals;  // a loop may pass through a part many times
    for (size_t i = 1; i < names.size(); ++i)
      totals[names[i - 1]] += milliseconds_between(events[i - 1], events[i]);
    for (const auto& [name, total] : totals) samples[name].push_back(total);
    return whole;
  });

  Parts parts;
  for (const std::string& name : names) {
    if (const auto own = samples.extract(name)) parts.emplace_back(name, summarize(own.mapped()).median_ms);
  }
  return parts;
}

}  // namespace ladder
