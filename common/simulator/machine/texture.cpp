// The arithmetic follows the appendix "Texture Fetching" of the CUDA C++ Programming Guide.
#include "texture.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <stdexcept>

namespace ladder::simulator {
namespace {

using Channels = std::array<uint32_t, 4>;
using Place = std::array<int64_t, 3>;

struct Table {
  std::shared_mutex mutex;
  std::map<uint64_t, Texture> textures;
  uint64_t latest_handle = 0;
};

// The table is never destroyed, because kernels may still run while the program exits.
Table& table() {
  static Table& only = *new Table;
  return only;
}

Texture texture_of(uint64_t handle) {
  const std::shared_lock lock(table().mutex);
  const auto found = table().textures.find(handle);
  if (found == table().textures.end())
    throw std::runtime_error("the texture object was never created, or it has been destroyed");
  if (found->second.allocation->is_freed) throw std::runtime_error("the texture's memory has been freed");
  return found->second;
}

float widen_half(uint32_t bits) {
  const uint32_t sign = (bits & 0x8000) << 16, magnitude = (bits & 0x7fff) << 13;
  if ((bits & 0x7c00) == 0x7c00) return std::bit_cast<float>(sign | magnitude | 0x7f800000);
  // The factor makes up for the biases of the two exponents, which are 15 and 127.
  return std::bit_cast<float>(sign | magnitude) * 0x1p112F;
}

uint32_t read_channel(const Texture& texture, const std::byte* data) {
  uint32_t bits = 0;
  std::memcpy(&bits, data, texture.channel_bytes);
  if (texture.format == Texture::Format::floating)
    return texture.channel_bytes == 2 ? std::bit_cast<uint32_t>(widen_half(bits)) : bits;

  const unsigned spare_bits = 32 - 8 * texture.channel_bytes;
  const bool is_signed = texture.format == Texture::Format::signed_integer;
  if (is_signed) bits = static_cast<int32_t>(bits << spare_bits) >> spare_bits;
  if (!texture.is_read_as_fraction) return bits;
  const auto largest = static_cast<float>(~0U >> (spare_bits + (is_signed ? 1 : 0)));
  return std::bit_cast<uint32_t>(std::max(static_cast<float>(static_cast<int32_t>(bits)) / largest, -1.0F));
}

// Brings an index inside its axis. There is no such index on the border.
std::optional<int64_t> resolve(int64_t index, int64_t extent, Texture::Edge edge) {
  const int64_t nearest = std::clamp<int64_t>(index, 0, extent - 1);
  if (nearest == index || edge == Texture::Edge::clamp) return nearest;
  if (edge == Texture::Edge::border) return {};
  const int64_t period = edge == Texture::Edge::wrap ? extent : 2 * extent;
  const int64_t phase = (index % period + period) % period;
  return phase < extent ? phase : period - 1 - phase;
}

Channels texel_at(const Texture& texture, Place place, TexelPlace& found) {
  for (unsigned axis = 0; axis < place.size(); ++axis) {
    const bool has_axis = axis < texture.rank || (axis == 2 && texture.is_layered);
    const auto index = resolve(has_axis ? place[axis] : 0, texture.extents[axis], texture.edges[axis]);
    if (!index) return texture.border;
    place[axis] = *index;
  }
  const size_t row = place[2] * texture.extents[1] + place[1];
  found.bytes = texture.channels * texture.channel_bytes;
  found.address = texture.start + row * texture.pitch + place[0] * found.bytes;
  const std::byte* data = texture.allocation->data_at(found.address);
  Channels channels{};
  for (unsigned i = 0; i < texture.channels; ++i)
    channels[i] = read_channel(texture, data + i * texture.channel_bytes);
  return channels;
}

// A coordinate in texels, small enough to become an integer.
double in_texels(const Texture& texture, unsigned axis, float coordinate) {
  if (std::isnan(coordinate)) return 0;
  const double scale = texture.has_normalized_coordinates ? static_cast<double>(texture.extents[axis]) : 1;
  return std::clamp(coordinate * scale, -0x1p50, 0x1p50);
}

Place origin_of_layer(const Texture& texture, float layer) {
  if (!texture.is_layered || !(layer > 0)) return {};
  return {0, 0, static_cast<int64_t>(std::min<double>(layer, texture.extents[2] - 1))};
}

// Blends the 2, 4 or 8 texels around a point. The centre of texel i is at i + 0.5.
Channels interpolate(const Texture& texture, std::array<float, 3> coordinates, TexelPlace& found) {
  // The hardware keeps a weight in fixed point, with eight bits after the point.
  constexpr double weight_steps = 256;
  Place first = origin_of_layer(texture, coordinates[2]);
  std::array<double, 3> fractions{};
  for (unsigned axis = 0; axis < texture.rank; ++axis) {
    const double position = in_texels(texture, axis, coordinates[axis]) - 0.5;
    first[axis] = static_cast<int64_t>(std::floor(position));
    fractions[axis] = std::round((position - std::floor(position)) * weight_steps) / weight_steps;
  }

  std::array<double, 4> sums{};
  for (unsigned corner = 0; corner < 1U << texture.rank; ++corner) {
    Place place = first;
    double weight = 1;
    for (unsigned axis = 0; axis < texture.rank; ++axis) {
      const unsigned is_far = corner >> axis & 1;
      place[axis] += is_far;
      weight *= is_far != 0 ? fractions[axis] : 1 - fractions[axis];
    }
    if (weight == 0) continue;
    const Channels texel = texel_at(texture, place, found);
    for (unsigned i = 0; i < sums.size(); ++i) sums[i] += weight * std::bit_cast<float>(texel[i]);
  }

  Channels blend{};
  for (unsigned i = 0; i < blend.size(); ++i) blend[i] = std::bit_cast<uint32_t>(static_cast<float>(sums[i]));
  return blend;
}

}  // namespace

uint64_t create_texture(const Texture& texture) {
  const std::unique_lock lock(table().mutex);
  return table().textures.emplace(++table().latest_handle, texture).first->first;
}

bool destroy_texture(uint64_t handle) {
  const std::unique_lock lock(table().mutex);
  return table().textures.erase(handle) != 0;
}

void destroy_all_textures() {
  const std::unique_lock lock(table().mutex);
  table().textures.clear();
}

Channels sample(uint64_t handle, std::array<float, 3> coordinates, TexelPlace& found) {
  const Texture texture = texture_of(handle);
  if (texture.is_interpolated) return interpolate(texture, coordinates, found);
  Place place = origin_of_layer(texture, coordinates[2]);
  for (unsigned axis = 0; axis < texture.rank; ++axis)
    place[axis] = static_cast<int64_t>(std::floor(in_texels(texture, axis, coordinates[axis])));
  return texel_at(texture, place, found);
}

Channels fetch(uint64_t handle, std::array<int, 3> coordinates, TexelPlace& found) {
  return texel_at(texture_of(handle), {coordinates[0], coordinates[1], coordinates[2]}, found);
}

}  // namespace ladder::simulator
