// The functions that common/launcher/explain/hooking.py makes a program call.
// Outside a traced block they only note the site, so that a crash still has its line.
#include <cstdlib>
#include <runtime/block_runner.hpp>

#include "tracer.hpp"

using namespace ladder::trace;
using ladder::cpu::last_site;

namespace {

// As hooking.py sets them.
enum Flags : unsigned { is_write = 1, is_volatile = 2, is_whole_element = 4, is_literal = 8 };

Tracer* tracer = nullptr;  // never destroyed: a program's static objects may free memory as they go

LaunchTrace* passing(Site site) {
  if (!is_library(site)) last_site = site;
  return LaunchTrace::active;
}

Use use_of(unsigned flags) {
  if (flags & is_volatile) return flags & is_write ? Use::volatile_write : Use::volatile_read;
  return flags & is_write ? Use::write : Use::read;
}

}  // namespace

extern "C" {

// The instrumenter writes this one. It calls the next for each variable that kernels use by name.
void ladder_trace_declare_variables();

void ladder_trace_variable(Address start, size_t bytes, const char* name, int is_constant) {
  tracer->memory().add({start, bytes, is_constant ? Space::constant : Space::global, quoted(name), true});
}

void ladder_trace_kernel(Site site) {
  if (tracer && !ladder::cpu::BlockRunner::running()) tracer->report_plain_call(site);
  last_site = site;
  if (LaunchTrace* trace = LaunchTrace::expecting) trace->enter_kernel(site);
}

void ladder_trace_call(Site site) {
  if (LaunchTrace* trace = passing(site)) trace->prepare_call(site);
}

void ladder_trace_enter() {
  if (LaunchTrace* trace = LaunchTrace::active) trace->enter_function();
}

void ladder_trace_leave() {
  if (LaunchTrace* trace = LaunchTrace::active) trace->leave_function();
}

void ladder_trace_branch(uint64_t way, Site site) {
  if (LaunchTrace* trace = passing(site)) trace->branch(way, site);
}

void ladder_trace_loop(Site site) {
  if (LaunchTrace* trace = passing(site)) trace->end_loop(site);
}

void ladder_trace_return(Site site) {
  if (LaunchTrace* trace = passing(site)) trace->return_early(site);
}

Address ladder_trace_index(Address address, Address base, size_t bytes, int64_t index, uint64_t bound,
                           Site site) {
  if (static_cast<uint64_t>(index) < bound) return address;
  LaunchTrace* trace = passing(site);
  return trace ? trace->stray_index(index, bound, base, bytes, site) : address;
}

Address ladder_trace_access(Address address, Address base, size_t bytes, unsigned alignment, unsigned flags,
                            Site site) {
  LaunchTrace* trace = passing(site);
  if (!trace) return address;
  return trace->access({address, base, bytes, alignment, use_of(flags), (flags & is_whole_element) != 0,
                        (flags & is_literal) != 0},
                       site);
}

void ladder_trace_written() {
  if (LaunchTrace* trace = LaunchTrace::active) trace->complete_write();
}

// After a kernel's own malloc or new.
void ladder_trace_heap(Address start, size_t bytes) {
  if (LaunchTrace::active && start != 0) tracer->allocated(pointer_to(start), bytes);
}

// Before its free or delete. The memory is kept, or its next owner would seem to race with its last.
Address ladder_trace_release(Address start) {
  const Region* region = LaunchTrace::active ? tracer->memory().find(start) : nullptr;
  if (region == nullptr || region->start != start) return start;
  tracer->freed(pointer_to(start));
  return 0;
}

}  // extern "C"

// Before the program's own static objects, which may allocate. Without LADDER_TRACE it runs as any other
// does.
[[gnu::constructor(101)]] static void install_tracer() {
  const char* report_path = std::getenv("LADDER_TRACE");
  if (report_path == nullptr) return;
  ladder::cpu::observer = tracer = new Tracer(report_path);
  ladder_trace_declare_variables();
  std::atexit([] { tracer->save(); });
}
