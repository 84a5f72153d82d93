// Runs one block at a time on one OS thread. Each CUDA thread is a fiber that runs until it must wait.
#pragma once

#include <array>
#include <atomic>
#include <boost/context/detail/fcontext.hpp>
#include <ladder/cpu/launch.hpp>
#include <ladder/cpu/synchronization.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "fault.hpp"
#include "limits.hpp"
#include "observer.hpp"
#include "pages.hpp"

namespace ladder::cpu {

struct PendingCopy {
  void* to;
  const void* from;
  size_t bytes, zero_fill;
  size_t group;
};

struct CopyQueue {
  std::vector<PendingCopy> copies;
  size_t committed_groups = 0;
};

class BlockRunner {
 public:
  // The runner whose kernel code this OS thread is in the middle of, if any.
  static BlockRunner* running();

  // Gives up, with no fault of its own, once `cancelled` is set.
  std::optional<Fault> run(const Launch& launch, uint3 block, ThreadOrder order,
                           const std::atomic<bool>& cancelled, BlockObserver* block_observer);

  // The rest is called by the kernel's thread that is running.
  BarrierVote meet_block(bool predicate);
  LaneView meet_warp(WarpCall call, unsigned mask, uint64_t value);
  unsigned active_lanes(int line);
  void take_turns();
  void yield() { suspend(State::yielded); }
  BlockObserver* block_observer() const { return observer_; }
  CopyQueue& copy_queue() { return current_->copy_queue; }
  bool is_stack_overflow(const void* address) const { return current_->stack->is_in_front_guard(address); }
  [[noreturn]] void fail(cudaError_t error, const char* cause, bool is_in_warp_call = false);

 private:
  // Boost's raw contexts, unlike its fiber class, can be abandoned after a fault without being unwound.
  using Context = boost::context::detail::fcontext_t;
  enum class State : uint8_t { ready, yielded, at_barrier, at_warp_call, at_active_mask, done };

  struct Thread {
    Context context;
    GuardedPages* stack;
    uint3 index;
    State state;
    WarpCall call;
    unsigned mask;
    uint64_t value;  // what it brings to a warp call, or its line at __activemask
    CopyQueue copy_queue;
  };

  struct Warp {
    WarpMeeting meeting;
    unsigned living, waiting;  // lane masks
  };

  void begin_block(const Launch& launch, uint3 block);
  void run_warp(unsigned warp, ThreadOrder order);
  bool complete_warp_calls(unsigned warp);
  bool complete_active_mask(unsigned warp);
  void release_lanes(unsigned warp, unsigned lanes);
  void release_block();
  void resume(Thread& thread);
  void suspend(State state);
  void start(Thread& thread);
  static void thread_main(boost::context::detail::transfer_t from_scheduler);
  unsigned number_of(const Thread& thread) const { return &thread - threads_.data(); }

  const Launch* launch_ = nullptr;
  BlockObserver* observer_ = nullptr;
  std::array<Thread, max_threads_per_block> threads_{};
  std::array<Warp, max_threads_per_block / 32> warps_{};
  unsigned thread_count_ = 0, living_ = 0, at_barrier_ = 0;
  Thread* current_ = nullptr;
  Context scheduler_ = nullptr;
  std::optional<Fault> fault_;

  int votes_in_favour_ = 0;
  BarrierVote last_vote_{};
  unsigned spins_ = 0;

  std::vector<std::unique_ptr<GuardedPages>> stacks_;
  std::vector<GuardedPages*> idle_stacks_;
};

}  // namespace ladder::cpu
