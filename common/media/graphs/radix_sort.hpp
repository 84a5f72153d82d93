// A stable sort by 64-bit keys, in linear time and on all cores. It takes the highest bits first, so that
// after one pass over memory each bucket is sorted within the cache.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <ladder/parallel.hpp>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace ladder {
namespace radix {

struct KeyRange {
  uint64_t least = UINT64_MAX, greatest = 0;

  void include(uint64_t key) {
    least = std::min(least, key);
    greatest = std::max(greatest, key);
  }
};

// Equal parts of a range of keys: at most `most` of them.
struct Buckets {
  Buckets(KeyRange keys, size_t most)
      : least(keys.least),
        shift(std::bit_width((keys.greatest - keys.least) / most)),
        count(of(keys.greatest) + 1) {}
  size_t of(uint64_t key) const { return (key - least) >> shift; }

  uint64_t least;
  size_t shift, count;
};

template <class Item, class Key>
void insertion_sort(std::span<Item> items, const Key& key) {
  for (size_t i = 1; i < items.size(); ++i) {
    const Item item = items[i];
    size_t place = i;
    for (; place > 0 && key(item) < key(items[place - 1]); --place) items[place] = items[place - 1];
    items[place] = item;
  }
}

// Each level narrows the keys by four bits or more, so no input makes the recursion deep.
template <class Item, class Key>
void sort_bucket(std::span<Item> items, std::vector<Item>& scratch, const Key& key) {
  if (items.size() <= 32) return insertion_sort(items, key);
  KeyRange keys;
  for (const Item& item : items) keys.include(key(item));
  if (keys.least == keys.greatest) return;
  const Buckets buckets(keys, std::min<size_t>(2 * items.size(), 1 << 15));
  std::vector<unsigned> next(buckets.count);
  for (const Item& item : items) ++next[buckets.of(key(item))];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0u);
  scratch.assign(items.begin(), items.end());
  for (const Item& item : scratch) items[next[buckets.of(key(item))]++] = item;
  for (size_t begin = 0; const size_t end : next) {
    if (end - begin > 1) sort_bucket(items.subspan(begin, end - begin), scratch, key);
    begin = end;
  }
}

// Calls work(i) for each of `count` tasks, shared among the cores as if they made up `size` items.
template <class Work>
void for_each_task(size_t count, size_t size, const Work& work) {
  if (size == 0) return;
  in_parallel(size, [&](size_t begin, size_t end) {
    for (size_t i = count * begin / size; i < count * end / size; ++i) work(i);
  });
}

}  // namespace radix

// Fills `sorted`. The items come in `parts`: for_each(part, visit) calls visit(item) for those of one.
template <class Item, class ForEach, class Key>
void radix_sort(size_t parts, const ForEach& for_each, const Key& key, std::span<Item> sorted) {
  if (sorted.empty()) return;
  std::vector<radix::KeyRange> ranges(parts);
  radix::for_each_task(parts, sorted.size(), [&](size_t part) {
    radix::KeyRange range;
    for_each(part, [&](const Item& item) { range.include(key(item)); });
    ranges[part] = range;
  });
  const radix::Buckets buckets({std::ranges::min(ranges, {}, &radix::KeyRange::least).least,
                                std::ranges::max(ranges, {}, &radix::KeyRange::greatest).greatest},
                               2048);

  // Each part has its own places in each bucket, so no core needs a lock.
  std::vector next(parts, std::vector<unsigned>(buckets.count));
  radix::for_each_task(parts, sorted.size(), [&](size_t part) {
    for_each(part, [&](const Item& item) { ++next[part][buckets.of(key(item))]; });
  });
  for (unsigned bucket = 0, place = 0; bucket < buckets.count; ++bucket) {
    for (auto& places : next) place += std::exchange(places[bucket], place);
  }
  radix::for_each_task(parts, sorted.size(), [&](size_t part) {
    for_each(part, [&](const Item& item) { sorted[next[part][buckets.of(key(item))]++] = item; });
  });

  in_parallel(sorted.size(), [&](size_t first, size_t last) {
    std::vector<Item> scratch;
    for (size_t begin = 0; const size_t end : next.back()) {
      if (begin >= first && begin < last)
        radix::sort_bucket(sorted.subspan(begin, end - begin), scratch, key);
      begin = end;
    }
  });
}

}  // namespace ladder
