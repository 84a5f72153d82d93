#include "defaults.hpp"

#include <cmath>

namespace ladder {
namespace {

// A case must be known to fit before it is made. So the problem is made at a tiny size, and again with each
// extent doubled in turn, which shows by what power of each extent every array grows.
Footprint extrapolated(const Lesson& lesson, const Case& wanted) {
  const std::vector<size_t>& extents = wanted.size.extents;
  const size_t tiny = two_to_the(std::max<int>(1, 12 / extents.size()));
  Case probe{wanted.size, wanted.settings};
  probe.size.extents.assign(extents.size(), tiny);
  const std::vector<Footprint> base = lesson.make_problem(probe)->footprints();
  std::vector<Footprint> each = base;
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    probe.size.extents[axis] = 2 * tiny;
    const std::vector<Footprint> doubled = lesson.make_problem(probe)->footprints();
    probe.size.extents[axis] = tiny;
    const double doublings = std::log2(static_cast<double>(extents[axis]) / static_cast<double>(tiny));
    for (size_t i = 0; i < std::min(base.size(), doubled.size()); ++i) {
      for (const auto bytes : {&Footprint::device_bytes, &Footprint::host_bytes}) {
        if (base[i].*bytes > 0) each[i].*bytes *= std::pow(doubled[i].*bytes / base[i].*bytes, doublings);
      }
    }
  }
  Footprint total;
  for (const Footprint& one : each) {
    total.device_bytes += std::round(one.device_bytes);
    total.host_bytes += std::round(one.host_bytes);
  }
  return total;
}

}  // namespace

Lesson with_defaults(Lesson lesson) {
  Description& description = lesson.description;
  if (description.standard.empty() || description.standard.front().size.extents.empty())
    throw UsageError("describe() must give a standard case, as in .standard = {{{1 << 24}}}");
  if (description.title.empty()) description.title = description.name;
  if (description.awkward.empty()) description.awkward = awkward_cases_like(description.standard.front());
  if (!description.footprint_of && description.footprint.device_bytes == 0) {
    description.footprint_of = [given = lesson](const Case& wanted) {
      try {
        return extrapolated(given, wanted);
      } catch (const UsageError&) {
        // The problem refuses tiny sizes. Each array is still checked against free memory when allocated.
        return Footprint{};
      }
    };
  }
  return lesson;
}

}  // namespace ladder
