// Traces the reference image for a large render, since the host could not trace all its pixels.
#include "reference.hpp"
#include "search.cuh"

namespace {

__global__ void trace_pixels(World world, Lens lens, int first, int end, Vector3* pixels) {
  const int pixel = first + static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (pixel >= end) return;
  Vector3 sum;
  for (int sample = 0; sample < lens.samples; ++sample) {
    Dice dice(lens.seed, pixel, sample);
    Ray ray = first_ray(lens, pixel, dice);
    Vector3 tint{1, 1, 1};
    for (int bounces = 0; bounces < most_bounces; ++bounces) {
      const Hit hit = ThroughTree::nearest(world, ray);
      if (hit.sphere == no_sphere) {
        sum += times(tint, sky(world, ray));
        break;
      }
      tint = times(tint, bounce(world, hit, ray, dice));
    }
  }
  pixels[pixel] = 1.0f / lens.samples * sum;
}

}  // namespace

// Uses several launches, so that none runs long enough for a display's watchdog to stop it.
void trace_plainly(const World& world, const Lens& lens, Vector3* pixels) {
  constexpr int block = 128, paths_per_launch = 1 << 24;
  const int count = lens.width * lens.height, each = paths_per_launch / lens.samples;
  for (int first = 0; first < count; first += each) {
    const int end = min(first + each, count);
    trace_pixels<<<(end - first + block - 1) / block, block>>>(world, lens, first, end, pixels);
  }
}
