// What a shader has to work with. A place has the image's middle at (0, 0) and its top at y = 1, with x to
// the right on the same scale. A colour is a Vector3 of red, green and blue, each from 0 to 1.
#pragma once

#include <cmath>
#include <cstdint>
#include <ladder/vector3.hpp>

using ladder::dot, ladder::length, ladder::unit, ladder::times;  // `times` goes channel by channel
using ladder::Vector3;                                           // it has +, - and multiplication by a number

struct Place {
  float x, y;
};

constexpr float pi = 3.14159265f;

__host__ __device__ inline float clamp(float x, float least, float most) {
  return fminf(fmaxf(x, least), most);
}

// Rises gently from 0 to 1, as x goes from one edge to the other.
__host__ __device__ inline float smoothstep(float from, float to, float x) {
  const float share = clamp((x - from) / (to - from), 0, 1);
  return share * share * (3 - 2 * share);
}

__host__ __device__ inline Vector3 operator*(Vector3 a, float k) { return k * a; }

template <class T>
__host__ __device__ T mix(T from, T to, float share) {
  return from + share * (to - from);
}

// The --input image, or some coloured rings. The photo is as high as the frame, and past an edge the pixel on
// the edge repeats.
struct Photo {
  const uint8_t* bytes;
  int width, height;

  __host__ __device__ Vector3 pixel(int x, int y) const {
    const uint8_t* own = bytes + 3 * (static_cast<size_t>(y) * width + x);
    return 1 / 255.0f * Vector3{1.0f * own[0], 1.0f * own[1], 1.0f * own[2]};
  }

  // Interpolates between the four nearest pixels.
  __host__ __device__ Vector3 at(Place place) const {
    const float x = clamp((width + place.x * height - 1) / 2, 0, width - 1);
    const float y = clamp((height - place.y * height - 1) / 2, 0, height - 1);
    const auto within = [](float whole, int count) {
      return whole < count - 1 ? static_cast<int>(whole) : count - 1;
    };
    const auto across = [&](int row) {
      return mix(pixel(within(x, width), row), pixel(within(x + 1, width), row), x - floorf(x));
    };
    return mix(across(within(y, height)), across(within(y + 1, height)), y - floorf(y));
  }
};
