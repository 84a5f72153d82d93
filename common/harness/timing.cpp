#include "timing.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>

namespace ladder {
namespace {

constexpr size_t least_samples = 10, least_samples_if_slow = 3, most_samples = 100;
constexpr double enough_ms = 300, slow_ms = 5000;  // of one rung's samples together

bool has_enough(const std::vector<double>& samples) {
  const double total_ms = std::accumulate(samples.begin(), samples.end(), 0.0);
  return samples.size() >= (total_ms > slow_ms     ? least_samples_if_slow
                            : total_ms > enough_ms ? least_samples
                                                   : most_samples);
}

double quantile(const std::vector<double>& sorted, double fraction) {
  const double position = fraction * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(position);
  const size_t above = std::min(below + 1, sorted.size() - 1);
  return sorted[below] + (sorted[above] - sorted[below]) * (position - static_cast<double>(below));
}

}  // namespace

Event create_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event));
  return {event, cudaEventDestroy};
}

double milliseconds_between(const Event& start, const Event& stop) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()));
  return milliseconds;
}

Stopwatch::Stopwatch()
    : flush_bytes_(2 * static_cast<size_t>(device_attribute(cudaDevAttrL2CacheSize))),
      flush_buffer_(allocate_device(flush_bytes_)),
      start_(create_event()),
      stop_(create_event()) {}

double Stopwatch::milliseconds_of(const std::function<void()>& work) {
  // The flush also keeps the device busy while the host queues the rest, which hides the launch's latency.
  check(cudaMemsetAsync(flush_buffer_.get(), 0, flush_bytes_));
  check(cudaEventRecord(start_.get()));
  work();
  check(cudaEventRecord(stop_.get()));
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
  return milliseconds_between(start_, stop_);
}

double Stopwatch::host_milliseconds_of(const std::function<void()>& work) {
  check(cudaMemset(flush_buffer_.get(), 0, flush_bytes_));
  check(cudaDeviceSynchronize());
  const auto start = std::chrono::steady_clock::now();
  work();
  const auto stop = std::chrono::steady_clock::now();
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
  return std::chrono::duration<double, std::milli>(stop - start).count();
}

std::vector<Timing> sample_in_turn(size_t rungs, const std::function<double(size_t)>& sample) {
  for (size_t rung = 0; rung < rungs; ++rung) sample(rung);  // to warm up
  std::vector<std::vector<double>> samples(rungs);
  while (!std::all_of(samples.begin(), samples.end(), has_enough)) {
    for (size_t rung = 0; rung < rungs; ++rung) {
      if (!has_enough(samples[rung])) samples[rung].push_back(sample(rung));
    }
  }
  std::vector<Timing> timings(rungs);
  std::transform(samples.begin(), samples.end(), timings.begin(), summarize);
  return timings;
}

Timing summarize(std::vector<double> milliseconds) {
  std::sort(milliseconds.begin(), milliseconds.end());
  const double median = quantile(milliseconds, 0.5);
  return {median, (quantile(milliseconds, 0.75) - quantile(milliseconds, 0.25)) / median,
          milliseconds.size()};
}

MemoryBus MemoryBus::of_device(int (*attribute)(cudaDeviceAttr)) {
  // A GPU that shares the host's memory, as a Jetson's does, reports a clock and a width that are not its
  // bus's.
  if (attribute(cudaDevAttrIntegrated)) return {};
  const double transfers_per_second = 2 * 1000.0 * attribute(cudaDevAttrMemoryClockRate);  // from kHz, DDR
  return {transfers_per_second * attribute(cudaDevAttrGlobalMemoryBusWidth) / 8,
          static_cast<double>(attribute(cudaDevAttrL2CacheSize))};
}

bool MemoryBus::is_outrun(size_t bytes, double milliseconds) const {
  return bytes_per_second > 0 &&
         static_cast<double>(bytes) - l2_bytes > bytes_per_second * milliseconds / 1000;
}

}  // namespace ladder
