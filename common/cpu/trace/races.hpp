// Finds accesses to one byte, at least one of them a write, that nothing orders. Each word of memory has a
// short list of who has touched it in this launch.
#pragma once

#include <deque>
#include <memory>

#include "ordering.hpp"
#include "race_verdicts.hpp"

namespace ladder::trace {

class RaceDetector {
 public:
  RaceDetector(const Ordering& ordering, RaceVerdicts& verdicts) : ordering_(ordering), verdicts_(verdicts) {}
  ~RaceDetector();
  RaceDetector(const RaceDetector&) = delete;
  RaceDetector& operator=(const RaceDetector&) = delete;

  // `changes_value` is false for a read, and for a write of what was there already.
  void touch(const Touch& touch, bool changes_value);

  // By then its lists take some 200 MB, and 300 MB.
  bool is_full() const { return entries_.size() > 8'000'000; }
  bool is_overfull() const { return entries_.size() > 12'000'000; }

 private:
  // Stands for all the lanes of a warp that did the same thing between two synchronizations.
  struct Entry {
    Moment moment;
    Site site;
    uint32_t next;
    uint8_t bytes;  // a bit for each of the word's four
    Use use;
  };

  void touch_word(const Touch& touch, size_t word, uint8_t bytes, bool changes_value);
  void check_pair(const Entry& earlier, const Touch& touch, bool changes_value);
  uint32_t& head_of(Region& region, size_t word);
  void link(uint32_t& head, Entry entry);
  void unlink(uint32_t& link);

  const Ordering& ordering_;
  RaceVerdicts& verdicts_;
  std::deque<Entry> entries_{1};  // 0 ends a list; a deque grows without a second copy
  uint32_t first_spare_ = 0;
  std::vector<Region*> shadowed_;
};

}  // namespace ladder::trace
