#include "participation_check.hpp"

#include <fmt/format.h>

namespace ladder::simulator::analysis {
namespace {

constexpr const char* mask_cure =
    "Every lane that the mask names must make the call. Keep the whole warp active, and give idle lanes a "
    "value that does not change the result. Or take the mask from __ballot_sync before the branch.";

// Every block of a launch repeats its faults, and the first serves for all.
bool is_known(const std::vector<Finding>& findings, Site first, Site second, Weight weight = Weight::fault) {
  return std::ranges::any_of(findings, [&](const Finding& finding) {
    return finding.weight == weight && finding.places.front().site == first &&
           finding.places.back().site == second;
  });
}

}  // namespace

void ParticipationCheck::note_branch(const Warp& warp) {
  if (warp.statement().location.line == 0) return;
  auto& branches = warps_[warp.index()].branches;
  for (auto& [statement, lanes] : branches)
    if (statement == &warp.statement()) lanes &= ~warp.active();
  std::erase_if(branches, [](const auto& each) { return each.second == 0; });
  branches.emplace_back(&warp.statement(), warp.active());
}

void ParticipationCheck::note_return(const Warp& warp) {
  if (warp.call_depth() != 0) return;
  for_each_lane(warp.active(),
                [&](unsigned lane) { warps_[warp.index()].returned_at[lane] = &warp.statement(); });
}

void ParticipationCheck::note_arrival(const Warp& warp, LaneMask lanes, bool is_barrier) {
  std::vector<const ptx::Statement*> statements;
  for (size_t depth = 0; depth <= warp.call_depth(); ++depth) statements.push_back(&warp.statement(depth));
  const CallPath& path = paths_.try_emplace(statements, statements, site_of(warp)).first->second;
  WarpHistory& history = warps_[warp.index()];
  for_each_lane(lanes,
                [&](unsigned lane) { (is_barrier ? history.barrier : history.collective)[lane] = &path; });
}

// A thread runs no branch between the one that takes it round a place and that place. So the one to blame is
// its last that stands before the place, or before a call on the way there.
Site ParticipationCheck::where_it_parted(unsigned thread, const CallPath& missed) const {
  const Warp& warp = block_.warps()[thread / warp_size];
  const WarpHistory& history = warps_[warp.index()];
  if (const ptx::Statement* returned_at = history.returned_at[thread % warp_size];
      returned_at && returned_at->location.line <= missed.statements[0]->location.line)
    return site_of(warp, *returned_at);
  const ptx::File& file = *block_.launch().kernel->program->file;
  for (auto branch = history.branches.rbegin(); branch != history.branches.rend(); ++branch) {
    const auto stands_after = [&](const ptx::Statement* step) {
      return file.function_of(*step) == file.function_of(*branch->first) && step >= branch->first;
    };
    if ((branch->second & lane_bit(thread % warp_size)) != 0 &&
        std::ranges::any_of(missed.statements, stands_after))
      return site_of(warp, *branch->first);
  }
  return missed.site;
}

void ParticipationCheck::check_barrier(const Block::Barrier& barrier) {
  const auto first_warp = std::ranges::find_if(barrier.waiting, [](LaneMask lanes) { return lanes != 0; });
  if (first_warp == barrier.waiting.end()) return;
  const unsigned first = (first_warp - barrier.waiting.begin()) * warp_size + first_lane(*first_warp);
  const CallPath* const expected = warps_[first / warp_size].barrier[first % warp_size];
  // PTX's barrier.sync, unlike __syncthreads(), may be reached at different places.
  const bool must_agree =
      expected->statements.back()->opcode == "bar" || expected->statements.back()->has_any({"aligned"});
  bool has_reported = false;
  for (unsigned thread = 0; thread < block_.launch().block.count(); ++thread) {
    const unsigned warp = thread / warp_size, lane = thread % warp_size;
    const bool has_ended = (block_.warps()[warp].live() & lane_bit(lane)) == 0;
    const bool is_absent = has_ended || (must_agree && warps_[warp].barrier[lane] != expected);
    // Neighbours are mostly absent for the same reason.
    if (is_absent && !(has_reported && lane != 0)) report_absence(first, thread, has_ended);
    has_reported = is_absent;
  }
}

void ParticipationCheck::report_absence(unsigned waiting, unsigned absent, bool has_ended) {
  const CallPath& barrier = *warps_[waiting / warp_size].barrier[waiting % warp_size];
  const WarpHistory& history = warps_[absent / warp_size];
  const CallPath* const other_barrier = history.barrier[absent % warp_size];
  const ptx::Statement* const returned_at = history.returned_at[absent % warp_size];
  // It has left by a `return` on the way to the barrier, and has not gone round it.
  const bool has_returned =
      has_ended && returned_at && (returned_at < barrier.statements[0] || other_barrier == &barrier);
  const Weight weight = has_returned ? Weight::note : Weight::fault;
  const Site elsewhere = has_returned ? site_of(block_.warps()[0], *returned_at)
                         : has_ended  ? where_it_parted(absent, barrier)
                                      : other_barrier->site;
  if (is_known(findings_, barrier.site, elsewhere, weight)) return;

  const char* action = has_returned                ? "has returned"
                       : has_ended                 ? "skips it, and ends"
                       : elsewhere == barrier.site ? "comes to it from another call"
                                                   : "waits at another barrier";
  findings_.push_back(
      {FindingKind::barrier,
       has_returned ? "A barrier after an early return" : "A divergent barrier",
       {{barrier.site, name(waiting) + " waits at this barrier"}, {elsewhere, name(absent) + ' ' + action}},
       has_returned
           ? "Today's GPUs do not wait for threads that have returned. But those threads do not write their "
             "elements of shared memory either, so it is safer to keep them running and guard their accesses."
           : "All of a block's threads must reach the same __syncthreads(). Move it out of the branch, and "
             "make any loop that contains it run the same number of times in every thread.",
       weight});
}

std::string_view ParticipationCheck::check_collective(Warp& warp, LaneMask group) {
  const unsigned caller = first_lane(group);
  const WarpHistory& history = warps_[warp.index()];
  const CallPath& path = *history.collective[caller];
  const LaneMask mask = warp.exchange().members[caller];
  if ((mask & lane_bit(caller)) == 0 && !is_known(findings_, path.site, path.site))
    findings_.push_back(
        {FindingKind::barrier,
         "A warp operation that cannot complete",
         {{path.site, fmt::format("{} calls it, but the mask leaves it out", name_thread(warp, caller))}},
         "The mask must name the caller, and every lane that it names must make the same call."});

  // A mask may name lanes that have returned, or that a block's last warp does not have.
  for_each_lane(mask & ~group, [&](unsigned lane) {
    const unsigned absent = thread_of(warp, lane);
    if (absent >= block_.launch().block.count() || history.returned_at[lane]) return;
    const Site elsewhere = where_it_parted(absent, path);
    if (is_known(findings_, path.site, elsewhere)) return;
    findings_.push_back(
        {FindingKind::barrier,
         "A warp operation that some of its lanes skip",
         {{path.site, fmt::format("{} calls it with the mask {:#x}", name_thread(warp, caller), mask)},
          {elsewhere, name(absent) + " skips it, and ends"}},
         mask_cure});
  });
  // A library's own shuffles throw away what they read from such lanes.
  if (path.statements.back()->opcode == "shfl" && path.statements.back()->location.line != 0)
    for_each_lane(group, [&](unsigned lane) { check_shuffle(warp, lane, group); });
  return path.statements.back()->opcode;
}

void ParticipationCheck::check_shuffle(Warp& warp, unsigned lane, LaneMask group) {
  const int source = warp.exchange().source[lane];
  if (source < 0 || (group & lane_bit(source)) != 0) return;
  const WarpHistory& history = warps_[warp.index()];
  const Site site = history.collective[lane]->site;
  const auto action = [&] { return fmt::format("{} reads lane {}", name_thread(warp, lane), source); };
  if (thread_of(warp, source) >= block_.launch().block.count() ||
      (warp.exchange().members[lane] & lane_bit(source)) == 0) {
    if (is_known(findings_, site, site, Weight::note)) return;
    findings_.push_back({FindingKind::uninitialized,
                         "A shuffle from a lane that does not take part",
                         {{site, action()}},
                         "The value is undefined. That is harmless only if no result depends on it.",
                         Weight::note});
  } else if (const ptx::Statement* returned_at = history.returned_at[source]) {
    if (is_known(findings_, site, site_of(warp, *returned_at))) return;
    findings_.push_back(
        {FindingKind::barrier,
         "A shuffle from a lane that has returned",
         {{site, action()}, {site_of(warp, *returned_at), name_thread(warp, source) + " has returned"}},
         mask_cure});
  }
}

}  // namespace ladder::simulator::analysis
