// This shader is yours to change. Run `./ladder view shader --shader mine`, edit this file, and save.
// playground.hpp lists what you can use. The time is in seconds.

__device__ Vector3 shade(Place at, float time, [[maybe_unused]] const Photo& photo) {
  return {(at.x + 1) / 2, (at.y + 1) / 2, (1 + cosf(pi / 2 * time)) / 2};
}
