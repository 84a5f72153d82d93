// The functions that kernel code calls, handed on to the runner of its block.
#include <cuda_pipeline.h>
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

#include "block_runner.hpp"

namespace ladder::cpu {
namespace {

BlockRunner& runner() {
  if (BlockRunner* running = BlockRunner::running()) return *running;
  std::fputs("host code called a function that only a kernel may call; was a <<<...>>> left out?\n", stderr);
  std::_Exit(1);
}

BlockObserver* block_observer() {
  const BlockRunner* running = observer ? BlockRunner::running() : nullptr;
  return running ? running->block_observer() : nullptr;
}

}  // namespace

BarrierVote meet_block(bool predicate) { return runner().meet_block(predicate); }

LaneView meet_warp(WarpCall call, unsigned mask, uint64_t value) {
  return runner().meet_warp(call, mask, value);
}

void note_absent_source(int lane, unsigned mask) {
  if (BlockObserver* watching = block_observer()) watching->reads_absent_lane(lane, mask);
}

void* begin_atomic(void* address, size_t bytes, AtomicCall call) {
  take_turns();  // a loop round an atomic may be waiting for another thread of the block
  BlockObserver* watching = block_observer();
  return watching ? watching->begins_atomic(address, bytes, call) : address;
}

void end_atomic() {
  if (BlockObserver* watching = block_observer()) watching->ends_atomic();
}

void fence(FenceScope scope) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  if (BlockObserver* watching = block_observer()) watching->fences(scope);
}

// Host code's loops come here too.
void take_turns() {
  if (BlockRunner* running = BlockRunner::running()) running->take_turns();
}

}  // namespace ladder::cpu

using namespace ladder::cpu;

unsigned __activemask(int line) { return runner().active_lanes(line); }

void __trap() { runner().fail(cudaErrorLaunchFailure, "it called __trap()"); }

void __pipeline_memcpy_async(void* shared, const void* global, size_t bytes, size_t zero_fill) {
  CopyQueue& queue = runner().copy_queue();
  if (BlockObserver* watching = block_observer()) watching->queues_copy(shared, global, bytes, zero_fill);
  queue.copies.push_back({shared, global, bytes, zero_fill, queue.committed_groups});
}

void __pipeline_commit() { ++runner().copy_queue().committed_groups; }

void __pipeline_wait_prior(size_t groups_left_pending) {
  CopyQueue& queue = runner().copy_queue();
  auto copy = queue.copies.begin();
  for (; copy != queue.copies.end() && copy->group + groups_left_pending < queue.committed_groups; ++copy) {
    std::memset(copy->to, 0, copy->bytes);
    std::memcpy(copy->to, copy->from, copy->bytes - copy->zero_fill);
  }
  queue.copies.erase(queue.copies.begin(), copy);
}
