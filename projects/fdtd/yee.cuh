// Yee's scheme for one cell, which all the rungs share. Hx lies half a cell below Ez, and Hy half a cell to
// its right, so each difference is centred on the field that it changes.
#pragma once

#include "problem.hpp"

__device__ inline float next_hx(Material m, float dt, float hx, float ez, float ez_below) {
  return m.keep * (hx - dt * (ez_below - ez));
}

__device__ inline float next_hy(Material m, float dt, float hy, float ez, float ez_right) {
  return m.keep * (hy + dt * (ez_right - ez));
}

// The H fields are the new ones.
__device__ inline float next_ez(Material m, float source, float ez, float hx_above, float hx, float hy_left,
                                float hy) {
  return m.keep * (ez + m.gain * ((hy - hy_left) - (hx - hx_above))) + m.drive * source;
}
