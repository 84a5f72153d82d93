// What all the SMs share: the L2 cache and DRAM.
#pragma once

#include "cores.cuh"
#include "streams.cuh"

// The words of the largest array that is sure to stay in L2. Their number is a power of two.
inline unsigned words_within_l2() {
  unsigned words = 1 << 10;
  while (words < array_words / 16 && 8 * sizeof(unsigned) * words < static_cast<size_t>(device().l2CacheSize))
    words *= 2;
  return words;
}

// All the SMs are at work, and each figure is in the cycles of one of them.
inline void measure_l2() {
  constexpr size_t accesses = 1 << 24;
  const unsigned words = words_within_l2();
  const Pattern scattered{words, 1, 1}, whole_lines{words / 4};
  const double sm_cycles = clock_ghz() * sms();
  report("l2_line_interval", sm_cycles * nanoseconds_per_access<Use::read>(scattered, accesses));
  report("l2_read_interval", sm_cycles * 2 * nanoseconds_per_access<Use::read, uint4>(whole_lines, accesses));
  report("l2_write_interval",
         sm_cycles * 2 * nanoseconds_per_access<Use::write, uint4>(whole_lines, accesses));
  report("l2_atomic_interval", sm_cycles * nanoseconds_per_access<Use::add>(scattered, accesses));
  report("same_address_ns", nanoseconds_per_access<Use::add>({1}, 1 << 20));
  report("same_address_float_ns", nanoseconds_per_access<Use::add, float>({1}, 1 << 20));

  // A random read hits as often as the share of its array that L2 holds. A large GPU keeps two copies of a
  // line.
  const unsigned larger = 8 * words;
  const double hit_rate = 1 - nanoseconds_per_access<Use::read>({larger, 1, 1}, accesses) /
                                  nanoseconds_per_access<Use::read>({array_words, 1, 1}, accesses);
  report("l2_useful_share", std::min(1.0, hit_rate * larger * sizeof(unsigned) / device().l2CacheSize));
}

// Returns the copy's rate in GB/s.
inline double measure_dram() {
  int kilohertz = 0;
  check(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, 0));
  const double peak = 2e-6 * kilohertz * device().memoryBusWidth / 8;
  constexpr unsigned vectors = array_words / 4;
  const double read = sizeof(uint4) / nanoseconds_per_access<Use::read, uint4>({vectors}, vectors / 2);
  const double copy =
      2 * sizeof(uint4) / nanoseconds_per_access<Use::copy, uint4>({vectors / 2}, vectors / 4);
  report("dram_gbps", peak);
  report("dram_read_share", read / peak);
  report("dram_copy_share", copy / peak);
  report("dram_random_bytes", read * nanoseconds_per_access<Use::read>({array_words, 1, 1}, 1 << 24));

  // The flush leaves L2 full of written lines, which a kernel's reads then push out.
  const auto beyond_stream = [](auto launch) {
    return 2 * nanoseconds_of([&] { launch(vectors / 4); }) - nanoseconds_of([&] { launch(vectors / 2); });
  };
  const double write_back =
      beyond_stream([](size_t count) { launch_stream<Use::read, uint4>({vectors}, count); }) -
      beyond_stream([](size_t count) { launch_stream<Use::write, uint4>({vectors}, count); });
  report("l2_dirty_share", std::max(0.0, write_back * read / device().l2CacheSize));
  return copy;
}

// The same loop with hits in L1 shows what the loop itself takes.
inline void measure_latencies(double copy_gbps) {
  const double l1 = l1_latency();
  const double in_order = cycles_per_load<true>({32}, 1, 32, 1024) - l1;
  const double at_random = cycles_per_load<true>({32, 1, 32}, 1, 32, 1024) - l1;
  report("l2_latency", cycles_per_load({1 << 14, 1, 32}, 1, 32, 4096) - at_random);
  const double one_line = cycles_per_load({array_words, 1, 32}, 1, 32, 4096);
  report("dram_latency", one_line - at_random);

  // If a latency's varying part is exponential, the slowest of four lines takes 1/2 + 1/3 + 1/4 of its mean
  // longer.
  report("dram_spread", (cycles_per_load({array_words, 1, 8}, 1, 32, 4096) - one_line) * 12 / 13);

  // A queue's wait grows as load / (1 - load).
  constexpr int threads = 512;
  const int blocks = sms() * device().maxThreadsPerMultiProcessor / threads;
  const Pattern first_half{array_words / 2};
  const double loaded = cycles_per_load<false, true>(first_half, blocks, threads, 200);
  const double load =
      std::min(0.9, 2.0 * sizeof(unsigned) * blocks * threads * clock_ghz() / loaded / copy_gbps);
  report("dram_queueing", std::max(0.0, (loaded - in_order - (one_line - at_random)) * (1 - load) / load));
}

inline void measure_transfers() {
  constexpr size_t bytes = array_words / 4;
  void* pinned = nullptr;
  check(cudaMallocHost(&pinned, bytes));
  report("pcie_gbps", bytes / nanoseconds_of([&] {
                        check(cudaMemcpyAsync(pinned, array(), bytes, cudaMemcpyDeviceToHost));
                      }));
  check(cudaFreeHost(pinned));
}

inline void measure_memory() {
  measure_l2();
  measure_latencies(measure_dram());
  measure_transfers();
}
