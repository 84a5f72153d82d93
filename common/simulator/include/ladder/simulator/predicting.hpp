// How a program that is linked with the timing model can steer it.
#pragma once

#include "tracing.hpp"

namespace ladder::simulator {

// Whether `./ladder predict` is running the program. If so, its launches are predicted from its start, until
// it calls `pause_tracing`. Most of their blocks may never run.
bool is_predicting();

// Predicts the launches of one call together. It may make the call twice, and the call must not throw. The
// labels, and those that the call returns, go into the report as they are.
void predict_section(const Labels& labels, const std::function<Labels()>& launch_and_wait);

}  // namespace ladder::simulator
