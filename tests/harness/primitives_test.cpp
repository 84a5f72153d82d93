// The sort and the scan that projects borrow.
#include <algorithm>
#include <ladder/primitives.hpp>
#include <random>
#include <support/catch.hpp>
#include <support/device_array.hpp>

TEST_CASE("the sort is stable and the scan exclusive, at any count") {
  const ladder::Primitives primitives(20000);
  std::mt19937 random(1);
  for (const int count : {1, 2, 33, 1031, 20000}) {
    const unsigned largest = 1u << random() % 18;  // which takes one more bit than the keys below it
    const auto keys = tabulate<unsigned>(count, [&](int i) { return i == 0 ? largest : random() % largest; });
    auto order = tabulate<unsigned>(count, [](int i) { return i; });
    const DeviceArray<unsigned> in(keys), indices(order), sorted_keys(count), sorted_indices(count),
        sums(count);

    primitives.sort_by_key(in.data(), indices.data(), sorted_keys.data(), sorted_indices.data(), count,
                           largest);
    std::stable_sort(order.begin(), order.end(), [&](unsigned a, unsigned b) { return keys[a] < keys[b]; });
    CHECK(sorted_indices.read() == order);
    CHECK(sorted_keys.read() == tabulate<unsigned>(count, [&](int i) { return keys[order[i]]; }));

    primitives.exclusive_scan(indices.data(), sums.data(), count);
    CHECK(sums.read() == tabulate<unsigned>(count, [](int i) { return i * (i - 1) / 2; }));
  }
}
