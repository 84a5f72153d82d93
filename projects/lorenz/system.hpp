// Lorenz's equations and two ways to step them, for host and kernel code alike.
#pragma once

#include <ladder/vector3.hpp>
#include <variant>

using ladder::Vector3;

constexpr float sigma = 10, rho = 28, beta = 8.0f / 3, dt = 0.01f;

__host__ __device__ __forceinline__ Vector3 slope(Vector3 p) {
  return {sigma * (p.y - p.x), p.x * (rho - p.z) - p.y, p.x * p.y - beta * p.z};
}

// Follows the slope at the start for the whole step.
struct Euler {
  __host__ __device__ __forceinline__ Vector3 operator()(Vector3 p) const { return p + dt * slope(p); }
};

// Runge and Kutta's weighted mean of four slopes: at the start, twice half-way, and at the end.
struct Rk4 {
  __host__ __device__ __forceinline__ Vector3 operator()(Vector3 p) const {
    const Vector3 k1 = slope(p), k2 = slope(p + dt / 2 * k1), k3 = slope(p + dt / 2 * k2),
                  k4 = slope(p + dt * k3);
    return p + dt / 6 * (k1 + k4 + 2 * (k2 + k3));
  }
};

// std::visit turns --method into a type, so that each kernel is compiled for both and has no branch for it.
using Method = std::variant<Euler, Rk4>;
