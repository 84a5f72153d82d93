// Measures the constants of the GPU that it runs on, for `./ladder calibrate`.
// common/simulator/prediction/card.hpp says what each means.
#include "cores.cuh"
#include "memory.cuh"
#include "routines.cuh"

namespace {

void report_limits() {
  const cudaDeviceProp& gpu = device();
  report("architecture", 10 * gpu.major + gpu.minor);
  report("sms", gpu.multiProcessorCount);
  report("clock_ghz", clock_ghz());
  report("threads_per_sm", gpu.maxThreadsPerMultiProcessor);
  report("blocks_per_sm", gpu.maxBlocksPerMultiProcessor);
  report("shared_kib_per_sm", gpu.sharedMemPerMultiprocessor / 1024.0);
  report("reserved_kib_per_block", gpu.reservedSharedMemPerBlock / 1024.0);
  report("l2_mib", gpu.l2CacheSize / 1048576.0);
}

__global__ void do_nothing() {}

// A block takes over half of an SM's shared memory, so the next cannot start until this one has ended.
double cycles_between_blocks(int threads) {
  constexpr int cycles = 1000;
  const auto shared_bytes = static_cast<int>(device().sharedMemPerBlockOptin);
  check(cudaFuncSetAttribute(count_cycles, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  const auto launch = [&](int waves) { count_cycles<<<waves * sms(), threads, shared_bytes>>>(cycles); };
  return cycles_per_round(200, launch) - cycles;
}

void measure_launches() {
  report("launch_ns", nanoseconds_of([] { do_nothing<<<1, 32>>>(); }));
  const auto launch_in_turn = [](int cycles) {
    return nanoseconds_per_round(100, [&](int launches) {
      for (int i = 0; i < launches; ++i) count_cycles<<<1, 32>>>(cycles);
    });
  };
  constexpr int longer_than_a_call = 40000;
  report("launch_gap_ns", launch_in_turn(longer_than_a_call) - longer_than_a_call / clock_ghz());
  report("launch_call_ns", launch_in_turn(0));
  report("block_start_ns", nanoseconds_per_round(1 << 17, [](int blocks) { do_nothing<<<blocks, 32>>>(); }));
  const double of_one_warp = cycles_between_blocks(32);
  report("block_latency", of_one_warp);
  report("warp_start_interval", (cycles_between_blocks(1024) - of_one_warp) / 31);
}

}  // namespace

int main() {
  std::printf("%s\n", device().name);
  report_limits();
  measure_launches();
  measure_cores();
  measure_memory();
  measure_routines();
}
