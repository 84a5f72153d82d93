// A launch: refused as a card would refuse it, or run, with a fault put into words.
#include <atomic>
#include <ladder/cpu/launch.hpp>
#include <string>

#include "errors.hpp"
#include "limits.hpp"
#include "observer.hpp"
#include "workers.hpp"

namespace ladder::cpu {
namespace {

std::atomic<ThreadOrder> thread_order = ThreadOrder::ascending;
std::atomic<size_t> shared_bytes_allowed = default_shared_bytes;

bool is_within(dim3 shape, dim3 limit) {
  return shape.x > 0 && shape.y > 0 && shape.z > 0 && shape.x <= limit.x && shape.y <= limit.y &&
         shape.z <= limit.z;
}

std::string to_text(uint3 index) {
  return "(" + std::to_string(index.x) + ", " + std::to_string(index.y) + ", " + std::to_string(index.z) +
         ")";
}

// Why a card would refuse it, or "".
std::string objection_to(const Configuration& configuration) {
  const auto [grid, block, shared_bytes] = configuration;
  const uint64_t threads = uint64_t{block.x} * block.y * block.z;
  if (!is_within(grid, max_grid)) {
    return "its grid is " + to_text(grid) + ", and must be from (1, 1, 1) to " + to_text(max_grid);
  }
  if (threads > max_threads_per_block) {
    return "its block of " + to_text(block) + " has " + std::to_string(threads) + " threads, and may have " +
           std::to_string(max_threads_per_block);
  }
  if (!is_within(block, max_block)) {
    return "its block is " + to_text(block) + ", and must be from (1, 1, 1) to " + to_text(max_block);
  }
  if (shared_bytes > shared_bytes_allowed) {
    return "it asks for " + std::to_string(shared_bytes) + " bytes of shared memory, and may have " +
           std::to_string(shared_bytes_allowed);
  }
  return "";
}

std::optional<Fault> run_every_block(const Launch& launch) {
  Stretch all{0, count_blocks(launch)};
  return run_on_workers(launch, thread_order, all);
}

std::string describe(const Launch& launch, const Fault& fault) {
  std::string place = std::string("kernel ") + launch.kernel_name + ", block " + to_text(fault.block);
  if (fault.thread) place += ", thread " + to_text(*fault.thread);
  return place + ": " + fault.cause;
}

}  // namespace

void set_thread_order(ThreadOrder order) { thread_order = order; }

void run_grid(const Launch& launch) {
  if (BlockRunner* runner = BlockRunner::running()) {
    runner->fail(cudaErrorLaunchFailure, "it launches a kernel; the CPU back end has no dynamic parallelism");
  }
  runtime_call([&] {
    if (const std::string objection = objection_to(launch.configuration); !objection.empty()) {
      if (observer) observer->launch_refused(launch, objection);
      return cudaErrorInvalidValue;
    }
    const std::optional<Fault> fault = observer && observer->follows_launches
                                           ? observer->run(launch, thread_order)
                                           : run_every_block(launch);
    if (fault) set_fault(fault->error, describe(launch, *fault));
    return cudaSuccess;
  });
}

}  // namespace ladder::cpu

// A launch does not know its kernel's address here, so the highest request counts for every kernel.
cudaError_t cudaFuncSetAttribute(const void*, cudaFuncAttribute attribute, int value) {
  using namespace ladder::cpu;
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;  // the rest are hints
  const auto bytes = static_cast<size_t>(value);
  if (bytes > max_shared_bytes) return remember(cudaErrorInvalidValue);
  if (bytes > shared_bytes_allowed) shared_bytes_allowed = bytes;
  return cudaSuccess;
}
