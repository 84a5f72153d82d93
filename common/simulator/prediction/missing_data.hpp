// Keeps track of the arrays whose values are not those of a real run, because only a sample of some launch
// ran.
#pragma once

#include "recorder.hpp"
#include "runtime/queue.hpp"

namespace ladder::simulator::prediction {

inline bool overlap(const Arrays& some, const Arrays& others) {
  return std::ranges::any_of(some, [&](const Allocation* array) { return others.contains(array); });
}

inline const Allocation* array_of(const Range& range) { return memory::find(address_of(range.start)); }

inline bool is_on_device(const Range& range) {
  const Allocation* array = array_of(range);
  return array && (array->kind == MemoryKind::device || array->kind == MemoryKind::constant);
}

class MissingData {
 public:
  bool has_reached_host() const { return has_reached_host_; }
  bool steers(const ArraysUsed& launch) const { return overlap(launch.steering, arrays_); }

  void note_launch(const ArraysUsed& launch, bool is_whole) {
    if (is_whole && !overlap(launch.read, arrays_)) return;
    for (const Allocation* array : launch.written) {
      arrays_.insert(array);
      has_reached_host_ |= array->kind != MemoryKind::device;
    }
  }

  // A copy, a fill, or a library's call.
  void note_work(const Work& work) {
    const bool reads_some = std::ranges::any_of(
        work.reads, [&](const Range& range) { return arrays_.contains(array_of(range)); });
    has_reached_host_ |= reads_some && std::ranges::none_of(work.writes, is_on_device);
    for (const Range& range : work.writes) {
      const Allocation* array = array_of(range);
      if (array && reads_some) arrays_.insert(array);
      const bool may_return_some = has_reached_host_ && work.name == "cudaMemcpy";
      if (array && !reads_some && !may_return_some && range.bytes == array->bytes) arrays_.erase(array);
    }
  }

 private:
  Arrays arrays_;
  bool has_reached_host_ = false;
};

}  // namespace ladder::simulator::prediction
