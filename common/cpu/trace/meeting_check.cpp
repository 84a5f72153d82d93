#include "meeting_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace ladder::trace {
namespace {

constexpr const char* mask_cure =
    "Every lane that the mask names must make the call. Keep the whole warp, and give idle lanes a value "
    "that changes nothing; or take the mask from __ballot_sync before the branch.";

}  // namespace

void MeetingCheck::begin_block(unsigned threads) {
  count_ = threads;
  std::fill_n(threads_.begin(), threads, Thread{});
}

void MeetingCheck::wait_at_barrier(unsigned thread, const CallPath& path) {
  threads_[thread].barrier = path;
  threads_[thread].is_waiting = true;
}

void MeetingCheck::end_thread(unsigned thread, Site last_site) {
  threads_[thread].has_ended = true;
  threads_[thread].ended_at = last_site;
}

void MeetingCheck::open_barrier() {
  unsigned first = 0;
  while (!threads_[first].is_waiting) ++first;
  for (unsigned thread = 0; thread < count_; ++thread) {
    Thread& other = threads_[thread];
    if (!other.is_waiting || other.barrier.hash != threads_[first].barrier.hash)
      report_absence(first, thread);
    other.is_waiting = false;
  }
}

void MeetingCheck::report_absence(unsigned waiting, unsigned absent) {
  const CallPath& barrier = threads_[waiting].barrier;
  const Thread& other = threads_[absent];
  const Weight weight = other.has_ended && other.left_before(barrier) ? Weight::note : Weight::finding;
  const Site elsewhere = other.has_ended ? other.last_seen() : other.barrier.site;
  if (findings_.has(FindingKind::barrier, barrier.site, elsewhere, weight)) return;

  const char* deed = weight == Weight::note      ? "has returned"
                     : other.has_ended           ? "goes round it, and ends"
                     : elsewhere == barrier.site ? "comes to it from another call"
                                                 : "waits at another";
  findings_.add(
      {FindingKind::barrier,
       weight == Weight::note ? "A barrier after an early return" : "A divergent barrier",
       {{barrier.site, name_thread(waiting) + " waits at this barrier"},
        {elsewhere, name_thread(absent) + ' ' + deed}},
       weight == Weight::note
           ? "Today's cards do not wait for threads that have returned. But those threads fill no slot of "
             "shared memory either, so it is safer to keep them and guard their accesses."
           : "All of a block's threads must reach the same __syncthreads(). Move it out of the branch, "
             "and give a loop round it the same number of trips for every thread.",
       weight});
}

void MeetingCheck::meet_warp(unsigned warp, unsigned mask, unsigned arrived, Site site) {
  for (unsigned missing = mask & ~arrived; missing != 0; missing &= missing - 1) {
    const unsigned absent = warp * 32 + std::countr_zero(missing);
    if (absent >= count_ || threads_[absent].returned_at != 0) continue;
    const Site elsewhere = threads_[absent].last_seen();
    if (findings_.has(FindingKind::barrier, site, elsewhere)) continue;
    const std::string caller = name_thread(warp * 32 + std::countr_zero(arrived));
    findings_.add({FindingKind::barrier,
                   "A warp operation that some of its lanes skip",
                   {{site, fmt::format("{} calls it with the mask {:#x}", caller, mask)},
                    {elsewhere, name_thread(absent) + " goes round it, and ends"}},
                   mask_cure});
  }
}

void MeetingCheck::read_absent_lane(unsigned thread, unsigned lane, unsigned mask, Site site) {
  const unsigned source = thread / 32 * 32 + lane;
  const auto deed = [&] { return fmt::format("{} reads lane {}", name_thread(thread), lane); };
  if (source < count_ && (mask >> lane & 1)) {
    const Site returned_at = threads_[source].returned_at;
    if (returned_at == 0 || findings_.has(FindingKind::barrier, site, returned_at)) return;  // said already
    findings_.add({FindingKind::barrier,
                   "A shuffle from a lane that has returned",
                   {{site, deed()}, {returned_at, name_thread(source) + " has returned"}},
                   mask_cure});
  } else if (!findings_.has(FindingKind::uninitialized, site, 0, Weight::note)) {
    findings_.add({FindingKind::uninitialized,
                   "A shuffle from a lane that takes no part",
                   {{site, deed()}},
                   "The value is undefined. That is harmless only if no result depends on it.",
                   Weight::note});
  }
}

unsigned MeetingCheck::running_lanes(unsigned warp) const {
  unsigned lanes = 0;
  for (unsigned lane = 0; lane < 32 && warp * 32 + lane < count_; ++lane) {
    const Thread& thread = threads_[warp * 32 + lane];
    lanes |= unsigned{!thread.is_waiting && !thread.has_ended} << lane;
  }
  return lanes;
}

}  // namespace ladder::trace
