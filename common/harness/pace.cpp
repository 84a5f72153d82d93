#include "pace.hpp"

#include <fmt/format.h>

#include <ctime>
#include <ladder/exercise.hpp>
#include <optional>

namespace ladder {
namespace {

constexpr double least_telling_seconds = 2;
std::optional<double> watched_since;
size_t calls = 0;

}  // namespace

double seconds_worked() {
  timespec time{};
  clock_gettime(on_gpu ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

size_t pace_calls() { return calls; }

void skip_if_it_would_take(double seconds) {
  if (seconds > most_seconds) throw Skip(fmt::format("would take about {:.0f} min here", seconds / 60));
}

void at_watched_pace(const std::function<void()>& run) {
  struct Watch {
    Watch() { watched_since = seconds_worked(); }
    ~Watch() { watched_since.reset(); }
  } const watch;
  run();
}

void keep_pace(double fraction_done) {
  ++calls;
  if (!watched_since) return;
  const double seconds = seconds_worked() - *watched_since;
  if (seconds > least_telling_seconds && fraction_done > 0) skip_if_it_would_take(seconds / fraction_done);
}

}  // namespace ladder
