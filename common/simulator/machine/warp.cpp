// How a warp's lanes part and meet again. Of the lanes that can run, those at the earliest instruction go
// first.
#include "warp.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "address_space.hpp"
#include "observer.hpp"

namespace ladder::simulator {
namespace {

// A turn ends after so many iterations of any loops, so that no warp starves the others.
constexpr unsigned back_edges_per_turn = 4096;

template <class T>
void blend(T* __restrict destination, const T* __restrict source, LaneMask lanes) {
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const T keep = (lanes & lane_bits[lane]) == 0 ? ~T{0} : 0;
    destination[lane] = (destination[lane] & keep) | (source[lane] & ~keep);
  }
}

}  // namespace

Warp::Warp(Block& block, unsigned index)
    : block_(&block),
      program_(block.launch().kernel->program.get()),
      activity_(&block.cluster().activity),
      observer_(block.launch().observer),
      index_(index) {
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const Dim3 thread = block.launch().block.index_of(index * warp_size + lane);
    thread_index_[0][lane] = thread.x;
    thread_index_[1][lane] = thread.y;
    thread_index_[2][lane] = thread.z;
  }
  make_room({program_->entry});
  banks_[Register::constants] =
      reinterpret_cast<std::byte*>(const_cast<Lanes<uint64_t>*>(program_->constants.data()));
}

void Warp::start() {
  const uint64_t threads = block_->launch().block.count() - index_ * warp_size;
  live_ = threads >= warp_size ? all_lanes : lane_bit(threads) - 1;
  paths_.push_back({live_, program_->entry->code.data(), {program_->entry}});
  async_copies_.pending.clear();
  statements_ = 0;
  fill_as_unwritten(stacks_.data(), stacks_.size());
}

void Warp::copy_active_lanes(uint32_t* destination, const uint32_t* source) const {
  blend(destination, source, active_);
}

void Warp::copy_active_lanes(uint64_t* destination, const uint64_t* source) const {
  blend(destination, source, active_);
}

LaneMask Warp::lanes_where(Register predicate) const {
  const uint32_t* values = words<bool>(predicate);
  LaneMask lanes = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) lanes |= values[lane] & lane_bits[lane];
  return lanes;
}

// Paths

// Lanes inside a call are further on than those that are about to make it.
std::strong_ordering Warp::Path::compare(const Path& other) const {
  for (size_t depth = 0;; ++depth) {
    const bool is_here = depth == callers.size(), is_other_here = depth == other.callers.size();
    const Instruction* mine = is_here ? next : callers[depth].call;
    const Instruction* theirs = is_other_here ? other.next : other.callers[depth].call;
    if (mine != theirs) return std::compare_three_way()(mine, theirs);
    if (is_here || is_other_here) return is_other_here <=> is_here;
  }
}

void Warp::take_turn() {
  activity_->has_run = true;
  resting_ = back_edges_ = 0;
  polls_.in_this_turn = false;
  polls_.saved = polls_.iterations_in_turn = 0;
  while (choose_path()) run_path();
}

void Warp::split_off(LaneMask lanes, const Instruction* next) {
  if (lanes == 0) return;
  path().lanes &= ~lanes;
  paths_.push_back({lanes, next, path().frame, path().callers});
}

// Makes one path of all the ready lanes at the earliest place, and finds where it will meet others.
bool Warp::choose_path() {
  std::erase_if(paths_, [](const Path& each) { return each.lanes == 0; });
  const LaneMask ready = live_ & ~waiting_ & ~resting_;
  if (ready == 0) return false;

  current_ =
      std::ranges::find_if(paths_, [&](const Path& each) { return each.lanes & ready; }) - paths_.begin();
  for (size_t i = current_ + 1; i < paths_.size(); ++i)
    if ((paths_[i].lanes & ready) != 0 && paths_[i].compare(path()) < 0) current_ = i;
  split_off(path().lanes & ~ready, path().next);

  Path& chosen = path();
  const std::vector<Instruction>& code = chosen.frame.function->code;
  stop_ = code.data() + code.size();
  for (Path& other : paths_) {
    if (&other == &chosen || (other.lanes & ready) == 0) continue;
    if (other.compare(chosen) == 0) {
      chosen.lanes |= other.lanes & ready;
      other.lanes &= ~ready;
    } else if (other.callers.size() >= chosen.callers.size()) {
      const size_t depth = chosen.callers.size();
      const Instruction* place = depth == other.callers.size() ? other.next : other.callers[depth].call + 1;
      if (place > chosen.next && place < stop_) stop_ = place;
    }
  }
  point_banks_at(chosen.frame);
  return true;
}

// This is the interpreter's loop. It returns whenever another path may have become the one to run.
void Warp::run_path() {
  const LaneMask lanes = active_ = path().lanes;
  const Instruction* const stop = stop_;
  const Instruction* next = path().next;
  while (next < stop) {
    const Instruction& instruction = *(running_ = next++);
    if (instruction.flow == Flow::next) [[likely]] {
      instruction.action(*this);
      continue;
    }

    LaneMask chosen = lanes;
    if (instruction.has_guard)
      chosen &= lanes_where(instruction.guard) ^ (instruction.is_guard_negated ? all_lanes : 0);
    if (chosen == 0) continue;

    if (instruction.flow == Flow::guarded) {
      active_ = chosen;
      instruction.action(*this);
      active_ = lanes;
      continue;
    }
    if (instruction.flow == Flow::branch) {
      const bool must_rest = instruction.jump <= 0 && ends_turn_at_back_edge(chosen);
      split_off(lanes & ~chosen, next);
      next = &instruction + instruction.jump;
      if (chosen != lanes || must_rest) break;
      continue;
    }

    split_off(lanes & ~chosen, next);
    active_ = chosen;
    path().next = next;
    if (instruction.flow == Flow::may_wait) run_waiting(instruction);
    if (instruction.flow == Flow::whole_warp) run_whole_warp(instruction);
    if (instruction.flow == Flow::call) enter(instruction);
    if (instruction.flow == Flow::leave) leave();
    if (instruction.flow == Flow::exit) exit_lanes(chosen);
    return;
  }
  path().next = next;
}

// Spinning

void Warp::note_poll(Address address, uint64_t value, bool is_host_memory) {
  polls_.this_iteration = (polls_.this_iteration ^ address ^ std::rotl(value, 29)) * 0x9e3779b97f4a7c15 | 1;
  polls_.in_this_turn = true;
  polls_.of_global_memory |= window_of(address) == Window::global;
  polls_.of_host_memory |= is_host_memory;
}

// Lanes that spin must let the others run, or one that holds a lock could never release it. Lanes that only
// loop for long must not, because the others are waiting for them at the loop's end.
bool Warp::ends_turn_at_back_edge(LaneMask lanes) {
  const bool is_out_of_time = ++back_edges_ % back_edges_per_turn == 0;
  activity_->has_looped_for_long |= is_out_of_time;
  bool spins = is_out_of_time && polls_.in_this_turn;
  if (polls_.this_iteration != 0) {
    // A spin may hold a loop over several flags. Brent's method finds such a cycle with one saved value.
    spins |= polls_.this_iteration == polls_.last_iteration || polls_.this_iteration == polls_.saved;
    if (std::has_single_bit(++polls_.iterations_in_turn)) polls_.saved = polls_.this_iteration;
    polls_.last_iteration = std::exchange(polls_.this_iteration, 0);
  }
  if (spins) {
    activity_->waits_for_other_blocks |= std::exchange(polls_.of_global_memory, false);
    activity_->waits_for_host |= std::exchange(polls_.of_host_memory, false);
    resting_ |= lanes;
  } else if (is_out_of_time) {
    resting_ = all_lanes;
  }
  return spins || is_out_of_time;
}

size_t Warp::fingerprint() const {
  const auto hash = [](const auto& items) {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(items.data()), items.size() * sizeof items[0]});
  };
  size_t sum = hash(narrow_) ^ hash(wide_) ^ hash(stacks_);
  for (const Path& each : paths_) sum += address_of(each.next) * each.lanes;
  return sum;
}

// Waiting

LaneMask Warp::arrive() {
  const LaneMask arriving = active_ & ~woken_;
  waiting_ |= arriving;
  return arriving;
}

void Warp::wake(LaneMask lanes) {
  waiting_ &= ~lanes;
  woken_ |= lanes;
}

void Warp::depart() {
  active_ &= woken_;
  woken_ &= ~active_;
}

void Warp::run_waiting(const Instruction& instruction) {
  instruction.action(*this);
  const LaneMask held = path().lanes & waiting_;
  if (held == path().lanes)
    path().next = &instruction;
  else
    split_off(held, &instruction);
}

// A group is complete when each lane that it names has arrived, at whichever instruction, or has exited.
void Warp::complete_exchanges() {
  for (LaneMask unseen = exchange_.arrived; unseen != 0;) {
    const unsigned lane = first_lane(unseen);
    const LaneMask group = (exchange_.members[lane] | lane_bit(lane)) & live_;
    unseen &= ~lane_bit(lane);
    if ((group & ~exchange_.arrived) != 0) continue;
    exchange_.combine[lane](exchange_, group);
    if (observer_) observer_->completes_collective(*this, group);
    exchange_.arrived &= ~group;
    unseen &= ~group;
    wake(group);
  }
}

void Warp::run_whole_warp(const Instruction& instruction) {
  if (active_ == live_) return instruction.action(*this);
  path().next = &instruction;
  waiting_ |= active_;
  parked_ |= active_;
  release_if_all_parked();
}

// If the lanes are parked at different instructions they stay so, and the block is reported as hanging.
void Warp::release_if_all_parked() {
  if (parked_ == 0 || parked_ != live_) return;
  const Path& some = *std::ranges::find_if(paths_, &Path::lanes);
  if (std::ranges::all_of(paths_,
                          [&](const Path& each) { return each.lanes == 0 || each.compare(some) == 0; }))
    waiting_ = parked_ = resting_ = 0;
}

void Warp::exit_lanes(LaneMask lanes) {
  path().lanes = 0;
  live_ &= ~lanes;
  complete_exchanges();
  release_if_all_parked();
  block_->note_exit(*this);
}

}  // namespace ladder::simulator
