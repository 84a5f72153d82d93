#include "findings.hpp"

#include <fmt/format.h>

#include <ladder/cpu/keywords.hpp>

namespace ladder::trace {
namespace {

std::string coordinates(uint3 index, dim3 shape) {
  if (shape.z > 1) return fmt::format("({}, {}, {})", index.x, index.y, index.z);
  return shape.y > 1 ? fmt::format("({}, {})", index.x, index.y) : std::to_string(index.x);
}

}  // namespace

bool Findings::has(FindingKind kind, Site first, Site second, Weight weight) const {
  return known_.contains({kind, first, second, weight});
}

void Findings::add(Finding finding) {
  const Site second = finding.places.size() > 1 ? finding.places[1].site : 0;
  if (is_muted_ || !known_.insert({finding.kind, finding.places[0].site, second, finding.weight}).second)
    return;
  finding.run = run_;
  finding.kernel = kernel_;
  findings_.push_back(std::move(finding));
}

std::string name_block(uint3 block, dim3 grid) { return "block " + coordinates(block, grid); }

std::string name_thread(unsigned thread, uint3 block, dim3 block_shape, dim3 grid) {
  const uint3 index{thread % block_shape.x, thread / block_shape.x % block_shape.y,
                    thread / block_shape.x / block_shape.y};
  return fmt::format("thread {} of {}", coordinates(index, block_shape), name_block(block, grid));
}

std::string name_thread(unsigned thread) { return name_thread(thread, blockIdx, blockDim, gridDim); }

}  // namespace ladder::trace
