// What the cells are made of. Each has a byte, which is its place in a table.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

struct alignas(16) Material {
  float keep;   // the share of its fields that a cell keeps at each step
  float gain;   // how much a curl of H adds to E: dt over the permittivity, and 0 in metal
  float drive;  // how much of the source's wave it adds to E
};

// `border` is followed by ever more absorbing kinds, one for each cell of the border's depth.
enum : uint8_t { vacuum, glass, metal, antenna, lamp, border };
constexpr int border_depth = 40;
constexpr float glass_index = 1.5f;

std::vector<Material> material_table(float dt, float index_of_glass = glass_index);

// Returns each cell's kind, row by row.
std::vector<uint8_t> kinds_in_scene(const std::string& scene, int width, int height, uint64_t seed);
