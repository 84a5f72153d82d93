#include <ladder/simulator/settings.hpp>
#include <ladder/simulator/tracing.hpp>

#include "backend.hpp"

namespace ladder {

void prepare_backend() {
  if (is_predicted()) return;
  // The cases are small here. On so few SMs a grid-stride loop still strides, and there are several waves.
  simulator::settings.multiprocessors = 4;
  simulator::settings.limits_time = true;
  simulator::settings.is_strict = !simulator::is_traced();  // The tracer reports a fault, and goes on.
}

Mistake run_inspected(const std::function<void()>& run, Inspection inspection) {
  simulator::settings.runs_last_warp_first = inspection.runs_last_warp_first;
  return simulator::find_race(run, inspection.events_per_kernel);
}

}  // namespace ladder
