// What a filter did to one channel: its waveform and its spectrum.
#pragma once

#include <ladder/problem.hpp>

std::vector<ladder::Panel> before_and_after(const std::vector<float>& before, const std::vector<float>& after,
                                            int rate);
