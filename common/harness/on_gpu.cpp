#include "backend.hpp"

namespace ladder {

void prepare_backend() {}

Mistake run_inspected(const std::function<void()>& run, Inspection) {
  run();
  return std::nullopt;
}

bool run_if_traced(const Lesson&, const Options&) { return false; }
bool run_if_predicted(const Lesson&, const Options&) { return false; }
bool is_predicted() { return false; }

}  // namespace ladder
