// How rungs are timed. docs/measuring.md gives the reasons.
#pragma once

#include <functional>
#include <ladder/buffers.hpp>
#include <memory>
#include <vector>

namespace ladder {

struct Timing {
  double median_ms = 0;
  double noise = 0;  // the interquartile range over the median
  size_t samples = 0;
};

using Event = std::shared_ptr<std::remove_pointer_t<cudaEvent_t>>;
Event create_event();
double milliseconds_between(const Event& start, const Event& stop);

// Times the device's work between two events, starting from a cold L2 cache.
class Stopwatch {
 public:
  Stopwatch();
  double milliseconds_of(const std::function<void()>& work);
  // Times `work` by the host's clock. `work` must itself wait for whatever it asks of the device.
  double host_milliseconds_of(const std::function<void()>& work);

 private:
  size_t flush_bytes_;
  DeviceMemory flush_buffer_;
  Event start_, stop_;
};

// Samples the rungs in turn, so that all see the same clocks. `sample(i)` gives rung i's milliseconds.
std::vector<Timing> sample_in_turn(size_t rungs, const std::function<double(size_t)>& sample);

Timing summarize(std::vector<double> milliseconds);

struct MemoryBus {
  static MemoryBus of_device(int (*attribute)(cudaDeviceAttr) = device_attribute);

  // True if a pass over `bytes` took less time than the bus needs for what L2 cannot hold.
  bool is_outrun(size_t bytes, double milliseconds) const;

  double bytes_per_second, l2_bytes;
};

}  // namespace ladder
