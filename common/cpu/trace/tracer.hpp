// The runtime's observer. It decides which blocks of a launch to trace, and keeps the report.
#pragma once

#include <chrono>
#include <runtime/workers.hpp>

#include "launch_trace.hpp"

namespace ladder::trace {

class Tracer final : public cpu::Observer {
 public:
  explicit Tracer(std::string report_path) : report_path_(std::move(report_path)) {}

  MemoryMap& memory() { return memory_; }
  void report_plain_call(Site kernel);
  void save();

  void allocated(void* start, size_t bytes) override;
  void freed(void* start) override;
  void copy_refused(const void* pointer, size_t bytes) override;
  void launch_refused(const cpu::Launch& launch, const std::string& cause) override;
  std::optional<cpu::Fault> run(const cpu::Launch& launch, cpu::ThreadOrder order) override;

  void name_array(const void* start, const std::string& name) override;
  void rung_begins(const cpu::RungRun& run) override;
  void rung_ends(const char* status, const std::string& reason) override;

 private:
  using Clock = std::chrono::steady_clock;

  uint64_t allowance() const;
  std::optional<cpu::Fault> run_sampled(const cpu::Launch& launch, cpu::ThreadOrder order,
                                        LaunchTrace& trace);
  std::optional<cpu::Fault> run_untraced(const cpu::Launch& launch, cpu::ThreadOrder order,
                                         cpu::Stretch stretch, const LaunchTrace& trace);
  void report_fault(const cpu::Launch& launch, const cpu::Fault& fault, const LaunchTrace& trace);
  void report_on_host(Finding finding);

  std::string report_path_;
  Report report_;
  MemoryMap memory_;
  double untraced_seconds_ = 0;
  Clock::time_point saved_at_{};
  size_t findings_saved_ = 0;
};

}  // namespace ladder::trace
