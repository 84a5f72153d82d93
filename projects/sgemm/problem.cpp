#include "problem.hpp"

#include <cmath>

using namespace ladder;

namespace {

unsigned count_blocks_in_wave() { return blocks_each * device_attribute(cudaDevAttrMultiProcessorCount); }

size_t k_tiles_to_pack(size_t extent, size_t k) {
  return size_t{blocks_for(extent, block_tile)} * blocks_for(k, tile_k) + Packed::spare_k_tiles;
}

template <class Room>
Room* room_for(Buffers& buffers, const char* name, size_t count) {
  return reinterpret_cast<Room*>(buffers.output<float>(name, count * sizeof(Room) / sizeof(float)));
}

}  // namespace

Description Sgemm::describe() {
  Description description = Matmul::describe();
  description.standard = {cube(4096), cube(8192), cube(4093)};
  description.sweep = sweep_of_cubes();
  description.explained = {128, 128, 128};
  description.shapes = {{{256, 256, 256},
                         {512, 512, 512},
                         {1000, 1000, 1000},
                         {1024, 1024, 1024},
                         {2048, 2048, 2048},
                         {2500, 2500, 2500},
                         {16, 4096, 4096},
                         {128, 11008, 4096},
                         {1024, 768, 768},
                         {1024, 3072, 768},
                         {8192, 8192, 128},
                         {256, 256, 32768}},
                        64,
                        8192};

  description.awkward = {
      {{2, 4, 3}, {{"--values", "counting"}}},
      {{64, 64, 64}, {{"--values", "identity"}}},
      {{1, 1, 1}},
      {{35, 79, 19}},
      {{block_tile + 4, block_tile + 8, 36}},      // whole tiles beside cut ones, with aligned rows
      {{block_tile + 1, block_tile + 3, 115}},     // and without
      {{block_tile + 1, 3, 100}},                  // a stream-K block that goes on into the next tile
      {{16 * block_tile + 1, block_tile + 4, 9}},  // a second band
      {on_gpu ? Size{2200, 2100, 300} : Size{9 * block_tile, 12, 100}},  // a whole wave, and then a split one
  };

  description.footprint_of = [of_matrices = description.footprint_of](const Case& c) {
    Footprint footprint = of_matrices(c);
    footprint.device_bytes += 2.0 * count_blocks_in_wave() * sizeof(PartialSums);
    const auto tiles = [&](int which) {
      return std::ceil(static_cast<double>(c.size.extents[which]) / block_tile);
    };
    footprint.device_bytes +=
        (tiles(0) + tiles(1)) * std::ceil(static_cast<double>(c.size.extents[2]) / tile_k) * sizeof(KTile);
    return footprint;
  };
  return description;
}

Sgemm::Sgemm(const Case& chosen)
    : Matmul(limited_on_cpu(chosen, two_to_the(16))),
      blocks_in_wave(count_blocks_in_wave()),
      packed{room_for<KTile>(buffers, "packed a", k_tiles_to_pack(matrices.m, matrices.k)),
             room_for<KTile>(buffers, "packed b", k_tiles_to_pack(matrices.n, matrices.k)),
             blocks_for(matrices.k, tile_k)},
      partials(room_for<PartialSums>(buffers, "partials", size_t{2} * blocks_in_wave)) {}

std::string Sgemm::remarks() const {
  std::string text = Matmul::remarks();
  if (!choice) return text;
  if (choice->height == 0) return text + "  any_shape chose packing, as in stream_k.\n";
  return text + "  any_shape chose tiles of " + Size{choice->height, choice->width}.text() + ", and split " +
         std::to_string(choice->split_tiles) + " of them.\n";
}

std::vector<Baseline> Sgemm::baselines() {
  const auto& [a, b, c, m, n, k] = matrices;
  return {cublas_matmul(a, b, c, m, n, k), cublaslt_matmul(NumberFormat::fp32, a, b, c, m, n, k)};
}
