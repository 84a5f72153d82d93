#include "memory.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <ladder/device.hpp>
#include <ladder/errors.hpp>

#include "caps.hpp"

namespace ladder {
namespace {

constexpr double mebibyte = 1 << 20;

// Memory reserved for the harness: guard bands, the buffer that flushes L2, the pieces in which outputs are
// checked, and a library's scratch. The simulator flushes nothing.
constexpr Footprint reserve{.device_bytes = (on_gpu ? 256 : 24) * mebibyte, .host_bytes = 256 * mebibyte};

double available_host_bytes() {
  double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  std::ifstream meminfo("/proc/meminfo");
  for (std::string word; meminfo >> word;) {
    if (double kibibytes = 0; word == "MemAvailable:" && meminfo >> kibibytes) bytes = 1024 * kibibytes;
  }
  // A container's limit does not show in /proc.
  for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (double limit = 0; std::ifstream(path) >> limit) bytes = std::min(bytes, limit);
  }
  return bytes;
}

std::string amount(double mebibytes) {
  return mebibytes < 1024 ? fmt::format("{:.0f} MiB", mebibytes)
                          : fmt::format("{:.1f} GiB", mebibytes / 1024);
}

void require(FreeMemory free, const std::string& what, Footprint footprint) {
  if (free.holds(footprint)) return;
  const auto refusal = [&](double needed, const char* where, double available) {
    return UsageError(fmt::format("{} needs {} of {}, and {} is free", what,
                                  amount(std::ceil(needed / mebibyte)), where,
                                  amount(std::floor(available / mebibyte))));
  };
  const double both = footprint.device_bytes + footprint.host_bytes;
  if (!on_gpu && both > free.host_bytes) throw refusal(both, "memory", free.host_bytes);
  if (footprint.host_bytes > free.host_bytes)
    throw refusal(footprint.host_bytes, "host memory", free.host_bytes);
  throw refusal(footprint.device_bytes, "the GPU's memory", free.device_bytes);
}

FreeMemory free_beyond(Footprint kept) {
  return {std::max(0.0, static_cast<double>(free_device_bytes()) - kept.device_bytes),
          std::max(0.0, available_host_bytes() - kept.host_bytes)};
}

}  // namespace

bool FreeMemory::holds(Footprint footprint) const {
  if (!on_gpu) footprint.host_bytes += footprint.device_bytes;
  return footprint.device_bytes <= device_bytes && footprint.host_bytes <= host_bytes;
}

FreeMemory free_memory() { return free_beyond(reserve); }

void require_memory(const std::string& what, Footprint footprint) { require(free_memory(), what, footprint); }

void require_room_for_array(Footprint footprint) {
  require(free_beyond({.host_bytes = reserve.host_bytes}), "an array of this case", footprint);
}

}  // namespace ladder
