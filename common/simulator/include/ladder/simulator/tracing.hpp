// How a program that is linked with the analyses can steer them. The device must be idle at each call.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

namespace ladder::simulator {

// Whether `./ladder explain` is running the program. If so, it is traced from its start.
bool is_traced();
void pause_tracing();
void resume_tracing();

// A section gathers the launches and findings that follow. Its labels go into the report as they are. One
// that is not counted is only searched for faults, and less far. Its sizes may be odd, so it draws no note on
// idle lanes.
using Labels = std::map<std::string, std::string>;
void begin_section(const Labels& labels, bool is_counted);
void label_section(const Labels& labels);

// Findings then call the allocation by this name.
void name_allocation(const void* start, const std::string& name);

// A message then counts bytes from the array that lies between the allocation's two guard bands.
void note_guard_bands(const void* start, size_t band_bytes);

// Makes an allocation look as it did when it was new, so that a read of it is a finding.
void mark_as_unwritten(void* start);

// For a program that is not traced. It calls `launch_and_wait`, and describes the first data race in its
// kernels. The search is slow, so it follows each kernel for only `max_events`, each about one lane's access.
// It has no effect on the kernels' results.
std::optional<std::string> find_race(const std::function<void()>& launch_and_wait, uint64_t max_events);

}  // namespace ladder::simulator
