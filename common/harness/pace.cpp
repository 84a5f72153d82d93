#include "pace.hpp"

#include <fmt/format.h>

#include <chrono>
#include <ladder/exercise.hpp>
#include <optional>

namespace ladder {
namespace {

using Clock = std::chrono::steady_clock;
constexpr double least_telling_seconds = 2;
std::optional<Clock::time_point> watched_since;

}  // namespace

void skip_if_it_would_take(double seconds) {
  if (seconds > most_seconds) throw Skip(fmt::format("would take about {:.0f} min here", seconds / 60));
}

void at_watched_pace(const std::function<void()>& run) {
  struct Watch {
    Watch() { watched_since = Clock::now(); }
    ~Watch() { watched_since.reset(); }
  } const watch;
  run();
}

void keep_pace(double fraction_done) {
  if (!watched_since) return;
  const double seconds = std::chrono::duration<double>(Clock::now() - *watched_since).count();
  if (seconds > least_telling_seconds && fraction_done > 0) skip_if_it_would_take(seconds / fraction_done);
}

}  // namespace ladder
