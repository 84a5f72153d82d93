// What ends a launch early.
#pragma once

#include <cstdint>
#include <ladder/cpu/runtime_api.hpp>
#include <ladder/cpu/vector_types.hpp>
#include <optional>

namespace ladder::cpu {

// A place in the source, by the number that `./ladder explain` gave it. Other builds know only 0.
using Site = uint32_t;
extern constinit thread_local Site last_site;

constexpr bool is_same(uint3 a, uint3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

struct Fault {
  cudaError_t error;
  const char* cause;  // a literal, because a signal handler may not allocate
  uint3 block;
  std::optional<uint3> thread{};
  bool is_in_warp_call = false;
  Site site = 0;
};

}  // namespace ladder::cpu
