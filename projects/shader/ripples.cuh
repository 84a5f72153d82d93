// The photo, as if under water into which a stone falls every four seconds.

__device__ Vector3 shade(Place at, float time, const Photo& photo) {
  const float distance = hypotf(at.x, at.y) + 1e-6f;
  const float behind_front = 0.9f * (time - 4 * floorf(time / 4)) - distance;
  const float swell = sinf(pi * clamp(behind_front / 1.2f, 0, 1));
  const float slope = swell * swell * cosf(28 * behind_front) / (1 + distance);

  const float stretch = 1 + 0.03f * slope / distance;  // a sloping surface bends the light, and gathers it
  return (1 + 0.25f * slope) * photo.at({stretch * at.x, stretch * at.y});
}
