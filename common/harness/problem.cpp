// What a problem gets if it overrides nothing.
#include <ladder/problem.hpp>

namespace ladder {
namespace {

Case& next_case() {
  static Case next;
  return next;
}

}  // namespace

Baseline Baseline::missing(const char* name, Kind kind, const char* reason) {
  return {name, kind, [=] { throw Skip(reason); }};
}

void Problem::set_next_case(const Case& chosen) { next_case() = chosen; }

Problem::Problem() : size_(next_case().size), seed_(next_case().seed) {}

Problem::~Problem() = default;

// Any solution must read each input and write each output once.
Work Problem::work() const {
  return {.bytes = buffers.device_bytes() - workspace_bytes_, .flops = flops, .items = size_.count()};
}

Facts Problem::input() const {
  const auto extent = [&](size_t which) { return static_cast<long long>(size_.extents[which]); };
  switch (size_.extents.size()) {
    case 0:
      return {};
    case 1:
      return {{"elements", extent(0)}};
    case 2:
      return {{"rows", extent(0)}, {"columns", extent(1)}};
    default:
      return {{"size", size_.text()}};
  }
}

Facts Problem::answer() const {
  return sum_of_first_output_ ? Facts{{"sum", sum_of_first_output_()}} : Facts{};
}

Mistake Problem::find_mistake(Kind) const {
  if (!unchecked_outputs_.empty()) {
    throw UsageError("nothing says what `" + unchecked_outputs_.front() +
                     "` should hold: call expect() on it, or make it with workspace()");
  }
  if (checks_.empty())
    throw UsageError("nothing says what is right: call expect() in the problem's constructor");
  for (const auto& check_output : checks_) {
    if (Mistake mistake = check_output()) return mistake;
  }
  return std::nullopt;
}

std::vector<Baseline> Problem::baselines() { return {}; }

std::string Problem::remarks() const { return ""; }

std::vector<Panel> Problem::panels() const { return {}; }

std::vector<Footprint> Problem::footprints() const {
  std::vector<Footprint> each = buffers.footprints();
  for (const size_t bytes : host_bytes_) each.push_back({.host_bytes = static_cast<double>(bytes)});
  return each;
}

LADDER_FOR_USUAL_TYPES()

}  // namespace ladder
