// Launching a kernel: the limits that a GPU holds it to, and the work that runs its grid.
#include <cstring>

#include "machine/grid.hpp"
#include "occupancy.hpp"
#include "streams.hpp"

namespace ladder::simulator::runtime {
namespace {

// A launch's arguments are evaluated between the push and the pop of its <<<...>>>, and may launch too.
struct PushedConfiguration {
  cudaLaunchConfig_t config;
  PushedConfiguration* outer;
};

thread_local PushedConfiguration* innermost = nullptr;

struct OwnedLaunch {
  Launch launch;
  std::shared_ptr<Module> module;  // A graph may outlive the library that its kernel came from.
  std::vector<void*> arguments{};  // where each lies in `launch.parameters`
};

void check_axis(char axis, unsigned blocks, unsigned most_blocks, unsigned threads, unsigned most_threads) {
  require(blocks > 0, LaunchLimit::empty_grid, "its grid has 0 blocks along {}", axis);
  require(blocks <= most_blocks, axis == 'x' ? LaunchLimit::grid_width : LaunchLimit::grid_height,
          "its grid has {} blocks along {}, and the limit is {}", blocks, axis, most_blocks);
  require(threads > 0 && threads <= most_threads, LaunchLimit::block_size,
          "its block has {} threads along {}, and must have 1 to {}", threads, axis, most_threads);
}

void check_limits(const Function& function, const Launch& launch) {
  const Kernel& kernel = *function.kernel;
  const Dim3 grid = launch.grid, block = launch.block, cluster = launch.cluster;
  check_axis('x', grid.x, h100::max_grid.x, block.x, h100::max_block.x);
  check_axis('y', grid.y, h100::max_grid.y, block.y, h100::max_block.y);
  check_axis('z', grid.z, h100::max_grid.z, block.z, h100::max_block.z);

  const uint64_t threads = block.count();
  require(threads <= h100::max_threads_per_block, LaunchLimit::block_size,
          "its block has {} threads, and the limit is {}", threads, h100::max_threads_per_block);
  if (kernel.max_threads)
    require(threads <= *kernel.max_threads, LaunchLimit::launch_bounds,
            "its block has {} threads, and its __launch_bounds__ allow {}", threads, *kernel.max_threads);
  require(launch.dynamic_shared_bytes <= function.max_dynamic_shared_bytes, LaunchLimit::shared_memory,
          "it asks for {} bytes of dynamic shared memory beside {} of static, and may have {} in all",
          launch.dynamic_shared_bytes, kernel.static_shared_bytes,
          function.max_dynamic_shared_bytes + kernel.static_shared_bytes);
  require(kernel.local_bytes <= h100::max_local_bytes, LaunchLimit::local_memory,
          "each of its threads needs {} bytes of local memory, and the limit is {}", kernel.local_bytes,
          h100::max_local_bytes);
  require(threads <= max_block_size(kernel), LaunchLimit::registers,
          "each of its threads needs about {} registers, so a block can have {} threads and not {}",
          registers_of(kernel), max_block_size(kernel), threads);
  require(grid.x % cluster.x == 0 && grid.y % cluster.y == 0 && grid.z % cluster.z == 0, LaunchLimit::cluster,
          "its grid is not a whole number of clusters");
}

Launch plan(const Function& function, const cudaLaunchConfig_t& config) try {
  Launch launch;
  launch.kernel = function.kernel;
  launch.grid = shape_of(config.gridDim);
  launch.block = shape_of(config.blockDim);
  launch.cluster = cluster_of(function, config).value_or(Dim3{});
  launch.dynamic_shared_bytes = config.dynamicSmemBytes;
  for (unsigned i = 0; i < config.numAttrs; ++i)
    if (config.attrs[i].id == cudaLaunchAttributeCooperative)
      launch.is_cooperative = config.attrs[i].val.cooperative != 0;
  check_limits(function, launch);

  const unsigned blocks = blocks_per_multiprocessor(function, launch.block.count(), config.dynamicSmemBytes);
  launch.resident_blocks = resident_clusters(blocks, launch.cluster.count()) * launch.cluster.count();
  require(!launch.is_cooperative || launch.grid.count() <= launch.resident_blocks, LaunchLimit::cooperative,
          "its grid has {} blocks, and the GPU holds {} at once", launch.grid.count(),
          launch.resident_blocks);
  return launch;
} catch (const BadLaunch& error) {
  if (observer != nullptr) observer->launch_refused(*function.kernel, error);
  fail(error.code, "{} never runs: {}", function.kernel->name, error.what());
}

void copy_arguments(OwnedLaunch& owned, void** arguments) {
  const Kernel& kernel = *owned.launch.kernel;
  owned.launch.parameters.resize(kernel.parameter_bytes);
  for (size_t i = 0; i < kernel.parameters.size(); ++i) {
    if (arguments == nullptr || arguments[i] == nullptr)
      fail(cudaErrorInvalidValue, "the address of argument {} of {} is a null pointer", i + 1, kernel.name);
    const auto [offset, bytes] = kernel.parameters[i];
    owned.arguments.push_back(std::memcpy(owned.launch.parameters.data() + offset, arguments[i], bytes));
  }
}

cudaError_t code_of(FaultKind kind) {
  switch (kind) {
    case FaultKind::illegal_address:
      return cudaErrorIllegalAddress;
    case FaultKind::misaligned_address:
      return cudaErrorMisalignedAddress;
    case FaultKind::illegal_instruction:
      return cudaErrorIllegalInstruction;
    case FaultKind::assertion:
      return cudaErrorAssert;
    case FaultKind::hang:
      return settings.is_strict ? cudaErrorLaunchFailure : cudaErrorLaunchTimeout;
    case FaultKind::timeout:
      return cudaErrorLaunchTimeout;
    case FaultKind::trap:
      break;
  }
  return cudaErrorLaunchFailure;
}

void run(const Launch& launch, uint32_t site) {
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  const Outcome outcome = observer != nullptr ? observer->run(launch, site) : run_grid(launch);
  hold_printed(outcome.printed);
  if (outcome.fault) throw Error(code_of(outcome.fault->kind), outcome.fault->message);
}

Operation kernel_operation(const cudaLaunchConfig_t& config, const void* stub, void** arguments) {
  const Function& function = function_at(stub);
  const auto owned = std::make_shared<OwnedLaunch>(OwnedLaunch{plan(function, config), function.module});
  copy_arguments(*owned, arguments);
  const cudaKernelNodeParams parameters{.func = const_cast<void*>(stub),
                                        .gridDim = config.gridDim,
                                        .blockDim = config.blockDim,
                                        .sharedMemBytes = static_cast<unsigned>(config.dynamicSmemBytes),
                                        .kernelParams = owned->arguments.data(),
                                        .extra = nullptr};
  const uint32_t site = site_of_call();
  Work work{.name = function.kernel->name, .run = [owned, site] { run(owned->launch, site); }};
  return {cudaGraphNodeTypeKernel, shared(std::move(work)), parameters, &owned->launch, site};
}

}  // namespace

Operation operation_for(const cudaKernelNodeParams& launch) {
  if (launch.extra != nullptr) refuse("a kernel node whose arguments are in `extra`");
  return kernel_operation({launch.gridDim, launch.blockDim, launch.sharedMemBytes, nullptr, nullptr, 0},
                          launch.func, launch.kernelParams);
}

extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  innermost = new PushedConfiguration{{grid, block, shared_bytes, stream, nullptr, 0}, innermost};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, cudaStream_t* stream) {
  // A kernel that is called through a plain function pointer has no configuration. Its empty grid is refused.
  const std::unique_ptr<PushedConfiguration> pushed(innermost);
  const cudaLaunchConfig_t config =
      pushed ? pushed->config : cudaLaunchConfig_t{0, 0, 0, nullptr, nullptr, 0};
  *grid = config.gridDim;
  *block = config.blockDim;
  *shared_bytes = config.dynamicSmemBytes;
  *stream = config.stream;
  if (!pushed) return cudaErrorMissingConfiguration;
  innermost = pushed->outer;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** arguments) {
  return answer([&] { issue(at(config).stream, kernel_operation(at(config), kernel, arguments)); });
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                             cudaStream_t stream) {
  const cudaLaunchConfig_t config{grid, block, shared_bytes, stream, nullptr, 0};
  return cudaLaunchKernelExC(&config, kernel, arguments);
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  cudaLaunchAttribute cooperative{cudaLaunchAttributeCooperative, {.cooperative = 1}};
  const cudaLaunchConfig_t config{grid, block, shared_bytes, stream, &cooperative, 1};
  return cudaLaunchKernelExC(&config, kernel, arguments);
}

}  // extern "C"
}  // namespace ladder::simulator::runtime
