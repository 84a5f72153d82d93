#include "tracer.hpp"

#include <fmt/format.h>

#include <memory>

namespace ladder::trace {
namespace {

// In events, of which a second traces some 30 million.
constexpr uint64_t kernel_allowance = 20'000'000, small_allowance = 2'000'000;
constexpr uint64_t run_allowance = 5 * kernel_allowance;

constexpr double most_untraced_seconds = 10;
constexpr std::chrono::milliseconds time_between_saves{500};

FindingKind kind_of(const cpu::Fault& fault) {
  if (fault.is_in_warp_call) return FindingKind::barrier;
  return fault.error == cudaErrorIllegalAddress ? FindingKind::out_of_bounds : FindingKind::launch;
}

}  // namespace

void Tracer::save() {
  write_report(report_, memory_, report_path_);
  saved_at_ = Clock::now();
  findings_saved_ = report_.findings.all().size();
}

// The host's calls

void Tracer::allocated(void* start, size_t bytes) {
  const Region* known = memory_.find(address_of(start));
  if (known && known->holds(address_of(start), bytes)) return;  // a variable that kernels also use by name
  memory_.add({address_of(start), bytes, Space::global, fmt::format("{{array:{}}}", cpu::last_site)});
}

void Tracer::freed(void* start) { memory_.free(address_of(start), cpu::last_site); }

void Tracer::name_array(const void* start, const std::string& name) {
  memory_.rename(address_of(start), quoted(name));
}

void Tracer::report_on_host(Finding finding) {
  report_.findings.set_context(report_.runs.size() - 1, 0);
  report_.findings.add(std::move(finding));
  if (report_.findings.all().size() > findings_saved_) save();
}

void Tracer::copy_refused(const void* pointer, size_t bytes) {
  const Region* region = memory_.find(address_of(pointer));
  const std::string target =
      !region ? "a pointer that is in none of the device's allocations"
      : region->is_freed
          ? fmt::format("{}, which was freed at {{line:{}}}", region->name, region->freed_at)
          : fmt::format("{}, which has {}", region->name_part(address_of(pointer), 0), region->bytes);
  report_on_host(
      {FindingKind::out_of_bounds,
       "A copy or a clear that CUDA refuses",
       {{cpu::last_site, fmt::format("it asks for {} bytes at {}", bytes, target)}},
       "The call does nothing but return an error. Its arguments are the destination, the source, the "
       "size in bytes, and a direction that matches them."});
  report_.has_refused_call = true;
}

void Tracer::launch_refused(const cpu::Launch& launch, const std::string& cause) {
  report_on_host({FindingKind::launch,
                  "An invalid launch",
                  {{cpu::last_site, fmt::format("{} never runs: {}", quoted(launch.kernel_name), cause)}},
                  "A launch takes <<<blocks, threads in each, bytes of shared memory>>>. It fails in silence "
                  "unless you call cudaGetLastError() after it."});
  report_.has_refused_call = true;
}

void Tracer::report_plain_call(Site kernel) {
  report_on_host({FindingKind::launch,
                  "A kernel called like a function",
                  {{cpu::last_site, "the host calls it"}, {kernel, "it is __global__"}},
                  "Launch it with <<<blocks, threads>>>."});
}

void Tracer::rung_begins(const cpu::RungRun& run) { report_.runs.push_back({run}); }

void Tracer::rung_ends(const char* status, const std::string& reason) {
  Run& run = report_.runs.back();
  run.status = run.is_cut_short ? "cut_short" : status;
  run.reason = run.is_cut_short ? "" : reason;
}

// Launches

uint64_t Tracer::allowance() const {
  const Run& run = report_.runs.back();
  uint64_t events = 0;
  for (const auto& [site, kernel] : run.kernels) events += kernel.events;
  return run.label.is_counted && events < run_allowance ? kernel_allowance : small_allowance;
}

std::optional<cpu::Fault> Tracer::run(const cpu::Launch& launch, cpu::ThreadOrder order) {
  const auto trace = std::make_unique<LaunchTrace>(report_, memory_, allowance());
  const std::optional<cpu::Fault> fault = run_sampled(launch, order, *trace);
  trace->report_races();
  if (fault) report_fault(launch, *fault, *trace);
  report_.findings.set_muted(false);

  KernelRecord* kernel = trace->kernel();
  if (kernel == nullptr) {
    report_on_host({FindingKind::launch,
                    "A launch of a function that is no kernel",
                    {{cpu::last_site, quoted(launch.kernel_name) + " is not declared __global__"}},
                    "nvcc refuses this. Put __global__ before the function."});
    return fault;
  }
  kernel->has_stopped |= fault.has_value();
  kernel->blocks += cpu::count_blocks(launch);
  const bool is_new_kernel = ++kernel->launches == 1 && report_.runs.back().label.is_counted;
  if (is_new_kernel || report_.findings.all().size() > findings_saved_ ||
      Clock::now() - saved_at_ > time_between_saves) {
    save();
  }
  return fault;
}

// Blocks are traced from the first on, while the allowance lasts. Of the rest a few are, evenly spread and
// ending with the last, which is the likeliest to overhang. All still start in order.
std::optional<cpu::Fault> Tracer::run_sampled(const cpu::Launch& launch, cpu::ThreadOrder order,
                                              LaunchTrace& trace) {
  const uint64_t blocks = cpu::count_blocks(launch);
  cpu::Stretch head{0, blocks, [&] { return trace.has_had_enough(); }, &trace};
  std::optional<cpu::Fault> fault = cpu::run_on_workers(launch, order, head);

  uint64_t next = head.next;
  for (uint64_t samples = std::min(trace.samples_affordable(), blocks - next); samples > 0 && !fault;
       --samples) {
    cpu::Stretch sample{.next = next + (blocks - next) / samples - 1, .block_observer = &trace};
    sample.end = sample.next + 1;
    fault = run_untraced(launch, order, {next, sample.next}, trace);
    if (!fault) fault = cpu::run_on_workers(launch, order, sample);
    next = sample.end;
  }
  return fault ? fault : run_untraced(launch, order, {next, blocks}, trace);
}

// They run so that the program gets its results. Not so if they may write anywhere, or would take minutes.
std::optional<cpu::Fault> Tracer::run_untraced(const cpu::Launch& launch, cpu::ThreadOrder order,
                                               cpu::Stretch stretch, const LaunchTrace& trace) {
  if (stretch.next == stretch.end) return std::nullopt;
  std::optional<cpu::Fault> fault;
  if (!report_.has_skipped_blocks && !trace.has_strayed()) {
    const double start = cpu::kernel_seconds(), deadline = start + most_untraced_seconds - untraced_seconds_;
    stretch.has_had_enough = [=] { return cpu::kernel_seconds() > deadline; };
    fault = cpu::run_on_workers(launch, order, stretch);
    untraced_seconds_ += cpu::kernel_seconds() - start;
  }
  if (!fault && stretch.next < stretch.end)
    report_.has_skipped_blocks = report_.runs.back().is_cut_short = true;
  return fault;
}

void Tracer::report_fault(const cpu::Launch& launch, const cpu::Fault& fault, const LaunchTrace& trace) {
  const auto [grid, block, shared_bytes] = launch.configuration;
  const bool is_endless = fault.error == cudaErrorLaunchTimeout;
  Finding finding{kind_of(fault),
                  is_endless              ? "A kernel that does not end"
                  : fault.is_in_warp_call ? "A warp operation that cannot complete"
                                          : "A kernel that stops",
                  {{fault.site, fmt::format("{}: {}", name_block(fault.block, grid), fault.cause)}},
                  is_endless ? "Check that the loop's variable moves towards its bound, for every thread."
                  : fault.is_in_warp_call
                      ? "The mask must name the caller, and every lane that it names must make the same call."
                      : "A card gives up the launch, and every later CUDA call fails."};
  if (fault.thread) {
    const unsigned thread = fault.thread->x + block.x * (fault.thread->y + block.y * fault.thread->z);
    const std::string who = name_thread(thread, fault.block, block, grid);
    finding.places[0].deed = fmt::format("{}: {}", who, fault.cause);
    if (fault.is_in_warp_call) trace.locate_warp(launch, fault.block, thread, finding.places);
  }
  report_.runs.back().is_cut_short |= is_endless;
  if (report_.has_skipped_blocks && is_endless)
    finding.weight = Weight::note;  // it may wait for one of those
  report_.findings.add(finding);
}

}  // namespace ladder::trace
