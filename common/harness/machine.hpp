// The device that this run uses, and what to tell the user when it cannot be used.
#pragma once

#include <ladder/device.hpp>
#include <string>

#include "results.hpp"

namespace ladder {

// Starts the device and runs an empty kernel on it. Throws MachineError.
Device open_device();

struct Toolchain {
  int runtime_version = 0, driver_version = 0;  // 13010 is 13.1; 0 is no driver
  int card_architecture = 0;                    // 90 is sm_90
  std::string built_for;
};

// Returns the cause and the fix if `error` is the machine's fault, or "" if a kernel is to blame.
std::string diagnose(cudaError_t error, const Toolchain& toolchain);
void throw_if_machine_is_to_blame(cudaError_t error);

// These two come from empty_kernel.cu.
cudaError_t launch_empty_kernel();
std::string built_architectures();

}  // namespace ladder
