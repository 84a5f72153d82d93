// The findings that one call or one access of the host's is enough for.
#pragma once

#include "report.hpp"
#include "runtime/scheduler.hpp"

namespace ladder::simulator::analysis {

// Adds a finding and saves the report, since the program may be about to crash.
void report_on_host(Finding finding);

void report_refused_copy(const runtime::Error& error);
void report_refused_launch(const Kernel& kernel, const runtime::BadLaunch& error);
void report_refused_graph(const runtime::Error& error);

// For an access that kills the host. Nothing is reported unless the memory is the device's, or has been
// freed.
void report_host_crash(const Allocation& allocation, Address address, Site site);

void note_idle_lanes(const Launch& launch, Site site);

// This looks at a copy just before it runs.
void note_unwritten_copied_back(const runtime::Operation& copy);

}  // namespace ladder::simulator::analysis
