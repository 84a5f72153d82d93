// CUB's algorithms are called twice: with no memory, to say how much they want, and then with it.
#pragma once

#include <climits>
#include <ladder/problem.hpp>

namespace ladder {

// `call(scratch, scratch_bytes, count)` returns CUB's error code. CUB picks its index type from the count's,
// so it gets a 32-bit one wherever that is enough.
template <class Call>
Baseline cub_baseline(size_t count, Call call) {
  const auto run = [=](void* scratch, size_t& scratch_bytes) {
    check(count <= INT_MAX ? call(scratch, scratch_bytes, static_cast<int>(count))
                           : call(scratch, scratch_bytes, static_cast<long long>(count)));
  };
  size_t scratch_bytes = 0;
  run(nullptr, scratch_bytes);
  return {"cub", Kind::library,
          [=, scratch = allocate_device(scratch_bytes)]() mutable { run(scratch.get(), scratch_bytes); }};
}

}  // namespace ladder
