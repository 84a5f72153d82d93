// The Lorenz system. Each step needs the one before, so a trajectory is serial. A GPU wins by following
// millions of trajectories at once.
#include "on_cpu.hpp"
#include "problem.hpp"

// `from` and `to` may be the same array.
template <class Step>
__global__ void take_one_step(Step step, const Vector3* from, Vector3* to, unsigned count) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) to[index] = step(from[index]);
}

// Nothing waits for a store, so the path costs little more than the chain of arithmetic.
template <class Step>
__global__ void follow_one(Step step, const Vector3* start, Vector3* path, int steps) {
  if (threadIdx.x > 0) return;  // there is nothing that a second thread could do
  Vector3 point = *start;
#pragma unroll 64
  for (int i = 0; i < steps; ++i) path[i] = point = step(point);
}

// An Euler step is nine instructions, and the loop's own counting would add three. Unrolling pays for those
// three only once in 64 steps.
template <class Step>
__global__ void follow_each(Step step, const Vector3* starts, Vector3* ends, unsigned count, int steps) {
  // practice: A thread for each of `count` trajectories. step(point) returns the next point. Go to global
  //   memory only for the start and for the end. The grid and its blocks are one-dimensional, and the last
  //   block may have spare threads.
  // budget in_registers: requests 0.1
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  Vector3 point = starts[index];
#pragma unroll 64
  for (int i = 0; i < steps; ++i) point = step(point);
  ends[index] = point;
  // end practice
}

// Euler's step in units that absorb its constants: X = dt x, Y = k y and W = k (rho - z), with
// k = sigma dt^2. It is the same step, in five instructions.
__global__ void follow_each_rescaled(const Vector3* starts, Vector3* ends, unsigned count, int steps) {
  // practice: Put the start into these units, take the steps, and put the end back. Multiply out Euler's step
  //   on paper first: X needs one multiply-add, and Y and W two each. The grid and its blocks are
  //   one-dimensional, with a thread for each of `count` trajectories. The last block may have spare threads.
  // budget rescaled: requests 0.1
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  constexpr float k = sigma * dt * dt;
  const Vector3 start = starts[index];
  float x = dt * start.x, y = k * start.y, w = k * (rho - start.z);
#pragma unroll 64
  for (int i = 0; i < steps; ++i) {
    const float next_x = fmaf(1 - sigma * dt, x, y);
    const float next_y = fmaf(x, w, (1 - dt) * y);
    w = fmaf(-x, y, fmaf(1 - beta * dt, w, k * rho * beta * dt));
    x = next_x;
    y = next_y;
  }
  ends[index] = {x / dt, y / k, rho - w / k};
  // end practice
}

int main(int argc, char** argv) {
  ladder::Exercise<Lorenz> exercise(argc, argv);
  exercise.rung("launch_per_step", ladder::any_blocks, [](Lorenz& p, unsigned block) {
    const unsigned grid = ladder::blocks_for(p.count, block), threads = std::min(block, p.count);
    const Vector3* from = p.starts;
    for (int i = 0; i < p.steps; ++i) {
      Vector3* to = p.is_single() ? p.points + i : p.points;
      std::visit([&](auto step) { take_one_step<<<grid, threads>>>(step, from, to, p.count); }, p.method);
      from = to;
      ladder::keep_pace(static_cast<double>(i) / p.steps);
    }
  });
  exercise.rung("one_launch", ladder::any_blocks.preferring(1), [](Lorenz& p, unsigned block) {
    if (!p.is_single()) throw ladder::Skip("it is for one trajectory");
    std::visit([&](auto step) { follow_one<<<1, block>>>(step, p.starts, p.points, p.steps); }, p.method);
  });
  exercise.host_rung("cpu", [](Lorenz& p) {
    if (p.is_single()) return follow_one_on_cpu(p.method, *p.host_starts, p.host_points, p.steps);
    follow_each_on_cpu(p.method, p.host_starts, p.host_points, p.count, p.steps);
  });
  exercise.rung("in_registers", ladder::any_blocks, [](Lorenz& p, unsigned block) {
    if (p.is_single()) throw ladder::Skip("it is for an ensemble");
    const unsigned grid = ladder::blocks_for(p.count, block);
    std::visit([&](auto step) { follow_each<<<grid, block>>>(step, p.starts, p.points, p.count, p.steps); },
               p.method);
  });
  exercise.rung("rescaled", ladder::any_blocks, [](Lorenz& p, unsigned block) {
    if (p.is_single()) throw ladder::Skip("it is for an ensemble");
    if (!std::holds_alternative<Euler>(p.method)) throw ladder::Skip("it is for Euler's method");
    follow_each_rescaled<<<ladder::blocks_for(p.count, block), block>>>(p.starts, p.points, p.count, p.steps);
  });
  return exercise.run();
}
