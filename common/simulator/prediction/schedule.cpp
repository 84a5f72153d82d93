// Each step starts as soon as its operands are ready and the rules for memory allow, but it passes only so
// many others. The steps are then sorted by their starts.
#include "schedule.hpp"

#include <algorithm>

namespace ladder::simulator::prediction {
namespace {

// A value that is loaded early needs a register for longer, and an assembler has few to spare.
constexpr size_t most_steps_passed = 64;

constexpr float nominal_memory_latency = 300, nominal_shared_latency = 25;

}  // namespace

std::vector<Step> Scheduler::schedule(const WarpTrace& trace) {
  std::ranges::fill(writers_, 0);
  timings_.assign(1, {});
  earliest_ = 0;
  iterations_ = 0;
  last_store_ = last_access_ = {};
  auto request = trace.requests.begin();
  for (uint32_t visit = 0; visit < trace.path.size(); ++visit) {
    const auto is_of_visit = [&] { return request != trace.requests.end() && request->visit == visit; };
    for (const Op& op : trace.path[visit]->ops) {
      if (!is_of_visit() || request->op != &op) add(op, nullptr);
      for (; is_of_visit() && request->op == &op; ++request) add(op, &*request);
    }
    // These are a caller's, after its callee has returned.
    for (; is_of_visit(); ++request) add(*request->op, &*request);
  }
  std::ranges::stable_sort(steps_, {}, [&](const Step& step) { return timings_[step.result].start; });
  return std::exchange(steps_, {});
}

void Scheduler::add(const Op& op, const Request* request) {
  if (op.kind == Op::Kind::branch) {
    if (++iterations_ < op.unrolled_by) return;
    iterations_ = 0;
  }
  Step step{&op, request, static_cast<uint32_t>(timings_.size())};
  const auto ready = [&](uint32_t result) { return result == 0 ? -1 : timings_[result].ready; };
  for (const unsigned reg : op.reads) {
    uint32_t& soonest = *std::ranges::min_element(step.needs, {}, ready);
    if (ready(writers_[reg]) > ready(soonest) && std::ranges::count(step.needs, writers_[reg]) == 0)
      soonest = writers_[reg];
  }
  const uint32_t last_needed = std::ranges::max(step.needs, {}, ready);
  if (op.instructions == 0) {
    for (const unsigned reg : op.writes) writers_[reg] = last_needed;
    return;
  }

  const Timing& passed = timings_[step.result > most_steps_passed ? step.result - most_steps_passed : 0];
  float start = std::max({earliest_, ready(last_needed), passed.frontier}), latency = op.latency;
  if (request) {
    const auto space = static_cast<size_t>(request->space);
    if (op.kind != Op::Kind::load) start = last_store_[space] = std::max(start, last_access_[space]);
    if (!op.is_read_only)
      last_access_[space] = std::max(last_access_[space], start = std::max(start, last_store_[space]));
    latency = request->lines == 0 ? nominal_shared_latency : nominal_memory_latency;
  } else if (op.kind >= Op::Kind::branch) {
    earliest_ = start = std::max(start, timings_.back().frontier);
  }
  // An asynchronous product adds to its predecessor's sums without waiting for them.
  if (op.queue == Op::Queue::none)
    for (const unsigned reg : op.writes) writers_[reg] = step.result;
  timings_.push_back({start, start + latency, std::max(start, timings_.back().frontier + op.instructions)});
  steps_.push_back(step);
}

}  // namespace ladder::simulator::prediction
