// Texture objects: how a `tex` instruction turns coordinates into the four channels of a texel.
#pragma once

#include <array>
#include <cstdint>

#include "memory.hpp"

namespace ladder::simulator {

struct Texture {
  enum class Format : uint8_t { signed_integer, unsigned_integer, floating };
  enum class Edge : uint8_t { wrap, clamp, mirror, border };

  const Allocation* allocation = nullptr;
  Address start = 0;
  std::array<size_t, 3> extents{1, 1, 1};  // in texels
  unsigned rank = 1;
  bool is_layered = false;  // Then the third axis counts layers, and is neither scaled nor interpolated.
  size_t pitch = 0;         // from one row to the next, in bytes

  Format format = Format::floating;
  unsigned channels = 1, channel_bytes = 4;

  std::array<Edge, 3> edges{};  // what lies beyond each axis
  std::array<uint32_t, 4> border{};
  bool has_normalized_coordinates = false;
  bool is_read_as_fraction = false;  // Integers are scaled to floats in [0, 1], or in [-1, 1] with a sign.
  bool is_interpolated = false;
};

// Any thread may call these. A handle is never 0, and is never used again after its texture is destroyed.
uint64_t create_texture(const Texture& texture);
bool destroy_texture(uint64_t handle);
void destroy_all_textures();

// Where a read found its texel, or the last of those that it blended. On the border there is none.
struct TexelPlace {
  Address address = 0;
  unsigned bytes = 0;
};

// Each channel is the bits of a float or of a 32-bit integer. Coordinates that the texture lacks are
// ignored. Both throw std::runtime_error if the handle is bad, or if the texture's memory has been freed.
std::array<uint32_t, 4> sample(uint64_t handle, std::array<float, 3> coordinates, TexelPlace& found);
std::array<uint32_t, 4> fetch(uint64_t handle, std::array<int, 3> coordinates, TexelPlace& found);

}  // namespace ladder::simulator
