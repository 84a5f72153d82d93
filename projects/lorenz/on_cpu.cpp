#include "on_cpu.hpp"

#include <algorithm>
#include <ladder/arrays.hpp>

// Plain x86-64 has no multiply-add and only narrow vectors. This compiles a function for newer processors
// too, with what is inlined into it, and the program picks one as it starts.
#ifdef __x86_64__
#define FOR_EACH_PROCESSOR [[gnu::target_clones("avx512f", "fma", "default")]]
#else
#define FOR_EACH_PROCESSOR
#endif

namespace {

// The CPU's counterpart of a few warps: a lane of a vector for each trajectory, and several vectors, so that
// no instruction waits for the one before it.
struct Batch {
  static constexpr size_t lanes = 128;
  alignas(64) float x[lanes], y[lanes], z[lanes];
};

template <class Step>
__forceinline__ void advance(Step step, Batch& batch, int steps) {
  for (int i = 0; i < steps; ++i) {
#pragma GCC unroll 8
    for (size_t lane = 0; lane < Batch::lanes; ++lane) {
      const Vector3 next = step({batch.x[lane], batch.y[lane], batch.z[lane]});
      batch.x[lane] = next.x;
      batch.y[lane] = next.y;
      batch.z[lane] = next.z;
    }
  }
}

template <class Step>
__forceinline__ void trace(Step step, Vector3 point, Vector3* path, int steps) {
  for (int i = 0; i < steps; ++i) path[i] = point = step(point);
}

FOR_EACH_PROCESSOR void advance_by(bool is_euler, Batch& batch, int steps) {
  if (is_euler) return advance(Euler(), batch, steps);
  advance(Rk4(), batch, steps);
}

FOR_EACH_PROCESSOR void trace_by(bool is_euler, Vector3 start, Vector3* path, int steps) {
  if (is_euler) return trace(Euler(), start, path, steps);
  trace(Rk4(), start, path, steps);
}

}  // namespace

void follow_one_on_cpu(Method method, Vector3 start, Vector3* path, int steps) {
  trace_by(std::holds_alternative<Euler>(method), start, path, steps);
}

void follow_each_on_cpu(Method method, const Vector3* starts, Vector3* ends, size_t count, int steps) {
  const auto follow_range = [=](size_t begin, size_t end) {
    for (size_t first = begin; first < end; first += Batch::lanes) {
      const size_t used = std::min(Batch::lanes, end - first);
      Batch batch{};
      for (size_t lane = 0; lane < used; ++lane) {
        batch.x[lane] = starts[first + lane].x;
        batch.y[lane] = starts[first + lane].y;
        batch.z[lane] = starts[first + lane].z;
      }
      advance_by(std::holds_alternative<Euler>(method), batch, steps);
      for (size_t lane = 0; lane < used; ++lane)
        ends[first + lane] = {batch.x[lane], batch.y[lane], batch.z[lane]};
    }
  };
  ladder::in_parallel(count, follow_range, steps);
}
