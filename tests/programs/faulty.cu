// An exercise whose rungs go wrong in the ways that learners' do, for harness_test.cpp to run.
#include <ctime>
#include <ladder/problems/sum.hpp>

using ladder::Sum;

__global__ void sum_alone(const int* values, long long* total, size_t count) {
  long long sum = 0;
  for (size_t i = 0; i < count; ++i) sum += values[i];
  *total = sum;
}

__global__ void add_to_total(const int* values, long long* total) { *total += values[0]; }
// NOLINTNEXTLINE(clang-analyzer-core.NullDereference): one rung means it to
__global__ void store(long long* cell, long long value) { *cell = value; }

// Right only if the first warp happens to run before the second.
__global__ void hand_over_without_barrier(const int* values, long long* total) {
  __shared__ int value;
  if (threadIdx.x == 0) value = values[0];
  if (threadIdx.x == 32) *total = value;
}

// It keeps over 64 values in registers, so that no card can launch a block of 1,024.
__global__ void sum_in_many_registers(const int* values, long long* total, size_t count) {
  if (threadIdx.x > 0) return;
  constexpr int lanes = 80;
  long long sums[lanes] = {};
  for (size_t first = 0; first < count; first += lanes) {
#pragma unroll
    for (int i = 0; i < lanes; ++i) sums[i] += first + i < count ? values[first + i] : 0;
  }
  *total = 0;
#pragma unroll
  for (const long long sum : sums) *static_cast<volatile long long*>(total) = *total + sum;
}

// By the processor's clock, which is the one that the CPU back end goes by.
void work_for(double seconds) {
  const std::clock_t start = std::clock();
  while (static_cast<double>(std::clock() - start) < seconds * CLOCKS_PER_SEC) continue;
}

int main(int argc, char** argv) {
  ladder::Exercise<Sum> exercise(argc, argv);
  const auto right = [](Sum& sum, unsigned) { sum_alone<<<1, 1>>>(sum.values, sum.total, sum.count); };
  const auto rung = [&](const char* name, auto launch) { exercise.rung(name, ladder::any_blocks, launch); };
  rung("right", right);
  rung("idle", [](Sum&, unsigned) {});
  rung("uncleared", [](Sum& sum, unsigned) { add_to_total<<<1, 1>>>(sum.values, sum.total); });
  rung("own_index", [](Sum& sum, unsigned) { store<<<1, 1>>>(sum.total, 0); });
  rung("overrun", [=](Sum& sum, unsigned block) {
    right(sum, block);
    store<<<1, 1>>>(sum.total + 1, 0);
  });
  rung("bad_launch", [](Sum& sum, unsigned) { store<<<1, 2048>>>(sum.total, 0); });
  rung("racy", [](Sum& sum, unsigned) { hand_over_without_barrier<<<1, 64>>>(sum.values, sum.total); });
  rung("slow", [](Sum&, unsigned) { work_for(4); });
  rung("stopped", [](Sum&, unsigned) { ladder::check(cudaErrorLaunchTimeout); });
  rung("many_registers", [](Sum& sum, unsigned block) {
    if (!ladder::on_gpu && block > 544) ladder::check(cudaErrorLaunchOutOfResources);  // as a card would say
    sum_in_many_registers<<<1, block>>>(sum.values, sum.total, sum.count);
  });
  rung("reads_nothing", [](Sum& sum, unsigned) {  // right for --values highest
    store<<<1, 1>>>(sum.total, static_cast<long long>(sum.count) * Sum::largest_magnitude);
  });
  rung("in_place", [=](Sum& sum, unsigned block) {
    right(sum, block);
    cudaMemsetAsync(const_cast<int*>(sum.values) + 2, 0, sizeof(int));
  });
  rung("right_once", [=](Sum& sum, unsigned block) {
    static int runs = 0;
    if (runs++ == 0) right(sum, block);
  });
  rung("large_shared", [](Sum& sum, unsigned) {
    sum_alone<<<1, 1, ladder::ask_for_shared(sum_alone, 60 << 10)>>>(sum.values, sum.total, sum.count);
  });
  rung("fault", [](Sum&, unsigned) { store<<<1, 1>>>(nullptr, 0); });
  rung("right_again", right);
  return exercise.run();
}
