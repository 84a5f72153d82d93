#include "host_findings.hpp"

#include <cstring>

#include "runtime/pointers.hpp"

namespace ladder::simulator::analysis {
namespace {

using runtime::LaunchLimit;

std::string describe(const Allocation& allocation, Address address) {
  if (allocation.is_freed)
    return fmt::format("{}, which was freed at {{line:{}}}", name_of(allocation), allocation.freed_site);
  const auto offset = static_cast<int64_t>(address - allocation.start);
  return fmt::format("{}{}, which has {} bytes", offset == 0 ? "" : fmt::format("byte {} of ", offset),
                     name_of(allocation), allocation.bytes);
}

std::string describe(const Range& range) {
  const Allocation* nearest = memory::find(address_of(range.start));
  return fmt::format(
      "it asks for {} bytes at {}", range.bytes,
      nearest != nullptr
          ? describe(*nearest, address_of(range.start))
          : "a pointer that should be a device pointer, but is in none of the device's allocations");
}

const char* cure_for_copy(cudaError_t code) {
  if (code == cudaErrorInvalidSymbol)
    return "Pass the __device__ or __constant__ variable itself, with no & or quotes.";
  if (code == cudaErrorInvalidPitchValue)
    return "Each pointer is followed by its own pitch, and the pitches and the width all count bytes.";
  return "Its arguments are the destination, the source, the size in bytes, and a direction that matches "
         "them. With cudaMemcpyDeviceToHost the source is a device pointer, and with cudaMemcpyHostToDevice "
         "the destination is.";
}

const char* cure_for(LaunchLimit limit) {
  switch (limit) {
    case LaunchLimit::empty_grid:
      return "Integer division rounds down. Round the number of blocks up, as (count + threads - 1) / "
             "threads, and skip the launch if there is nothing to do.";
    case LaunchLimit::grid_width:
      return "A number of blocks this large usually comes from a negative value or an overflow.";
    case LaunchLimit::grid_height:
      return "The grid's y limit, and its z limit, is 65,535 blocks. Put the long axis along x, or let each "
             "block loop over several rows.";
    case LaunchLimit::block_size:
      return "A launch takes <<<blocks, threads per block>>>, and a block has at most 1,024 threads, with x, "
             "y and z multiplied together. Use more blocks of fewer threads.";
    case LaunchLimit::launch_bounds:
      return "__launch_bounds__ promises the compiler that no block is larger. Raise it, or use smaller "
             "blocks.";
    case LaunchLimit::shared_memory:
      return "The sum of a block's static and dynamic shared memory is limited to 48 KiB. To have up to 227 "
             "KiB, first call cudaFuncSetAttribute with cudaFuncAttributeMaxDynamicSharedMemorySize.";
    case LaunchLimit::local_memory:
      return "Move the kernel's large arrays into memory from cudaMalloc.";
    case LaunchLimit::registers:
      return "The threads of a block share 65,536 registers. Use smaller blocks, or give the kernel "
             "__launch_bounds__(threads) so that the compiler makes it fit.";
    case LaunchLimit::cluster:
      return "A cluster has at most 8 blocks, and each dimension of the grid must be a multiple of the "
             "cluster's.";
    case LaunchLimit::cooperative:
      break;
  }
  return "All the blocks of a cooperative launch must fit on the GPU at the same time. Size the grid with "
         "cudaOccupancyMaxActiveBlocksPerMultiprocessor, and loop over the rest of the work.";
}

struct Unwritten {
  size_t words = 0, first_offset = 0;
};

// The gaps between the rows of a copy, or of pitched memory, are nobody's to write.
Unwritten find_unwritten(const Allocation& allocation, const Range& range) {
  constexpr size_t word = sizeof unwritten_word;
  const size_t start = address_of(range.start) - allocation.start;
  Unwritten found;
  for (size_t offset = (start + word - 1) / word * word; offset + word <= start + range.bytes;
       offset += word) {
    if (std::memcmp(allocation.data + offset, &unwritten_word, word) != 0) continue;
    if ((offset - start) % range.pitch + word > range.row_bytes) continue;
    if (allocation.pitch != 0 && offset % allocation.pitch + word > allocation.row_bytes) continue;
    if (found.words++ == 0) found.first_offset = offset;
  }
  return found;
}

// A copy of part of each slice of a volume skips whole rows, which its range does not show.
bool skips_rows(const runtime::Operation& copy) {
  const auto& asked = std::get<cudaMemcpy3DParms>(copy.parameters);
  return asked.extent.depth > 1 && asked.extent.height != asked.srcPtr.ysize;
}

}  // namespace

void report_on_host(Finding finding) {
  const Site second = finding.places.size() > 1 ? finding.places[1].site : 0;
  if (report().has(finding.kind, finding.places[0].site, second, finding.weight)) return;
  report().add(std::move(finding));
  report().save();
}

void report_refused_copy(const runtime::Error& error) {
  const auto* bad = dynamic_cast<const runtime::BadRange*>(&error);
  report().note_refused_call();
  report_on_host({FindingKind::out_of_bounds,
                  "A copy or a clear that CUDA refuses",
                  {{report().sites.of_this_call(), bad != nullptr ? describe(bad->range) : error.what()}},
                  fmt::format("The call does nothing but return an error. {}", cure_for_copy(error.code))});
}

void report_refused_launch(const Kernel& kernel, const runtime::BadLaunch& error) {
  report().note_refused_call();
  report_on_host(
      {FindingKind::launch,
       "An invalid launch",
       {{report().sites.of_this_call(), fmt::format("`{}` never runs: {}", kernel.name, error.what())}},
       fmt::format("{} A launch fails silently unless you call cudaGetLastError() after it.",
                   cure_for(error.limit))});
}

void report_refused_graph(const runtime::Error& error) {
  report().note_refused_call();
  report_on_host({FindingKind::launch,
                  "A graph's launch that CUDA refuses",
                  {{report().sites.of_this_call(), fmt::format("the graph does not run: {}", error.what())}},
                  "Free what a graph allocates exactly once for each launch: in the graph, or after it. Or "
                  "instantiate it "
                  "with cudaGraphInstantiateFlagAutoFreeOnLaunch."});
}

void report_host_crash(const Allocation& allocation, Address address, Site site) {
  const std::vector<Place> places{{site, "the host touches " + describe(allocation, address)}};
  if (runtime::is_on_device(allocation)) {
    report_on_host({FindingKind::out_of_bounds, "The host touches device memory", places,
                    "Only kernels can dereference a device pointer. Copy the data with cudaMemcpy, or "
                    "allocate it with cudaMallocManaged."});
  } else if (allocation.is_freed) {
    report_on_host({FindingKind::out_of_bounds, "The host touches freed memory", places,
                    "Free the memory after its last use."});
  }
}

void note_idle_lanes(const Launch& launch, Site site) {
  // A few small blocks cost nothing, and are how programs try things out.
  constexpr uint64_t many_blocks = 64;
  const uint64_t threads = launch.block.count(), blocks = launch.grid.count();
  if (threads >= warp_size / 2 || blocks < many_blocks || !report().is_counting()) return;
  report_on_host(
      {FindingKind::idle_lanes,
       "Blocks that leave most lanes idle",
       {{site, fmt::format("`{}` has {} blocks of {} thread{}, so {} of each warp's {} lanes are idle",
                           launch.kernel->name, blocks, threads, threads == 1 ? "" : "s", warp_size - threads,
                           warp_size)}},
       "A block always occupies whole warps of 32 threads. Launch fewer blocks of 128 or 256 threads; the "
       "order is <<<blocks, threads per block>>>.",
       Weight::note});
}

void note_unwritten_copied_back(const runtime::Operation& copy) {
  const Work& work = *copy.work;
  if (work.reads.empty() || skips_rows(copy) || report().has_refused_call()) return;
  const Range& range = work.reads.front();
  const Allocation* source = runtime::allocation_at(range.start);
  const Allocation* target =
      work.writes.empty() ? nullptr : runtime::allocation_at(work.writes.front().start);
  if (source == nullptr || source->kind == MemoryKind::pinned || source->kind == MemoryKind::registered)
    return;
  if (target != nullptr && runtime::is_on_device(*target)) return;
  if (report().has(FindingKind::uninitialized, copy.site, 0, Weight::note)) return;

  // Among millions of random words, one may equal the filler by chance.
  const Unwritten found = find_unwritten(*source, range);
  if (found.words <= range.bytes >> 24) return;
  report_on_host(
      {FindingKind::uninitialized,
       "Unwritten memory is copied back",
       {{copy.site, fmt::format("it copies {} bytes of {} that nothing has written, the first at byte {}",
                                found.words * sizeof unwritten_word, name_of(*source), found.first_offset)}},
       "Fresh memory is often zero on a GPU, but nothing promises that. If the host uses these bytes, make "
       "sure that the kernel writes every element, or clear them with cudaMemset. The padding in a struct "
       "does not matter.",
       Weight::note});
}

}  // namespace ladder::simulator::analysis
