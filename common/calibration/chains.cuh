// Measures one kind of instruction inside an SM. A *chain* applies a step to its own result over and over.
// One chain in one warp gives the step's latency. Many chains in a full SM give its throughput.
#pragma once

#include "stopwatch.cuh"

constexpr int table_words = 2048;

inline int sms() { return is_rehearsal ? 1 : device().multiProcessorCount; }

// What a step may use. The compiler knows none of the values, so it can fold nothing away.
struct Operands {
  unsigned zero;
  float tiny;
  unsigned* global;  // zeros
  unsigned* shared;  // `table_words` zeros
};

template <class Step, int chains, int unrolled>
__global__ void run_chains(Operands operands, int rounds) {
  __shared__ __align__(16) unsigned table[table_words];
  for (unsigned i = threadIdx.x; i < table_words; i += blockDim.x) table[i] = operands.zero;
  operands.shared = table;
  __syncthreads();

  using T = typename Step::Value;
  T starts[chains], values[chains];
  for (int i = 0; i < chains; ++i) values[i] = starts[i] = Step::start(threadIdx.x % 32, i);
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < unrolled * chains; ++i)
      values[i % chains] = Step::next(values[i % chains], starts[i % chains], operands);
  }
  for (const T value : values)
    if (operands.zero != 0) operands.global[threadIdx.x] += static_cast<unsigned>(value);
}

// Defines a step. `x` is the chain's value, and `start` its first, which is worked out from `lane` and
// `chain`.
#define STEP(Name, T, first, step)                                                                       \
  struct Name {                                                                                          \
    using Value = T;                                                                                     \
    static __device__ T start([[maybe_unused]] int lane, [[maybe_unused]] int chain) { return (first); } \
    static __device__ T next([[maybe_unused]] T x, [[maybe_unused]] T start,                             \
                             [[maybe_unused]] const Operands& with) {                                    \
      return (step);                                                                                     \
    }                                                                                                    \
  }

template <class T>
T* allocate_zeros(size_t count) {
  T* array = nullptr;
  check(cudaMalloc(&array, count * sizeof(T)));
  check(cudaMemset(array, 0, count * sizeof(T)));
  return array;
}

inline Operands operands() {
  static const Operands made{0, 1e-9f, allocate_zeros<unsigned>(1 << 20), nullptr};
  return made;
}

// The difference between a run and one twice as long leaves out the launch, and all else that happens once.
template <class Launch>
double nanoseconds_per_round(int rounds, Launch launch) {
  if (is_rehearsal) rounds = 1;
  return (nanoseconds_of([&] { launch(2 * rounds); }) - nanoseconds_of([&] { launch(rounds); })) / rounds;
}

__global__ void count_cycles(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

inline double clock_ghz() {
  static const double ghz =
      1 / nanoseconds_per_round(1 << 20, [](int cycles) { count_cycles<<<1, 1>>>(cycles); });
  return ghz;
}

template <class Launch>
double cycles_per_round(int rounds, Launch launch) {
  return clock_ghz() * nanoseconds_per_round(rounds, launch);
}

// A long step is unrolled less, so that its loop fits in the instruction cache.
template <class Step, int unrolled = 32>
double latency(int threads = 32) {
  const auto launch = [&](int rounds) { run_chains<Step, 1, unrolled><<<1, threads>>>(operands(), rounds); };
  return cycles_per_round(256, launch) / unrolled;
}

// The cycles for which one warp's step keeps the whole SM busy.
template <class Step, int unrolled = 32>
double interval() {
  constexpr int chains = 2, threads = 256, blocks_per_sm = 4;
  const auto launch = [&](int rounds) {
    run_chains<Step, chains, unrolled><<<blocks_per_sm * sms(), threads>>>(operands(), rounds);
  };
  return cycles_per_round(128, launch) / (unrolled * chains * blocks_per_sm * threads / 32.0);
}

// common/launcher/predict/calibration.py reads these lines.
inline void report(const char* name, double value) { std::printf("%s %.6g\n", name, value); }
