// The instructions that act on shared state, with seeded operands: mbarriers, clusters, and the TMA's copies.
// Each line of output is a hash of one experiment's results, and hopper.txt holds what a GPU printed.
// nvcc: -lcuda
#include <cuda.h>

#include <cstdint>
#include <cstdio>
#include <cstring>

constexpr unsigned tile_bytes = 4096, tensor_bytes = 1 << 16, result_words = tensor_bytes / 4;

struct Random {
  uint32_t state;

  __host__ __device__ uint32_t below(uint32_t limit) {
    state = state * 1664525 + 1013904223;
    return (state >> 8) % limit;
  }
};

__device__ uint32_t shared_address(const void* pointer) { return __cvta_generic_to_shared(pointer); }

__device__ void initialize(uint32_t barrier, uint32_t count) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(count) : "memory");
}

__device__ uint64_t arrive_expecting(uint32_t barrier, uint32_t bytes) {
  uint64_t state;
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 %0, [%1], %2;"
               : "=l"(state)
               : "r"(barrier), "r"(bytes)
               : "memory");
  return state;
}

__device__ uint32_t has_ended(uint32_t barrier, uint32_t parity) {
  uint32_t result;
  asm volatile(
      "{ .reg .pred p; mbarrier.test_wait.parity.shared::cta.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
      : "=r"(result)
      : "r"(barrier), "r"(parity)
      : "memory");
  return result;
}

// The wait is bounded, so that a mistake gives another hash and does not hang a GPU.
__device__ void await_first_phase(uint32_t barrier) {
  for (int tries = 0; tries < 100000 && !has_ended(barrier, 0); ++tries) __nanosleep(100);
}

__device__ void fence_for_copies() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

__device__ void finish_stores() {
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
}

__device__ void cluster_barrier() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

// Each thread takes an mbarrier of its own through random steps. It keeps the counts only to stay within the
// rules.
__global__ void mbarrier_steps(uint32_t* results) {
  __shared__ uint64_t barriers[128];
  const uint32_t barrier = shared_address(&barriers[threadIdx.x]);
  Random random{threadIdx.x};
  uint32_t expected = 1 + random.below(threadIdx.x % 2 ? 8 : (1 << 20) - 1), pending = expected, bytes = 0;
  initialize(barrier, expected);
  for (unsigned step = 0; step < 128; ++step) {
    const uint32_t kind = pending == 0 ? 0 : random.below(6), more_bytes = random.below(1000);
    uint32_t count = pending == 0 ? 0 : 1 + random.below(pending), seen = 0;
    uint64_t state;
    if (kind == 0) {
      const uint32_t done = random.below(2) ? bytes : bytes / 2;
      if (done > 0)
        asm volatile("mbarrier.complete_tx.relaxed.cta.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(done)
                     : "memory");
      bytes -= done;
      count = 0;
    } else if (kind == 1) {
      asm volatile("mbarrier.expect_tx.relaxed.cta.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(more_bytes)
                   : "memory");
      bytes += more_bytes;
      count = 0;
    } else if (kind == 2) {
      arrive_expecting(barrier, more_bytes);
      bytes += more_bytes;
      count = 1;
    } else if (kind == 3 && count < pending) {
      asm volatile("mbarrier.arrive.noComplete.shared::cta.b64 %0, [%1], %2;"
                   : "=l"(state)
                   : "r"(barrier), "r"(count)
                   : "memory");
      asm volatile("mbarrier.pending_count.b64 %0, %1;" : "=r"(seen) : "l"(state));
    } else if (kind == 4 && count < expected / 2) {
      asm volatile("mbarrier.arrive_drop.shared::cta.b64 %0, [%1], %2;"
                   : "=l"(state)
                   : "r"(barrier), "r"(count)
                   : "memory");
      expected -= count;
    } else {
      asm volatile("mbarrier.arrive.shared::cta.b64 %0, [%1], %2;"
                   : "=l"(state)
                   : "r"(barrier), "r"(count)
                   : "memory");
      asm volatile("{ .reg .pred p; mbarrier.try_wait.shared::cta.b64 p, [%1], %2, 1; selp.b32 %0, 1, 0, p; }"
                   : "=r"(seen)
                   : "r"(barrier), "l"(state)
                   : "memory");
    }
    pending -= count;
    if (pending == 0 && bytes == 0) pending = expected;
    results[threadIdx.x * 128 + step] = seen << 2 | has_ended(barrier, 0) << 1 | has_ended(barrier, 1);
  }
  asm volatile("mbarrier.inval.shared::cta.b64 [%0];" ::"r"(barrier) : "memory");
}

// Each thread writes to a random block's shared memory, adds to another's, and reads a third's.
__global__ void __cluster_dims__(2, 2) distributed_memory(uint32_t* results) {
  __shared__ uint32_t written[4][32], sums[32];
  uint32_t rank, cluster, place, owner, value;
  asm("mov.u32 %0, %%cluster_ctarank; mov.u32 %1, %%clusterid.x;" : "=r"(rank), "=r"(cluster));
  const auto in_block = [](const void* pointer, uint32_t other) {
    uint32_t address;
    asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : "r"(shared_address(pointer)), "r"(other));
    return address;
  };
  const unsigned lane = threadIdx.x, block = blockIdx.y * gridDim.x + blockIdx.x;
  Random random{block * 32 + lane};
  for (auto& row : written) row[lane] = 0;
  sums[lane] = 0;
  cluster_barrier();
  place = in_block(&written[rank][lane], random.below(4));
  asm volatile("st.shared::cluster.u32 [%0], %1;" ::"r"(place), "r"(random.below(1000)) : "memory");
  place = in_block(&sums[lane / 4], random.below(4));
  asm volatile("red.shared::cluster.add.u32 [%0], %1;" ::"r"(place), "r"(random.below(1000)) : "memory");
  cluster_barrier();
  place = in_block(&written[lane % 4][lane], random.below(4));
  asm volatile("ld.shared::cluster.u32 %0, [%1];" : "=r"(value) : "r"(place) : "memory");
  asm("getctarank.shared::cluster.u32 %0, %1;" : "=r"(owner) : "r"(place));
  reinterpret_cast<uint4*>(results)[block * 32 + lane] = {cluster * 4 + rank, owner, value, sums[lane]};
  cluster_barrier();
}

// The first block of a cluster copies a random stretch to some of the blocks. Each then stores its whole
// tile.
__global__ void __cluster_dims__(4) multicast(const char* tensor, uint32_t* results) {
  __shared__ alignas(16) char tile[1024];
  __shared__ uint64_t arrival;
  const uint32_t barrier = shared_address(&arrival), rank = blockIdx.x % 4;
  Random random{blockIdx.x / 4};
  const uint16_t receivers = 1 + random.below(15);
  const uint32_t bytes = 16 * (1 + random.below(32)), to = 16 * random.below(32),
                 from = 16 * random.below(999);
  memset(tile, 7, sizeof tile);
  initialize(barrier, 1);
  fence_for_copies();
  arrive_expecting(barrier, receivers >> rank & 1 ? bytes : 0);
  cluster_barrier();
  if (rank == 0)
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], "
        "%2, [%3], %4;" ::"r"(shared_address(tile + to)),
        "l"(tensor + from), "r"(bytes), "r"(barrier), "h"(receivers)
        : "memory");
  await_first_phase(barrier);
  asm volatile(
      "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 1024;" ::"l"(results + 256 * blockIdx.x),
      "r"(shared_address(tile))
      : "memory");
  finish_stores();
  cluster_barrier();
}

// A box is loaded at one corner, and stored at another. Either may overhang the tensor.
__global__ void copy_box(const __grid_constant__ CUtensorMap source,
                         const __grid_constant__ CUtensorMap target, int3 from, int3 to, uint32_t bytes,
                         uint32_t* tile_as_loaded) {
  __shared__ alignas(1024) uint32_t tile[tile_bytes / 4];
  __shared__ uint64_t arrival;
  const uint32_t barrier = shared_address(&arrival);
  initialize(barrier, 1);
  fence_for_copies();
  arrive_expecting(barrier, bytes);
  asm volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4}], "
      "[%5];" ::"r"(shared_address(tile)),
      "l"(&source), "r"(from.x), "r"(from.y), "r"(from.z), "r"(barrier)
      : "memory");
  await_first_phase(barrier);
  for (unsigned i = 0; i < bytes / 4; ++i) tile_as_loaded[i] = tile[i];
  asm volatile(
      "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];" ::"l"(&target),
      "r"(to.x), "r"(to.y), "r"(to.z), "r"(shared_address(tile))
      : "memory");
  finish_stores();
}

// Each of 32 threads subtracts 96-bit numbers, and asks in which kind of memory three pointers lie.
__global__ void borrows_and_spaces(uint32_t* results) {
  __shared__ int in_shared;
  Random random{threadIdx.x};
  uint32_t a[3], b[3], *out = results + 4 * threadIdx.x;
  for (int i = 0; i < 3; ++i) a[i] = random.below(3) - 1, b[i] = random.below(3) - 1;
  asm("sub.cc.u32 %0, %0, %3; subc.cc.u32 %1, %1, %4; subc.u32 %2, %2, %5;"
      : "+r"(a[0]), "+r"(a[1]), "+r"(a[2])
      : "r"(b[0]), "r"(b[1]), "r"(b[2]));
  memcpy(out, a, sizeof a);
  const void* volatile pointers[] = {results, &in_shared, &random};
  const void* pointer = pointers[threadIdx.x % 3];
  out[3] = __isGlobal(pointer) | __isShared(pointer) << 1 | __isLocal(pointer) << 2;
}

uint32_t* results;
char* tensor;

// Prints a hash of the results, and clears them.
void report(const char* name) {
  static uint32_t words[result_words];
  const cudaError_t error = cudaMemcpy(words, results, sizeof words, cudaMemcpyDeviceToHost);
  uint32_t hash = 0;
  for (const uint32_t word : words) hash = ((hash << 5 | hash >> 27) ^ word) * 0x9e3779b1;
  std::printf("%s: %s %08x\n", name, cudaGetErrorName(error), hash);
  cudaMemset(results, 0, sizeof words);
}

// A swizzle's span is the box's width in bytes.
void copy_random_box(unsigned seed) {
  Random random{seed};
  const auto swizzle = static_cast<CUtensorMapSwizzle>(seed % 4);
  const unsigned size = 1 << seed / 4 % 3, unit = 16 / size;
  const CUtensorMapDataType types[] = {CU_TENSOR_MAP_DATA_TYPE_UINT8, CU_TENSOR_MAP_DATA_TYPE_UINT16,
                                       CU_TENSOR_MAP_DATA_TYPE_UINT32};
  const cuuint64_t extents[] = {unit * (1 + random.below(16)), 1 + random.below(20), 1 + random.below(4)},
                   strides[] = {256, 256 * 20};
  const cuuint32_t box[] = {unit * (seed % 4 ? 1 << seed % 4 : 1 + random.below(8)), 1 + random.below(16),
                            1 + random.below(2)},
                   steps[] = {1, 1, 1};
  const auto map_of = [&](void* start) {
    CUtensorMap map;
    cuTensorMapEncodeTiled(&map, types[seed / 4 % 3], 3, start, extents, strides, box, steps,
                           CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle, CU_TENSOR_MAP_L2_PROMOTION_NONE,
                           CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    return map;
  };
  // Only a load may start before the tensor.
  const auto corner = [&](int least) {
    const auto along = [&](cuuint64_t extent) {
      return least + static_cast<int>(random.below(extent - least));
    };
    return int3{along(extents[0] / unit) * static_cast<int>(unit), along(extents[1]), along(extents[2])};
  };
  const int3 from = corner(-1), to = corner(0);
  copy_box<<<1, 1>>>(map_of(tensor), map_of(results + tile_bytes), from, to, size * box[0] * box[1] * box[2],
                     results);
  char name[32];
  std::snprintf(name, sizeof name, "box %u", seed);
  report(name);
}

int main() {
  static char bytes[tensor_bytes];
  Random random{1};
  for (char& byte : bytes) byte = static_cast<char>(random.below(256));
  cudaMalloc(&tensor, tensor_bytes);
  cudaMemcpy(tensor, bytes, tensor_bytes, cudaMemcpyHostToDevice);
  cudaMalloc(&results, tensor_bytes);
  cudaMemset(results, 0, tensor_bytes);

  mbarrier_steps<<<1, 128>>>(results);
  report("mbarriers");
  distributed_memory<<<dim3(6, 2), 32>>>(results);
  report("distributed shared memory");
  multicast<<<64, 1>>>(tensor, results);
  report("multicast");
  borrows_and_spaces<<<1, 32>>>(results);
  report("borrows and address spaces");
  for (unsigned seed = 0; seed < 48; ++seed) copy_random_box(seed);
}
