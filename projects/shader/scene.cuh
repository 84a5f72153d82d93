// A ball that falls through a ring and melts into it, drawn by ray marching. It repeats every four seconds.

// The scene is one function: how far a point is from the nearest surface. y is up.
__device__ float distance_to_shapes(Vector3 point, float ball_height) {
  const float ball = length(point - Vector3{0, ball_height, 0}) - 0.5f;
  const float ring = length({length({point.x, 0, point.z}) - 0.85f, point.y - 0.9f, 0}) - 0.2f;
  const float overlap = fmaxf(0.5f - fabsf(ball - ring), 0);  // blends the shapes where both are near
  return fminf(ball, ring) - overlap * overlap / 2;
}

struct Shapes {
  float ball_height;

  __device__ float distance(Vector3 point) const { return distance_to_shapes(point, ball_height); }

  // Returns how far the ray goes to a surface, or infinity if it meets none before `limit`. Each step is the
  // distance to the nearest surface, so it cannot pass through anything.
  __device__ float march(Vector3 origin, Vector3 direction, float limit) const {
    float gone = 0;
    for (int step = 0; step < 100 && gone < limit; ++step) {
      const float room = distance(origin + gone * direction);
      if (room < 0.001f) return gone;
      gone += room;
    }
    return INFINITY;
  }

  // The surface's normal is the direction in which the distance grows fastest.
  __device__ Vector3 normal(Vector3 point) const {
    const auto growth = [&](Vector3 step) { return distance(point + step) - distance(point - step); };
    return unit({growth({0.002f, 0, 0}), growth({0, 0.002f, 0}), growth({0, 0, 0.002f})});
  }

  // Returns how much sunlight reaches the point, from 0 to 1. A ray that only just misses a shape gives half
  // shadow.
  __device__ float sunlight(Vector3 point, Vector3 sun) const {
    float light = 1, gone = 0.05f;
    for (int step = 0; step < 40 && gone < 5 && light > 0; ++step) {
      const float room = distance(point + gone * sun);
      light = fminf(light, 8 * room / gone);
      gone += fmaxf(room, 0.02f);
    }
    return fmaxf(light, 0);
  }
};

__device__ Vector3 shade(Place at, float time, const Photo& photo) {
  const Shapes shapes{1.2f + 0.65f * cosf(pi / 2 * time)};
  const Vector3 eye{0, 2.3f, 4}, sun = unit({-0.6f, 0.8f, 0.3f}), sky{0.62f, 0.76f, 0.92f};
  const Vector3 ahead = unit({0, -0.3f, -1}), up{0, -ahead.z, ahead.y};
  const Vector3 direction = unit(2.8f * ahead + Vector3{at.x, 0, 0} + at.y * up);

  const float to_floor = direction.y < 0 ? -eye.y / direction.y : INFINITY;
  const float gone = fminf(shapes.march(eye, direction, fminf(to_floor, 8)), to_floor);
  if (gone == INFINITY) return sky;

  const Vector3 point = eye + gone * direction;
  const bool is_floor = gone == to_floor;
  const Vector3 normal = is_floor ? Vector3{0, 1, 0} : shapes.normal(point);
  const bool is_on_mat = fmaxf(fabsf(point.x), fabsf(point.z)) < 1.8f;
  const Vector3 floor = is_on_mat ? photo.at({point.x / 1.8f, -point.z / 1.8f}) : Vector3{0.8f, 0.8f, 0.76f};
  const Vector3 color = is_floor ? floor : Vector3{1, 0.55f, 0.15f};

  const float lit = shapes.sunlight(point, sun) * fmaxf(dot(normal, sun), 0);
  const float gleam = is_floor ? 0 : lit * powf(fmaxf(dot(normal, unit(sun - direction)), 0), 60);
  const Vector3 seen = (0.35f + 0.1f * normal.y + 0.65f * lit) * color + gleam * Vector3{1, 1, 1};
  return mix(sky, seen, expf(-0.002f * gone * gone));
}
