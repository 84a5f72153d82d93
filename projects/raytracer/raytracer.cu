// A path tracer: code that branches and recurses, on a machine that wants 32 threads to do the same.
// A thread has a pixel, whose colour is the mean of many paths.
#include <ladder/cell.hpp>
#include <ladder/warp.hpp>

#include "beam.cuh"
#include "problem.hpp"
#include "search.cuh"

using ladder::Cell;
using ladder::Tiles;

// The light along a ray is the light along the bounced ray, times the surface's colour.
__device__ Vector3 light_along(const World& world, Ray ray, Dice& dice, int bounces_left) {
  if (bounces_left == 0) return {};
  const Hit hit = EverySphere::nearest(world, ray);
  if (hit.sphere == no_sphere) return sky(world, ray);
  const Vector3 color = bounce(world, hit, ray, dice);
  return times(color, light_along(world, ray, dice, bounces_left - 1));
}

// __noinline__ works round nvcc 13.0: with this loop and the recursion in a kernel, a GPU gets wrong pixels.
__device__ __noinline__ Vector3 color_of(const World& world, const Lens& lens, int pixel) {
  Vector3 sum;
  for (int sample = 0; sample < lens.samples; ++sample) {
    Dice dice(lens.seed, pixel, sample);
    sum += light_along(world, first_ray(lens, pixel, dice), dice, most_bounces);
  }
  return 1.0f / lens.samples * sum;
}

__global__ void trace_recursively(World world, Lens lens, Vector3* pixels, Tiles tiles) {
  const Cell cell(tiles, lens.width, lens.height);
  if (!cell.exists()) return;
  const int pixel = cell.at(0, 0);
  pixels[pixel] = color_of(world, lens, pixel);
}

// A path multiplies the surfaces' colours as it goes, instead of when a recursion returns. So it needs no
// stack.
struct Path {
  __device__ Path(const Lens& lens, int pixel, int sample)
      : dice(lens.seed, pixel, sample), ray(first_ray(lens, pixel, dice)) {}

  // Goes as far as the next surface. Returns false once the path has ended, and its light is in `sum`.
  template <class Search>
  __device__ bool advance(const World& world, Vector3& sum) {
    const Hit hit = Search::nearest(world, ray);
    return !escapes(world, hit, sum) && turns_at(world, hit);
  }

  // If the ray has hit nothing, the path ends, and adds the sky's light to `sum`.
  __device__ bool escapes(const World& world, Hit hit, Vector3& sum) const {
    if (hit.sphere == no_sphere) sum += times(tint, sky(world, ray));
    return hit.sphere == no_sphere;
  }

  // Returns false if this was the last bounce that a path may have.
  __device__ bool turns_at(const World& world, Hit hit) {
    tint = times(tint, bounce(world, hit, ray, dice));
    return ++bounces < most_bounces;
  }

  Dice dice;
  Ray ray;
  Vector3 tint{1, 1, 1};
  int bounces = 0;
};

template <class Search>
__global__ void trace_in_a_loop(World world, Lens lens, Vector3* pixels, Tiles tiles) {
  const Cell cell(tiles, lens.width, lens.height);
  if (!cell.exists()) return;
  const int pixel = cell.at(0, 0);
  Vector3 sum;
  for (int sample = 0; sample < lens.samples; ++sample) {
    Path path(lens, pixel, sample);
    while (path.advance<Search>(world, sum)) continue;  // the warp waits here for its longest path
  }
  pixels[pixel] = 1.0f / lens.samples * sum;
}

// The loops over samples and bounces are merged, so a lane whose path has ended begins its next path at once.
__global__ void trace_with_full_warps(World world, Lens lens, Vector3* pixels, Tiles tiles) {
  const Cell cell(tiles, lens.width, lens.height);
  const int pixel = cell.at(0, 0);
  // practice: Do what trace_in_a_loop<ThroughTree> does, in a single loop that advances a path once each time
  //   round. Let __any_sync decide when it ends, which keeps the lanes together; so no thread may return
  //   early. Each thread has one pixel, and a two-dimensional block covers one of `tiles`. A tile that
  //   overhangs the image has spare threads, for which cell.exists() is false.
  // budget full_warps: requests 460
  const int samples = cell.exists() ? lens.samples : 0;
  Vector3 sum;
  Path path(lens, pixel, 0);
  for (int sample = 0; __any_sync(ladder::all_lanes, sample < samples);) {
    if (sample < samples && !path.advance<ThroughTree>(world, sum)) path = Path(lens, pixel, ++sample);
  }
  if (samples > 0) pixels[pixel] = 1.0f / samples * sum;
  // end practice
}

// As trace_with_full_warps, but a new path finds its first hit in the beam's short list. It bounces there in
// the same turn, so the tree is searched only for rays that have bounced, and a path takes one turn fewer.
__global__ void trace_with_beams(World world, Lens lens, Vector3* pixels, Tiles tiles) {
  const Cell cell(tiles, lens.width, lens.height);
  const int pixel = cell.at(0, 0), samples = cell.exists() ? lens.samples : 0;
  const SpheresInBeam in_beam(world, Beam(lens, tiles.left(), cell.y / patch_height * patch_height));
  Vector3 sum;
  Path path(lens, pixel, 0);
  Hit hit;
  bool has_ended = true;
  for (int begun = 0; __any_sync(ladder::all_lanes, !has_ended || begun < samples);) {
    if (has_ended && begun < samples) {
      path = Path(lens, pixel, begun++);
      hit = in_beam.nearest(world, path.ray);
      has_ended = path.escapes(world, hit, sum);
    }
    __syncwarp();  // The new paths and the old must bounce together, or the warp would run this twice.
    if (!has_ended) has_ended = !path.turns_at(world, hit);
    __syncwarp();
    if (has_ended) continue;
    hit = ThroughTree::nearest(world, path.ray);
    has_ended = path.escapes(world, hit, sum);
  }
  if (samples > 0) pixels[pixel] = 1.0f / samples * sum;
}

using Kernel = void(World, Lens, Vector3*, Tiles);

// A warp has a patch of 8 x 4 pixels, whose rays are more alike than those of 32 in a row.
auto launcher_of(Kernel* trace) {
  return [trace](Render& render, unsigned block) {
    const dim3 threads(patch_width, block / patch_width);
    const Tiles tiles(render.lens.height, render.lens.width, threads.y, threads.x);
    trace<<<tiles.count, threads>>>(render.world, render.lens, render.pixels, tiles);
  };
}

// A thread's stack is 1 KiB unless the host asks for more. The GPU reserves a stack for every thread that it
// can hold.
void make_room_to_recurse() {
  constexpr size_t frame_bytes = 256, needed = (most_bounces + 4) * frame_bytes;
  size_t bytes = 0;
  ladder::check(cudaDeviceGetLimit(&bytes, cudaLimitStackSize));
  if (bytes >= needed || cudaDeviceSetLimit(cudaLimitStackSize, needed) == cudaSuccess) return;
  cudaGetLastError();
  throw ladder::Skip("its stacks do not fit in memory");
}

int main(int argc, char** argv) {
  constexpr ladder::Blocks blocks =
      ladder::whole_warp_blocks.up_to(32 * SpheresInBeam::most_warps).preferring(128);
  ladder::Exercise<Render> exercise(argc, argv);
  exercise.rung("recursive", blocks, [](Render& render, unsigned block) {
    make_room_to_recurse();
    launcher_of(trace_recursively)(render, block);
  });
  exercise.rung("iterative", blocks, launcher_of(trace_in_a_loop<EverySphere>));
  exercise.rung("bvh", blocks, launcher_of(trace_in_a_loop<ThroughTree>));
  exercise.rung("full_warps", blocks, launcher_of(trace_with_full_warps));
  exercise.rung("beams", blocks, launcher_of(trace_with_beams));
  return exercise.run();
}
