#include "host_races.hpp"

#include <cstring>

#include "host_findings.hpp"
#include "runtime/pointers.hpp"

namespace ladder::simulator::analysis {
namespace {

using runtime::Task;

// These bound the cost of a program that never waits. Beyond them a race may be missed.
constexpr size_t max_watched_tasks = 2048, max_accesses_per_task = 128;

// A byte that both certainly touch, if one of them writes.
std::optional<size_t> conflict(const KnownFootprint& a, const KnownFootprint& b) {
  if (a.allocation != b.allocation || !(a.is_write || b.is_write)) return {};
  const auto touches = [](const KnownFootprint& footprint, size_t byte) {
    return footprint.is_dense ? byte >= footprint.first && byte < footprint.end
                              : byte == footprint.first || byte == footprint.end - 1;
  };
  for (const size_t byte : {a.first, b.first, a.end - 1, b.end - 1})
    if (touches(a, byte) && touches(b, byte)) return byte;
  return {};
}

std::vector<KnownFootprint> footprints_of(const Work& work) {
  std::vector<KnownFootprint> footprints;
  for (const auto* ranges : {&work.reads, &work.writes}) {
    for (const Range& range : *ranges) {
      const Allocation* allocation = runtime::allocation_at(range.start);
      if (allocation == nullptr || range.bytes == 0) continue;
      const size_t first = address_of(range.start) - allocation->start;
      const bool is_dense = range.row_bytes == range.bytes;
      footprints.push_back({{allocation, first, first + range.bytes, ranges == &work.writes}, is_dense});
    }
  }
  return footprints;
}

// What a kernel will touch is not known before it runs, so every argument that looks like a pointer counts.
std::vector<const Allocation*> pointed_to_by(const Launch& launch) {
  std::vector<const Allocation*> allocations;
  for (size_t at = 0; at + sizeof(Address) <= launch.parameters.size(); at += sizeof(Address)) {
    Address word = 0;
    std::memcpy(&word, launch.parameters.data() + at, sizeof word);
    if (const Allocation* allocation = runtime::allocation_at(pointer_to(word)))
      allocations.push_back(allocation);
  }
  return allocations;
}

// The bytes from the start of a footprint to the end of their 32-bit word.
uint32_t word_at(const KnownFootprint& footprint) {
  uint32_t word = 0;
  const Allocation& allocation = *footprint.allocation;
  const size_t bytes =
      std::min(sizeof word - footprint.first % sizeof word, allocation.bytes - footprint.first);
  if (!allocation.is_freed) std::memcpy(&word, allocation.data + footprint.first, bytes);
  return word;
}

std::string action(const std::string& who, bool is_write, const Allocation& allocation, size_t byte) {
  return fmt::format("{} {} byte {} of {}", who, is_write ? "writes" : "reads", byte, name_of(allocation));
}

}  // namespace

HostRaces& host_races() { return runtime::global<HostRaces>(); }

void HostRaces::task_queued(const Task& task) {
  if (task.operation.type > cudaGraphNodeTypeMemset) return;
  const std::lock_guard lock(mutex_);
  if (watched_.size() == max_watched_tasks) watched_.pop_front();
  Watched& work = watched_.emplace_back(Watched{task, "`" + task.operation.work->name + "`", ++ticks_});
  work.task.operation.work.reset();
  work.task.clock.join(known_to_host_);
  work.footprints = footprints_of(*task.operation.work);

  for (const KnownFootprint& footprint : work.footprints) work.guarded.insert(footprint.allocation);
  if (task.operation.launch != nullptr)
    for (const Allocation* allocation : pointed_to_by(*task.operation.launch))
      work.guarded.insert(allocation);
  std::erase_if(work.guarded,
                [](const Allocation* allocation) { return !PageGuard::can_guard(*allocation); });
  if (running_ == 0)
    for (const Allocation* allocation : work.guarded) pages_.guard(*allocation);
}

void HostRaces::task_starts(const Task& task) {
  const std::lock_guard lock(mutex_);
  ++running_;
  pages_.lift_all();
  // A host function may tell the program that the work before it is done, and that is as good as a wait.
  if (task.operation.type == cudaGraphNodeTypeHost) known_to_host_.join(task.clock);
  Watched* work = find(task);
  if (work == nullptr) return;
  work->is_run_by_host = runtime::is_inside_api;
  for (HostAccess& access : work->host_accesses) access.word_before_task = word_at(access.footprint);
}

void HostRaces::task_ended(const Task& task, const std::vector<Footprint>& of_kernel) {
  const std::lock_guard lock(mutex_);
  --running_;
  Watched* work = find(task);
  if (work == nullptr) return;
  work->ended_at = ++ticks_;
  for (const Footprint& footprint : of_kernel) work->footprints.push_back({footprint});
  // A fault has left some work undone.
  if (runtime::sticky_error() != cudaSuccess) return work->footprints.clear();

  // If a word has changed while its reader was waiting here, the work wrote it, even if no footprint has it.
  for (const HostAccess& access : std::exchange(work->host_accesses, {})) {
    const bool is_waiting = access.thread == std::this_thread::get_id();
    check_host_access(*work, access, is_waiting && word_at(access.footprint) != access.word_before_task);
  }
  for (const Watched& other : watched_) {
    if (other.ended_at == 0 || &other == work) continue;
    other.queued_at < work->queued_at ? check_pair(other, *work) : check_pair(*work, other);
  }
}

void HostRaces::host_resumes(const runtime::VectorClock& awaited) {
  const std::lock_guard lock(mutex_);
  known_to_host_.join(awaited);
  // Work that the host has waited for can still race with what was queued beside it.
  if (std::ranges::all_of(watched_, [](const Watched& work) { return work.ended_at != 0; }))
    watched_.remove_if([&](const Watched& work) { return work.task.is_in(known_to_host_); });
  if (running_ > 0) return;

  pages_.lift_all();
  for (const Watched& work : watched_)
    if (!work.task.is_in(known_to_host_))
      for (const Allocation* allocation : work.guarded) pages_.guard(*allocation);
}

void HostRaces::host_faulted(const Allocation& allocation, Address address, Site site) {
  const std::lock_guard lock(mutex_);
  const std::optional<HostAccessKind> kind = pages_.let_through(allocation, address);
  const size_t offset = address - allocation.start;
  if (kind && offset < allocation.bytes)
    add_host_access({{{&allocation, offset, offset + 1, kind == HostAccessKind::write}, true}, site});
}

void HostRaces::host_transfers(const void* start, size_t bytes, HostAccessKind kind) {
  const Allocation* allocation = runtime::allocation_at(start);
  if (allocation == nullptr || !PageGuard::can_guard(*allocation) || bytes == 0 || runtime::is_inside_work)
    return;
  const Site site = report().sites.of_this_call();
  const size_t offset = address_of(start) - allocation->start;
  const std::lock_guard lock(mutex_);
  pages_.lift(*allocation);
  add_host_access({{{allocation, offset, offset + bytes, kind == HostAccessKind::write}, true}, site});
}

HostRaces::Watched* HostRaces::find(const Task& task) {
  const auto found = std::ranges::find_if(watched_, [&](const Watched& work) {
    return work.task.chain == task.chain && work.task.clock[task.chain] == task.clock[task.chain];
  });
  return found != watched_.end() ? &*found : nullptr;
}

void HostRaces::add_host_access(const HostAccess& access) {
  for (Watched& work : watched_) {
    if (work.task.is_in(known_to_host_) || !work.guarded.contains(access.footprint.allocation)) continue;
    auto& accesses = work.host_accesses;
    if (work.ended_at != 0) {
      check_host_access(work, access, false);
    } else if (!accesses.empty() && accesses.back().site == access.site &&
               accesses.back().footprint.first == access.footprint.first) {
      accesses.back().footprint.is_write |= access.footprint.is_write;
    } else if (accesses.size() < max_accesses_per_task) {
      accesses.push_back(access);
    }
  }
}

// One missing wait is one finding, however much work it overtakes. A note gives way to a fault.
bool HostRaces::is_reported(Site site, Weight weight) const {
  return reported_.contains({site, Weight::fault}) || reported_.contains({site, weight});
}

void HostRaces::report_race(Finding finding) {
  reported_.emplace(finding.places[0].site, finding.weight);
  report_on_host(std::move(finding));
}

void HostRaces::check_host_access(const Watched& work, const HostAccess& access, bool has_changed) {
  // Work that has started by itself was left alone for long, so the host may be watching it on purpose.
  const Allocation& allocation = *access.footprint.allocation;
  const Weight weight = work.is_run_by_host ? Weight::fault : Weight::note;
  if (!work.is_run_by_host && work.task.operation.launch != nullptr && allocation.kind == MemoryKind::pinned)
    return;
  if (is_reported(access.site, weight)) return;

  std::optional<size_t> byte;
  bool work_writes = true;
  if (has_changed) byte = access.footprint.first;
  for (const KnownFootprint& footprint : work.footprints) {
    if (byte) break;
    byte = conflict(access.footprint, footprint);
    work_writes = footprint.is_write;
  }
  if (!byte) return;
  report_race({FindingKind::race,
               "The host does not wait for the GPU",
               {{access.site, action("the host", access.footprint.is_write, allocation, *byte)},
                {work.task.operation.site,
                 action(work.name, work_writes, allocation, *byte) + ", and may not have run yet"}},
               "A launch or an asynchronous copy returns at once. Call cudaDeviceSynchronize(), or wait for "
               "its stream or an event, before the host uses the memory.",
               weight});
}

void HostRaces::check_pair(const Watched& earlier, const Watched& later) {
  if (earlier.task.is_in(later.task.clock)) return;
  const Site first = earlier.task.operation.site, second = later.task.operation.site;
  // Benchmarks often repeat one call in several streams, and then each writes the same values.
  const bool is_same_call = earlier.name == later.name;
  const bool is_long_apart = earlier.ended_at < later.queued_at;

  for (const Weight wanted : {Weight::fault, Weight::note}) {
    for (const KnownFootprint& a : earlier.footprints) {
      for (const KnownFootprint& b : later.footprints) {
        const std::optional<size_t> byte = conflict(a, b);
        const bool is_doubtful = is_long_apart || (is_same_call && a.is_write && b.is_write);
        if (!byte || is_doubtful != (wanted == Weight::note) || is_reported(second, wanted)) continue;
        return report_race(
            {FindingKind::race,
             "A race between streams",
             {{second, action(later.name, b.is_write, *b.allocation, *byte)},
              {first, action(earlier.name, a.is_write, *a.allocation, *byte) +
                          ", and nothing makes either wait for the other"}},
             "Work in different streams, or in different branches of a graph, runs in any order. Put both in "
             "one stream, or order them with cudaEventRecord and cudaStreamWaitEvent.",
             wanted});
      }
    }
  }
}

}  // namespace ladder::simulator::analysis
