#include <algorithm>
#include <ladder/baselines/pcie_copy.hpp>

namespace ladder {

Baseline pcie_copy(size_t bytes) {
  if (!on_gpu) return Baseline::missing("pcie_copy", Kind::ceiling, "needs a GPU");
  // Pinned memory is scarce, and the rate is flat long before this length.
  const size_t piece = std::min(bytes, two_to_the(28));
  void* pinned = nullptr;
  if (cudaMallocHost(&pinned, piece) != cudaSuccess) {
    cudaGetLastError();  // Clear the error, or the next rung would be blamed.
    return Baseline::missing("pcie_copy", Kind::ceiling, "no pinned memory to be had");
  }
  const std::shared_ptr<void> host(pinned, cudaFreeHost);
  const DeviceMemory device = allocate_device(piece);
  const auto there_and_back = [=] {
    for (size_t done = 0; done < bytes; done += piece) {
      const size_t length = std::min(piece, bytes - done);
      check(cudaMemcpyAsync(device.get(), host.get(), length, cudaMemcpyHostToDevice));
      check(cudaMemcpyAsync(host.get(), device.get(), length, cudaMemcpyDeviceToHost));
    }
  };
  return {"pcie_copy", Kind::ceiling, there_and_back, 2 * bytes};
}

}  // namespace ladder
