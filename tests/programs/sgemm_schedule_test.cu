// The schedules for cards of any size. A run tries only the one that it is on.
#include <ladder/bands.hpp>
#include <projects/sgemm/stream_k.cuh>
#include <random>
#include <set>
#include <support/catch.hpp>
#include <support/device_array.hpp>

namespace {

using ladder::Bands, ladder::Corner;

constexpr unsigned high = 128, wide = 256;

__global__ void list_corners(Bands bands, size_t* places) {
  const Corner corner = bands.corner_of(blockIdx.x);
  places[blockIdx.x] = corner.top / high * bands.tiles.across + corner.left / wide;
}

std::vector<size_t> order_of(unsigned down, unsigned across, unsigned height) {
  const Bands bands{{size_t{down} * high, size_t{across} * wide, high, wide}, height};
  const DeviceArray<size_t> places(bands.tiles.count);
  list_corners<<<bands.tiles.count, 1>>>(bands, places.data());
  return places.read();
}

}  // namespace

TEST_CASE("bands go down and then across, and take each tile once") {
  CHECK(order_of(3, 2, 2) == std::vector<size_t>{0, 2, 1, 3, 4, 5});
  std::mt19937 random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const unsigned down = 1 + random() % 40, across = 1 + random() % 9, height = 1 + random() % 17;
    CAPTURE(down, across, height);
    const std::vector<size_t> order = order_of(down, across, height);
    const std::set<size_t> tiles(order.begin(), order.end());
    CHECK((tiles.size() == order.size() && *tiles.rbegin() == order.size() - 1));
  }
}

TEST_CASE("an H100's last wave at 4096 is shared by all its blocks") {
  const StreamKSchedule schedule(1024, 512, 264);
  CHECK((schedule.whole_tiles == 792 && schedule.split_tiles == 232 && schedule.stream_k_blocks == 264 &&
         schedule.k_tiles_each == 450));
  CHECK(StreamKSchedule(528, 256, 264).split_tiles == 0);
}

TEST_CASE("a schedule covers every k-tile, leaves no block idle, and has room for its partial sums") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const unsigned tiles = 1 + random() % 1000, k_tiles = 1 + random() % 300, wave = 1 + random() % 400;
    CAPTURE(tiles, k_tiles, wave);
    const StreamKSchedule schedule(tiles, k_tiles, wave);
    const size_t scheduled = schedule.stream_k_blocks * schedule.k_tiles_each,
                 wanted = schedule.split_tiles * schedule.k_tiles;
    REQUIRE(schedule.whole_tiles + schedule.split_tiles == tiles);
    REQUIRE((scheduled >= wanted && scheduled < wanted + schedule.k_tiles_each));
    REQUIRE((schedule.stream_k_blocks <= wave && schedule.split_tiles < wave));
  }
}
