// A cache that drops the least recently used entry of a set.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

namespace ladder::simulator::prediction {

// A GPU scatters its addresses too, so that no stride keeps to a few sets.
constexpr uint32_t scatter(uint64_t number) {
  number *= 0x9e3779b97f4a7c15;
  return (number ^ number >> 29) * 0xbf58476d1ce4e5b9 >> 32;
}

template <class Entry>
class Cache {
 public:
  explicit Cache(size_t entries) : sets_(std::max<size_t>(entries / ways, 1)) {}

  // Gives the entry, which is a new one after a miss. `evict` gets the entry that it replaces.
  template <class Evict>
  Entry& at(uint64_t number, Evict evict) {
    Set& set = sets_[uint64_t{scatter(number)} * sets_.size() >> 32];
    const auto tag = static_cast<uint32_t>(number ^ number >> 32) | 1u << 31;
    size_t way = std::ranges::find(set.tags, tag) - set.tags.begin();
    if (way == ways) {
      way = std::ranges::min_element(set.last_uses) - set.last_uses.begin();
      evict(std::exchange(set.entries[way], {}));
      set.tags[way] = tag;
    }
    set.last_uses[way] = ++uses_;
    return set.entries[way];
  }

  template <class Evict>
  void evict_all(Evict evict) {
    for (Set& set : sets_) std::ranges::for_each(set.entries, evict);
  }

 private:
  static constexpr size_t ways = 8;

  struct Set {
    std::array<uint32_t, ways> tags, last_uses;
    std::array<Entry, ways> entries;
  };

  std::vector<Set> sets_;
  uint32_t uses_ = 0;
};

}  // namespace ladder::simulator::prediction
