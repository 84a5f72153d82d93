// Holds a block's threads to the rules of barriers and warp operations: all that are expected must come.
#pragma once

#include <array>
#include <runtime/limits.hpp>

#include "findings.hpp"

namespace ladder::trace {

// A place in the source, with the calls that led there.
struct CallPath {
  Site site;       // the innermost that is not a library's
  Site outermost;  // in the kernel itself
  uint64_t hash;
};

class MeetingCheck {
 public:
  explicit MeetingCheck(Findings& findings) : findings_(findings) {}

  void begin_block(unsigned threads);
  void wait_at_barrier(unsigned thread, const CallPath& path);
  void note_return(unsigned thread, Site site) { threads_[thread].returned_at = site; }
  void end_thread(unsigned thread, Site last_site);

  void open_barrier();
  void meet_warp(unsigned warp, unsigned mask, unsigned arrived, Site site);
  void read_absent_lane(unsigned thread, unsigned lane, unsigned mask, Site site);

  bool is_waiting(unsigned thread) const { return threads_[thread].is_waiting; }

  // Those that have neither ended nor reached the barrier.
  unsigned running_lanes(unsigned warp) const;

 private:
  struct Thread {
    CallPath barrier{};  // the last that it reached
    Site returned_at = 0, ended_at = 0;
    bool is_waiting = false, has_ended = false;

    // By a `return` on the way to the meeting, and not by going round it.
    bool left_before(const CallPath& meeting) const {
      return returned_at != 0 && (returned_at < meeting.outermost || barrier.hash == meeting.hash);
    }
    Site last_seen() const { return returned_at != 0 ? returned_at : ended_at; }
  };

  void report_absence(unsigned waiting, unsigned absent);

  Findings& findings_;
  std::array<Thread, cpu::max_threads_per_block> threads_{};
  unsigned count_ = 0;
};

}  // namespace ladder::trace
