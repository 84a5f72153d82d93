#include "machine.hpp"

#include <fmt/format.h>

#include <ladder/errors.hpp>

namespace ladder {
namespace {

std::string version_text(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

// Any of these queries may fail, which leaves its result at zero.
Toolchain find_toolchain() {
  Toolchain toolchain{.built_for = built_architectures()};
#ifdef CUDART_VERSION
  toolchain.runtime_version = CUDART_VERSION;
#endif
  cudaDriverGetVersion(&toolchain.driver_version);
  int major = 0, minor = 0;
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);
  cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, 0);
  toolchain.card_architecture = 10 * major + minor;
  return toolchain;
}

}  // namespace

std::string diagnose(cudaError_t error, const Toolchain& toolchain) {
  const std::string toolkit = version_text(toolchain.runtime_version),
                    driver = version_text(toolchain.driver_version);
  const std::string rebuild =
      fmt::format("rebuild with -DCMAKE_CUDA_ARCHITECTURES={}", toolchain.card_architecture);
  switch (error) {
    case cudaErrorNoKernelImageForDevice:
      return fmt::format("built for {}, but the GPU is sm_{}; {}", toolchain.built_for,
                         toolchain.card_architecture, rebuild);
    case cudaErrorUnsupportedPtxVersion:
      return fmt::format(
          "the driver (CUDA {}) cannot compile PTX from the newer toolkit ({}); {} so that it need not",
          driver, toolkit, rebuild);
    case cudaErrorInsufficientDriver:
      if (toolchain.driver_version == 0) {
        return "no NVIDIA driver is installed (under WSL it belongs in Windows); install one, or use "
               "./ladder run --backend cpu";
      }
      return fmt::format(
          "the driver supports CUDA {}, too old for toolkit {}; update the driver or use an older toolkit",
          driver, toolkit);
    case cudaErrorNoDevice:
      return "the driver sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES, or use ./ladder run "
             "--backend cpu";
    default:
      return "";
  }
}

void throw_if_machine_is_to_blame(cudaError_t error) {
  const std::string diagnosis = diagnose(error, find_toolchain());
  if (!diagnosis.empty()) throw MachineError(diagnosis);
}

Device open_device() {
  if (const cudaError_t error = launch_empty_kernel(); error != cudaSuccess) {
    throw_if_machine_is_to_blame(error);
    throw MachineError(
        fmt::format("the GPU cannot be used: {}; ./ladder doctor may know why", cudaGetErrorString(error)));
  }
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0));
  if (!on_gpu) return {.backend = "cpu", .name = "CPU back end"};
  const Toolchain toolchain = find_toolchain();
  return {"gpu", properties.name, version_text(toolchain.runtime_version),
          version_text(toolchain.driver_version)};
}

}  // namespace ladder
