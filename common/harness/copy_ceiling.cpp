#include <algorithm>
#include <ladder/baselines/ceilings.hpp>

#include "memory.hpp"

namespace ladder {

Baseline copy_ceiling(size_t bytes) {
  if (!on_gpu) return Baseline::missing("copy", Kind::ceiling, "needs a GPU");
  const size_t length = std::min((bytes + 1) / 2, two_to_the(31));  // a longer copy is no faster
  if (!free_memory().holds({.device_bytes = 2.0 * static_cast<double>(length)})) {
    return Baseline::missing("copy", Kind::ceiling, "does not fit beside this case");
  }
  const DeviceMemory from = allocate_device(length), to = allocate_device(length);

  // The source is random bytes, repeated by doubling, because a GPU can move zeros faster than real data.
  auto* source = static_cast<uint8_t*>(from.get());
  size_t filled = std::min(length, two_to_the(20));
  fill_device(source, filled, [random = Random(0)](size_t i) { return random.bits(i); });
  for (; filled < length; filled *= 2) {
    check(cudaMemcpy(source + filled, source, std::min(filled, length - filled), cudaMemcpyDeviceToDevice));
  }
  return {"copy", Kind::ceiling,
          [=] { check(cudaMemcpyAsync(to.get(), from.get(), length, cudaMemcpyDeviceToDevice)); },
          2 * length};
}

}  // namespace ladder
