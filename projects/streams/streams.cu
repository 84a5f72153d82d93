// Bytes start in the host's memory, a kernel changes them, and they end in the host's memory again. The
// kernel is the same in every rung. The rungs differ in how the bytes travel, and in what runs at once.
#include <array>
#include <cstdlib>
#include <ladder/baselines/pcie_copy.hpp>
#include <ladder/exercise.hpp>

using ladder::check;

// ---- Three kinds of host memory ----

// The operating system may move *pageable* memory at any time, so the GPU cannot read it directly.
std::shared_ptr<void> pageable(size_t bytes) {
  return {operator new(bytes), [](void* memory) { operator delete(memory); }};
}

// *Pinned* memory stays in its place, so the GPU's copy engines can reach it without the CPU's help.
std::shared_ptr<void> pinned(size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes));
  return {memory, cudaFreeHost};
}

// *Managed* memory has one address for the host and the GPU. Each page migrates to whichever one uses it.
std::shared_ptr<void> managed(size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocManaged(&memory, bytes));
  return {memory, cudaFree};
}

// ---- The problem ----

// This stands for any work on the data. More rounds make the kernel take longer.
__host__ __device__ uint8_t scrambled(uint8_t byte, unsigned rounds) {
  for (unsigned round = 0; round < rounds; ++round) byte = (byte ^ byte >> 3) * 5 + 1;
  return byte;
}

// The last two rungs have this many chunks on the GPU at a time, each in its own slot of GPU memory.
constexpr unsigned slots = 4;

struct RoundTrip : ladder::Problem {
  size_t count, chunk_bytes;
  unsigned rounds;
  uint8_t *on_gpu, *slot_memory;
  std::array<cudaStream_t, slots> streams{};
  std::array<cudaEvent_t, slots> copied_in{}, processed{}, copied_out{};

  static ladder::Description describe() {
    using ladder::Option;
    std::vector<ladder::Case> awkward = {{{1}}, {{3}}, {{33}}, {{1025}}, {{50021}}};
    for (const char* chunks : {"1", "3", "5", "101"}) awkward.push_back({{4099}, {{"--chunks", chunks}}});
    return {.name = "streams",
            .title = "Bytes in, a kernel, bytes out",
            .standard = {{{1 << 30}}},
            .awkward = awkward,
            .options = {Option::integer("--chunks", "The pieces that the last two rungs cut the bytes into",
                                        32, 1, 4096),
                        Option::integer("--rounds", "The kernel's work on each byte", 32, 1, 4096)},
            .explained = {1 << 13},
            .has_ceiling = false};  // The ceiling is the bus to the host, and not the GPU's memory.
  }

  explicit RoundTrip(const ladder::Case& chosen)
      : count(chosen.size.count()),
        chunk_bytes((count - 1) / chosen.integer("--chunks") + 1),
        rounds(chosen.integer("--rounds")),
        random_(chosen.seed) {
    on_gpu = buffers.in_place(
        "bytes", buffers.input<uint8_t>("start", count, [&](size_t i) { return random_.bits(i); }));
    slot_memory = workspace<uint8_t>("slots", slots * chunk_bytes);

    // A program makes its memory, streams and events once, because making them is slow.
    for (const auto allocate : {pageable, pinned, managed}) on_host(allocate);
    for (cudaStream_t& stream : streams) check(cudaStreamCreate(&stream));
    for (auto* events : {&copied_in, &processed, &copied_out}) {
      for (cudaEvent_t& event : *events) check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    }
  }

  ~RoundTrip() override {
    for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
    for (const auto& events : {copied_in, processed, copied_out}) {
      for (cudaEvent_t event : events) cudaEventDestroy(event);
    }
  }

  // Returns the bytes in that kind of host memory. A rung must leave its result in the same place.
  uint8_t* on_host(ladder::HostAllocator allocate) { return buffers.host_twin(on_gpu, allocate); }

  // Before this is called, the harness copies the host's result into on_gpu.
  ladder::Mistake find_mistake(ladder::Kind) const override {
    uint8_t table[256];
    for (unsigned byte = 0; byte < 256; ++byte) table[byte] = scrambled(byte, rounds);
    return ladder::compare("bytes", on_gpu, count, [&](size_t i) { return table[random_.bits(i) % 256]; });
  }
  ladder::Work work() const override { return {.bytes = 2 * count, .items = count}; }
  ladder::Facts answer() const override { return {{"byte_sum", ladder::sum_of<long long>(on_gpu, count)}}; }
  std::vector<ladder::Baseline> baselines() override {
    return {ladder::pcie_copy(count), ladder::duplex_copy(count)};
  }

 private:
  ladder::Random random_;
};

// ---- The solutions ----

__global__ void scramble(uint8_t* bytes, size_t count, unsigned rounds) {
  const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) bytes[index] = scrambled(bytes[index], rounds);
}

// Some or all of the bytes, with the three steps of their trip. Each step is queued in a *stream*. The work
// in one stream runs in order, and the work in different streams may run at the same time.
struct Chunk {
  uint8_t *on_host, *on_gpu;
  size_t count;
  unsigned rounds, block;

  void copy_in(cudaStream_t stream) const {
    ladder::on_timeline("copy in", stream, [&] {
      check(cudaMemcpyAsync(on_gpu, on_host, count, cudaMemcpyHostToDevice, stream));
    });
  }
  void process(cudaStream_t stream) const {
    ladder::on_timeline("kernel", stream, [&] {
      scramble<<<ladder::blocks_for(count, block), block, 0, stream>>>(on_gpu, count, rounds);
    });
  }
  void copy_out(cudaStream_t stream) const {
    ladder::on_timeline("copy out", stream, [&] {
      check(cudaMemcpyAsync(on_host, on_gpu, count, cudaMemcpyDeviceToHost, stream));
    });
  }
};

// Each rung only queues its work. The harness then waits for the GPU, and the host's clock times it all.
void in_one_stream(const Chunk& chunk, cudaStream_t stream) {
  chunk.copy_in(stream);
  chunk.process(stream);
  chunk.copy_out(stream);
}

// There are no copies. The kernel's first access to a page is a *page fault*, which stalls the warp until the
// driver has moved the page. The host's reads then bring the pages back in the same way.
void migrate_on_demand(RoundTrip& trip, unsigned block) {
  uint8_t* bytes = trip.on_host(managed);
  Chunk{bytes, bytes, trip.count, trip.rounds, block}.process(trip.streams[0]);
  check(cudaStreamSynchronize(trip.streams[0]));
  ladder::on_timeline("copy out", trip.streams[0], [&] {
    constexpr size_t page_bytes = 4096;
    for (size_t i = 0; i < trip.count; i += page_bytes) {
      [[maybe_unused]] const volatile uint8_t byte = bytes[i];
    }
  });
}

// CUDA 13 changed how this call names a place.
void prefetch(const uint8_t* bytes, size_t count, bool to_gpu, cudaStream_t stream) {
#if CUDART_VERSION >= 13000
  const cudaMemLocation place{to_gpu ? cudaMemLocationTypeDevice : cudaMemLocationTypeHost, 0};
  check(cudaMemPrefetchAsync(bytes, count, place, 0, stream));
#else
  check(cudaMemPrefetchAsync(bytes, count, to_gpu ? 0 : cudaCpuDeviceId, stream));
#endif
}

// A *prefetch* moves all the pages before they are needed, so there are no page faults.
void migrate_ahead(RoundTrip& trip, unsigned block) {
  if (!ladder::device_attribute(cudaDevAttrConcurrentManagedAccess))
    throw ladder::Skip("this system cannot prefetch managed memory");
  uint8_t* bytes = trip.on_host(managed);
  cudaStream_t stream = trip.streams[0];
  ladder::on_timeline("copy in", stream, [&] { prefetch(bytes, trip.count, true, stream); });
  Chunk{bytes, bytes, trip.count, trip.rounds, block}.process(stream);
  ladder::on_timeline("copy out", stream, [&] { prefetch(bytes, trip.count, false, stream); });
}

// Cuts the pinned bytes into chunks. Chunk i uses slot i % slots on the GPU.
std::vector<Chunk> chunks_of(RoundTrip& trip, unsigned block) {
  uint8_t* bytes = trip.on_host(pinned);
  std::vector<Chunk> chunks;
  for (size_t first = 0; first < trip.count; first += trip.chunk_bytes) {
    uint8_t* slot = trip.slot_memory + chunks.size() % slots * trip.chunk_bytes;
    chunks.push_back(
        {bytes + first, slot, std::min(trip.chunk_bytes, trip.count - first), trip.rounds, block});
  }
  return chunks;
}

// Each slot has its own stream. The stream's order keeps a chunk's steps in order, and keeps the next chunk
// out of the slot until this one has left.
void stream_per_slot(RoundTrip& trip, unsigned block) {
  const std::vector<Chunk> chunks = chunks_of(trip, block);
  for (size_t i = 0; i < chunks.size(); ++i) in_one_stream(chunks[i], trip.streams[i % slots]);
}

// Each step has its own stream, as it has its own hardware: two copy engines and the SMs. *Events* order the
// work of different streams, and the host waits for none of it.
void stream_per_step(RoundTrip& trip, unsigned block) {
  const std::vector<Chunk> chunks = chunks_of(trip, block);
  cudaStream_t in = trip.streams[0], compute = trip.streams[1], out = trip.streams[2];
  // practice: For each chunk, call copy_in(in), process(compute) and copy_out(out). Order them with
  //   cudaEventRecord(event, stream) and cudaStreamWaitEvent(stream, event), and with no wait on the host.
  //   Chunk i uses slot i % slots, and trip.copied_in, processed and copied_out have an event for each slot.
  //   The budget allows 34 of the 96 copies and launches to have to run one after another.
  // budget stream_per_step: critical_path 34
  for (size_t i = 0; i < chunks.size(); ++i) {
    const size_t slot = i % slots;
    // A wait is for the event's latest record, which here is that of the slot's previous chunk.
    if (i >= slots) check(cudaStreamWaitEvent(in, trip.copied_out[slot]));
    chunks[i].copy_in(in);
    check(cudaEventRecord(trip.copied_in[slot], in));

    check(cudaStreamWaitEvent(compute, trip.copied_in[slot]));
    chunks[i].process(compute);
    check(cudaEventRecord(trip.processed[slot], compute));

    check(cudaStreamWaitEvent(out, trip.processed[slot]));
    chunks[i].copy_out(out);
    check(cudaEventRecord(trip.copied_out[slot], out));
  }
  // end practice
}

int main(int argc, char** argv) {
  ladder::Exercise<RoundTrip> exercise(argc, argv);
  exercise.round_trip("pageable", ladder::any_blocks, [](RoundTrip& trip, unsigned block) {
    in_one_stream({trip.on_host(pageable), trip.on_gpu, trip.count, trip.rounds, block}, trip.streams[0]);
  });
  exercise.round_trip("pinned", ladder::any_blocks, [](RoundTrip& trip, unsigned block) {
    in_one_stream({trip.on_host(pinned), trip.on_gpu, trip.count, trip.rounds, block}, trip.streams[0]);
  });
  exercise.round_trip("managed", ladder::any_blocks, migrate_on_demand);
  exercise.round_trip("prefetched", ladder::any_blocks, migrate_ahead);
  exercise.round_trip("stream_per_slot", ladder::any_blocks, stream_per_slot);
  exercise.round_trip("stream_per_step", ladder::any_blocks, stream_per_step);
  return exercise.run();
}
