#include "report.hpp"

#include <fmt/format.h>

namespace ladder::simulator::analysis {

// Kernels may run while the program exits, so it is never destroyed.
Report& report() {
  static Report& the_report = *new Report;
  return the_report;
}

bool Report::has(FindingKind kind, Site first, Site second, Weight weight) const {
  const std::lock_guard lock(mutex_);
  return known_.contains({kind, first, second, weight});
}

void Report::add(Finding finding) {
  const std::lock_guard lock(mutex_);
  const Site second = finding.places.size() > 1 ? finding.places[1].site : 0;
  finding.section = sections_.size() - 1;
  if (known_.insert({finding.kind, finding.places[0].site, second, finding.weight}).second)
    findings_.push_back(std::move(finding));
}

void Report::begin_section(bool is_counted) {
  const std::lock_guard lock(mutex_);
  sections_.push_back({.is_counted = is_counted});
}

void Report::label_section(const Labels& labels) {
  const std::lock_guard lock(mutex_);
  sections_.back().labels.insert(labels.begin(), labels.end());
}

size_t Report::section() const {
  const std::lock_guard lock(mutex_);
  return sections_.size() - 1;
}

bool Report::is_counting() const {
  const std::lock_guard lock(mutex_);
  return sections_.back().is_counted;
}

void Report::note_timeout() {
  const std::lock_guard lock(mutex_);
  sections_.back().has_timed_out = true;
}

void Report::add_launch(const std::string& kernel, const KernelCounts& counts) {
  const std::lock_guard lock(mutex_);
  sections_.back().kernels[kernel].add(counts);
}

void Report::add_task(const runtime::Task& task) {
  const std::lock_guard lock(mutex_);
  if (sections_.back().is_counted) sections_.back().critical_path.add(task);
}

void Report::note_refused_call() {
  const std::lock_guard lock(mutex_);
  has_refused_call_ = true;
}

bool Report::has_refused_call() const {
  const std::lock_guard lock(mutex_);
  return has_refused_call_;
}

size_t Report::size() const {
  const std::lock_guard lock(mutex_);
  size_t size = findings_.size();
  for (const Section& each : sections_) size += each.is_counted ? each.kernels.size() : 0;
  return size;
}

std::string name_of(const Allocation& allocation) {
  if (allocation.name.empty()) return fmt::format("{{array:{}}}", allocation.site);
  return allocation.name == "a string" ? allocation.name : fmt::format("`{}`", allocation.name);
}

}  // namespace ladder::simulator::analysis
