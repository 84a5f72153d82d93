#include "occupancy.hpp"

#include <algorithm>

#include "api_call.hpp"
#include "machine/rounding.hpp"

namespace ladder::simulator::runtime {
namespace {

// An SM has four partitions, each with its own registers. A thread gets registers eight at a time.
constexpr unsigned partitions = 4, register_granule = 8;
constexpr unsigned registers_per_lane = h100::registers_per_multiprocessor / partitions / warp_size;

constexpr size_t shared_granule = 128;
constexpr size_t carveouts_in_kib[] = {8, 16, 32, 64, 100, 132, 164, 196, 228};

// A cluster must lie within one GPC, which is a group of SMs. Their sizes differ from one H100 to the next.
constexpr unsigned gpc_sizes[] = {16, 16, 16, 16, 16, 16, 18, 18};

// The part of an SM's L1 cache that serves as shared memory. It always has room for one block.
size_t carveout_bytes(const Function& function, size_t bytes_per_block) {
  const size_t percent = function.carveout == cudaSharedmemCarveoutDefault ? 100 : function.carveout;
  const size_t wanted = std::max(bytes_per_block, h100::shared_bytes_per_multiprocessor * percent / 100);
  for (const size_t kib : carveouts_in_kib)
    if (kib << 10 >= wanted) return kib << 10;
  return 0;
}

unsigned blocks_for(const Function& function, const cudaLaunchConfig_t& config) {
  return blocks_per_multiprocessor(function, shape_of(config.blockDim).count(), config.dynamicSmemBytes);
}

}  // namespace

unsigned registers_of(const Kernel& kernel) {
  const unsigned threads = std::clamp(kernel.max_threads.value_or(1), 1U, h100::max_threads_per_block);
  const unsigned warps_per_partition = divide_up(threads, warp_size * partitions);
  const unsigned room = registers_per_lane / warps_per_partition / register_granule * register_granule;
  return std::clamp(kernel.registers, 1U, std::min(room, h100::max_registers_per_thread));
}

unsigned warps_that_registers_allow(const Kernel& kernel) {
  return registers_per_lane / round_up(registers_of(kernel), register_granule) * partitions;
}

unsigned max_block_size(const Kernel& kernel) {
  return std::min({warps_that_registers_allow(kernel) * warp_size, h100::max_threads_per_block,
                   kernel.max_threads.value_or(h100::max_threads_per_block)});
}

unsigned max_cluster_size(const Function& function) {
  return h100::max_blocks_per_cluster * (function.allows_large_clusters ? 2 : 1);
}

unsigned blocks_per_multiprocessor(const Function& function, uint64_t threads, size_t dynamic_shared_bytes) {
  require(threads > 0, "a block has no threads");
  if (threads > h100::max_threads_per_block || dynamic_shared_bytes > function.max_dynamic_shared_bytes)
    return 0;
  const Kernel& kernel = *function.kernel;
  const size_t warps =
      std::min(warps_that_registers_allow(kernel), h100::max_threads_per_multiprocessor / warp_size);
  const size_t shared_bytes = round_up(
      kernel.static_shared_bytes + dynamic_shared_bytes + h100::reserved_shared_bytes, shared_granule);
  return std::min<size_t>({h100::max_blocks_per_multiprocessor, warps / divide_up(threads, warp_size),
                           carveout_bytes(function, shared_bytes) / shared_bytes});
}

unsigned resident_clusters(unsigned blocks_per_multiprocessor, uint64_t cluster_size) {
  unsigned clusters = 0, left = settings.multiprocessors;
  for (const unsigned gpc_size : gpc_sizes) {
    const unsigned multiprocessors = std::min(gpc_size, left);
    clusters += multiprocessors * blocks_per_multiprocessor / cluster_size;
    left -= multiprocessors;
  }
  return clusters + left * blocks_per_multiprocessor / cluster_size;
}

std::optional<Dim3> cluster_of(const Function& function, const cudaLaunchConfig_t& config) {
  require(config.numAttrs == 0 || config.attrs != nullptr, "the list of attributes is a null pointer");
  const Kernel& kernel = *function.kernel;
  std::optional<Dim3> cluster = kernel.cluster;
  for (unsigned i = 0; i < config.numAttrs; ++i) {
    if (config.attrs[i].id != cudaLaunchAttributeClusterDimension) continue;
    const auto& asked = config.attrs[i].val.clusterDim;
    cluster = Dim3{asked.x, asked.y, asked.z};
    require(!kernel.cluster || kernel.cluster == cluster, LaunchLimit::cluster,
            "its cluster differs from its __cluster_dims__");
  }
  if (cluster)
    require(cluster->count() > 0 && cluster->count() <= max_cluster_size(function), LaunchLimit::cluster,
            "its cluster has {} blocks, and must have 1 to {}", cluster->count(), max_cluster_size(function));
  return cluster;
}

extern "C" {

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int block_size,
                                                          size_t shared_bytes) {
  return answer([&] {
    at(blocks) = blocks_per_multiprocessor(function_at(kernel), std::max(block_size, 0), shared_bytes);
  });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, const void* kernel, int blocks,
                                                      int block_size) {
  return answer([&] {
    const Function& function = function_at(kernel);
    const int most = blocks_per_multiprocessor(function, std::max(block_size, 0), 0);
    require(blocks > 0 && blocks <= most, "an SM holds 1 to {} such blocks, and not {}", most, blocks);
    const size_t fixed_bytes = function.kernel->static_shared_bytes + h100::reserved_shared_bytes;
    const size_t share = carveout_bytes(function, fixed_bytes) / blocks / shared_granule * shared_granule;
    at(shared_bytes) = std::min(share - fixed_bytes, function.max_dynamic_shared_bytes);
  });
}

cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* kernel,
                                           const cudaLaunchConfig_t* config) {
  return answer([&] {
    const Function& function = function_at(kernel);
    const std::optional<Dim3> cluster = cluster_of(function, at(config));
    require(cluster.has_value(), cudaErrorInvalidClusterSize,
            "neither the kernel nor the launch has a cluster");
    at(clusters) = resident_clusters(blocks_for(function, *config), cluster->count());
  });
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, const void* kernel,
                                                 const cudaLaunchConfig_t* config) {
  return answer([&] {
    const Function& function = function_at(kernel);
    const std::optional<Dim3>& required = function.kernel->cluster;
    const uint64_t largest = required ? required->count() : max_cluster_size(function);
    at(blocks) = blocks_for(function, at(config)) > 0 ? largest : 0;
  });
}

}  // extern "C"
}  // namespace ladder::simulator::runtime
