#include "caps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <ladder/device.hpp>
#include <ladder/errors.hpp>
#include <ladder/numbers.hpp>

namespace ladder {
namespace {

constexpr size_t no_cap = SIZE_MAX, kibibyte = 1024;

size_t cap_in(const char* variable, size_t unit) {
  const char* text = std::getenv(variable);
  if (text == nullptr || *text == '\0') return no_cap;
  const std::optional<uint32_t> count = parse_integer<uint32_t>(text);
  if (!count) throw UsageError(fmt::format("{} is '{}': expected a whole number", variable, text));
  return *count * unit;
}

size_t memory_cap() { return cap_in("LADDER_CARD_MIB", kibibyte * kibibyte); }
size_t shared_cap() { return cap_in("LADDER_SHARED_KIB", kibibyte); }

// Memory above the cap is allocated and never freed, so that the libraries are capped too. In the simulator
// that would take the host's memory, so the amount is returned for the caller to subtract.
size_t set_surplus_aside() {
  size_t free = 0, total = 0;
  check(cudaMemGetInfo(&free, &total));
  const size_t surplus = total - std::min(total, memory_cap());
  if (!on_gpu || surplus == 0) return surplus;
  void* ballast = nullptr;
  check(cudaMalloc(&ballast, surplus));
  return 0;
}

size_t static_shared_bytes(const void* kernel) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel));
  return attributes.sharedSizeBytes;
}

}  // namespace

bool is_capped() { return std::min(memory_cap(), shared_cap()) != no_cap; }

size_t free_device_bytes() {
  static const size_t surplus = set_surplus_aside();
  size_t free = 0, total = 0;
  check(cudaMemGetInfo(&free, &total));
  return free - std::min(free, surplus);
}

double watchdog_seconds() {
  constexpr double usual_seconds = 2;  // Windows' limit. CUDA says only whether a limit exists.
  const size_t stated_ms = cap_in("LADDER_WATCHDOG_MS", 1);
  if (stated_ms != no_cap) return static_cast<double>(stated_ms) / 1000;
  return device_attribute(cudaDevAttrKernelExecTimeout) ? usual_seconds : 0;
}

void allow_shared(const void* kernel, size_t dynamic_bytes) {
  static const size_t most =
      std::min<size_t>(device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin), shared_cap());
  if (const size_t bytes = static_shared_bytes(kernel) + dynamic_bytes; bytes > most) {
    throw Skip(fmt::format("needs {} KiB of shared memory, and a block here has {}",
                           (bytes + kibibyte - 1) / kibibyte, most / kibibyte));
  }
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(dynamic_bytes)));
}

}  // namespace ladder
