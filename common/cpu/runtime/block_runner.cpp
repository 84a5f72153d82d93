#include "block_runner.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <ladder/cpu/keywords.hpp>

#include "poison.hpp"
#include "shared_memory.hpp"

constinit thread_local uint3 threadIdx{}, blockIdx{};
constinit thread_local dim3 blockDim, gridDim;

namespace ladder::cpu {

constinit thread_local Site last_site = 0;

namespace {

namespace context = boost::context::detail;

constexpr size_t stack_bytes = size_t{256} << 10;
constexpr unsigned spins_per_turn = 64;

// Volatile, because a signal handler reads it to learn whether kernel code was interrupted.
constinit thread_local BlockRunner* volatile runner_in_kernel = nullptr;

template <class Visit>
void for_each_lane(unsigned lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

unsigned nth(unsigned n, unsigned count, ThreadOrder order) {
  return order == ThreadOrder::ascending ? n : count - 1 - n;
}

}  // namespace

BlockRunner* BlockRunner::running() { return runner_in_kernel; }

// The scheduler's side

std::optional<Fault> BlockRunner::run(const Launch& launch, uint3 block, ThreadOrder order,
                                      const std::atomic<bool>& cancelled, BlockObserver* block_observer) {
  observer_ = block_observer;
  begin_block(launch, block);
  if (observer_) observer_->block_begins();
  const unsigned warp_count = (thread_count_ + 31) / 32;
  while (living_ > 0 && !fault_ && !cancelled) {
    for (unsigned n = 0; n < warp_count && !fault_; ++n) run_warp(nth(n, warp_count, order), order);
    if (!fault_) release_block();
  }
  if (observer_) observer_->block_ends();
  if (living_ > 0) {  // the abandoned threads still hold stacks
    idle_stacks_.clear();
    for (const auto& stack : stacks_) idle_stacks_.push_back(stack.get());
  }
  if (!fault_ && SharedMemory::of_this_thread().is_dynamic_overrun()) {
    fault_ = {cudaErrorIllegalAddress,
              "it writes past its shared memory, whose size in bytes is the launch's third parameter", block};
  }
  return fault_;
}

void BlockRunner::begin_block(const Launch& launch, uint3 block) {
  launch_ = &launch;
  gridDim = launch.configuration.grid;
  blockDim = launch.configuration.block;
  blockIdx = block;
  fault_.reset();
  SharedMemory::of_this_thread().begin_block(launch.configuration.shared_bytes);

  Thread* thread = threads_.data();
  for (unsigned z = 0; z < blockDim.z; ++z) {
    for (unsigned y = 0; y < blockDim.y; ++y) {
      for (unsigned x = 0; x < blockDim.x; ++x, ++thread) {
        thread->context = nullptr;
        thread->index = {x, y, z};
        thread->state = State::ready;
        thread->copy_queue.copies.clear();
      }
    }
  }
  thread_count_ = living_ = number_of(*thread);
  at_barrier_ = spins_ = 0;
  votes_in_favour_ = 0;
  for (unsigned first = 0; first < thread_count_; first += 32) {
    warps_[first / 32].living = ~0u >> (32 - std::min(32u, thread_count_ - first));
    warps_[first / 32].waiting = 0;
  }
}

// Runs a warp until each of its lanes has ended or needs something from outside it.
void BlockRunner::run_warp(unsigned warp, ThreadOrder order) {
  const unsigned first = warp * 32, lanes = std::min(32u, thread_count_ - first);
  for (unsigned round = 0; round < spins_per_turn; ++round) {  // bounded: it may be spinning on another warp
    for (unsigned n = 0; n < lanes; ++n) {
      Thread& thread = threads_[first + nth(n, lanes, order)];
      if (thread.state == State::ready) resume(thread);
      if (fault_) return;
    }
    if (!complete_warp_calls(warp) && !complete_active_mask(warp)) return;
  }
}

bool BlockRunner::complete_warp_calls(unsigned warp) {
  const Thread* lanes = &threads_[size_t{warp} * 32];
  WarpMeeting& meeting = warps_[warp].meeting;
  for (unsigned untried = warps_[warp].waiting; untried != 0;) {
    const Thread& leader = lanes[std::countr_zero(untried)];
    unsigned arrived = 0;
    for_each_lane(untried, [&](unsigned lane) {
      const Thread& other = lanes[lane];
      const bool same = other.state == leader.state && other.call == leader.call && other.mask == leader.mask;
      arrived |= unsigned{same} << lane;
    });
    untried &= ~arrived;
    if (leader.state != State::at_warp_call || arrived != (leader.mask & warps_[warp].living)) continue;

    // One call at a time: its lanes read the meeting as soon as they resume.
    std::memset(meeting.values, poison_byte, sizeof meeting.values);
    for_each_lane(arrived, [&](unsigned lane) { meeting.values[lane] = lanes[lane].value; });
    if (observer_) observer_->warp_meets(warp, leader.call, leader.mask, arrived);
    release_lanes(warp, arrived);
    return true;
  }
  return false;
}

// The earliest line goes first, so that lanes in a branch catch up with those that skipped it.
bool BlockRunner::complete_active_mask(unsigned warp) {
  uint64_t earliest = UINT64_MAX;
  unsigned together = 0;
  for_each_lane(warps_[warp].waiting, [&](unsigned lane) {
    const Thread& thread = threads_[warp * 32 + lane];
    if (thread.state != State::at_active_mask || thread.value > earliest) return;
    together = (thread.value == earliest ? together : 0) | 1u << lane;
    earliest = thread.value;
  });
  if (together != 0) release_lanes(warp, together);
  return together != 0;
}

void BlockRunner::release_lanes(unsigned warp, unsigned lanes) {
  warps_[warp].meeting.present = lanes;
  warps_[warp].waiting &= ~lanes;
  for_each_lane(lanes, [&](unsigned lane) { threads_[warp * 32 + lane].state = State::ready; });
}

// Opens the barrier if every living thread is at it, and otherwise gives the spinning ones another turn.
void BlockRunner::release_block() {
  if (living_ == 0) return;
  const bool all_at_barrier = at_barrier_ == living_;
  if (all_at_barrier) {
    if (observer_) observer_->barrier_opens();
    last_vote_ = {votes_in_favour_, static_cast<int>(living_)};
    votes_in_favour_ = 0;
    at_barrier_ = 0;
  }
  const State released = all_at_barrier ? State::at_barrier : State::yielded;
  const Thread* stuck = nullptr;
  bool any_ready = false;
  for (unsigned n = 0; n < thread_count_; ++n) {
    Thread& thread = threads_[n];
    if (thread.state == released) thread.state = State::ready;
    if (thread.state == State::at_warp_call && !stuck) stuck = &thread;
    any_ready |= thread.state == State::ready;
  }
  if (stuck && !any_ready) {
    fault_ = {cudaErrorLaunchFailure, "deadlock: it waits in a warp operation for lanes that wait elsewhere",
              blockIdx, stuck->index, true};
  }
}

void BlockRunner::resume(Thread& thread) {
  if (thread.context == nullptr) start(thread);
  current_ = &thread;
  threadIdx = thread.index;
  if (observer_) observer_->thread_resumes(number_of(thread), *thread.stack);
  thread.context = context::jump_fcontext(thread.context, this).fctx;
  if (thread.state != State::done) return;
  if (observer_) observer_->thread_ends();
  idle_stacks_.push_back(thread.stack);
  warps_[number_of(thread) / 32].living &= ~(1u << number_of(thread) % 32);
  --living_;
}

// A kernel with no barrier keeps getting the same stack, which stays in the cache.
void BlockRunner::start(Thread& thread) {
  if (idle_stacks_.empty()) {
    idle_stacks_.push_back(stacks_.emplace_back(std::make_unique<GuardedPages>(stack_bytes)).get());
  }
  thread.stack = idle_stacks_.back();
  idle_stacks_.pop_back();
  const size_t stagger = size_t{number_of(thread) % 61} * 320;  // or every stack's top lands in one cache set
  thread.context = context::make_fcontext(thread.stack->end() - stagger, stack_bytes - stagger, thread_main);
}

// The kernel thread's side

void BlockRunner::thread_main(context::transfer_t from_scheduler) {
  auto* runner = static_cast<BlockRunner*>(from_scheduler.data);
  runner->scheduler_ = from_scheduler.fctx;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  runner_in_kernel = runner;
  runner->launch_->run_thread(runner->launch_->call);
  runner->suspend(State::done);
}

void BlockRunner::suspend(State state) {
  runner_in_kernel = nullptr;
  current_->state = state;
  scheduler_ = context::jump_fcontext(scheduler_, nullptr).fctx;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  runner_in_kernel = this;
}

void BlockRunner::fail(cudaError_t error, const char* cause, bool is_in_warp_call) {
  fault_ = {error, cause, blockIdx, threadIdx, is_in_warp_call};
  suspend(State::yielded);
  __builtin_unreachable();  // the scheduler resumes nothing after a fault
}

BarrierVote BlockRunner::meet_block(bool predicate) {
  votes_in_favour_ += predicate;
  ++at_barrier_;
  if (observer_) observer_->reaches_barrier();
  suspend(State::at_barrier);
  return last_vote_;
}

LaneView BlockRunner::meet_warp(WarpCall call, unsigned mask, uint64_t value) {
  const unsigned lane = number_of(*current_) % 32;
  if ((mask >> lane & 1) == 0)
    fail(cudaErrorLaunchFailure, "it calls a warp operation whose mask leaves it out", true);
  Warp& warp = warps_[number_of(*current_) / 32];
  warp.waiting |= 1u << lane;
  current_->call = call;
  current_->mask = mask;
  current_->value = value;
  suspend(State::at_warp_call);
  return {warp.meeting, static_cast<int>(lane)};
}

unsigned BlockRunner::active_lanes(int line) {
  Warp& warp = warps_[number_of(*current_) / 32];
  warp.waiting |= 1u << number_of(*current_) % 32;
  current_->value = line;
  suspend(State::at_active_mask);
  return warp.meeting.present;
}

void BlockRunner::take_turns() {
  if (++spins_ % spins_per_turn == 0) yield();
}

}  // namespace ladder::cpu
