// The flock's rules against steps that were worked out on paper.
#include <projects/boids/rules.cuh>
#include <support/catch.hpp>
#include <support/device_array.hpp>

namespace {

__global__ void step_first(Boid* boids, int count) {
  Neighbours seen;
  for (int other = 0; other < count; ++other)
    seen.consider(wrapped(boids[other].position - boids[0].position), boids[other]);
  boids[0] = after_step(boids[0], seen);
}

Boid first_after_a_step(const std::vector<Boid>& flock) {
  const DeviceArray<Boid> boids(flock);
  step_first<<<1, 1>>>(boids.data(), static_cast<int>(flock.size()));
  return boids.read()[0];
}

bool is_near(Vector3 got, Vector3 expected) { return dot(got - expected, got - expected) < 1e-10f; }

}  // namespace

TEST_CASE("a boid with nobody in sight flies straight on, and through a face") {
  const Boid lone{{99.9f, 0, 0}, {0.8f, 0, -0.5f}}, just_out_of_sight{{99.9f, 5, 0}, {1, 0, 0}};
  for (const Boid& after : {first_after_a_step({lone}), first_after_a_step({lone, just_out_of_sight})}) {
    CHECK(is_near(after.velocity, lone.velocity));
    CHECK(is_near(after.position, {-99.94f, 0, -0.1f}));
  }
}

TEST_CASE("cohesion and alignment take the neighbours' mean, and separation their sum") {
  const Boid still{}, far{{4, 0, 0}, {0, 1, 0}}, close{{0, 0, 2}, {}};
  CHECK(is_near(first_after_a_step({still, far}).velocity, {0.04f, 0.1f, 0}));
  CHECK(is_near(first_after_a_step({still, close}).velocity, {0, 0, 0.02f - 0.2f}));
  CHECK(is_near(first_after_a_step({still, far, close}).velocity, {0.02f, 0.05f, 0.01f - 0.2f}));
  CHECK(is_near(first_after_a_step({still, close, close}).velocity, {0, 0, 0.02f - 0.4f}));
}

TEST_CASE("a boid sees through a face, and keeps to the top speed") {
  CHECK(is_near(first_after_a_step({{{98, 0, 0}, {}}, {{-98, 0, 0}, {}}}).velocity, {0.04f, 0, 0}));
  const Boid fast{{}, {0.6f, 0.8f, 0}};
  CHECK(is_near(first_after_a_step({fast, fast}).velocity, fast.velocity));
}
