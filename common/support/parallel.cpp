#include <algorithm>
#include <ladder/parallel.hpp>
#include <mutex>
#include <thread>
#include <vector>

namespace ladder {

void in_parallel(size_t count, const std::function<void(size_t, size_t)>& work, size_t cost_of_each) {
  constexpr size_t least_worth_a_thread = size_t{1} << 16;
  const size_t cores = std::max(1u, std::thread::hardware_concurrency());
  const size_t parts =
      std::clamp<size_t>(std::min(count, count * cost_of_each / least_worth_a_thread), 1, cores);
  std::vector<std::thread> helpers;
  for (size_t part = 1; part < parts; ++part) {
    helpers.emplace_back(std::cref(work), count * part / parts, count * (part + 1) / parts);
  }
  work(0, count / parts);
  for (std::thread& helper : helpers) helper.join();
}

size_t first_in_parallel(size_t count, const std::function<size_t(size_t, size_t)>& first_in) {
  std::mutex mutex;
  size_t first = count;
  in_parallel(count, [&](size_t begin, size_t end) {
    const size_t found = first_in(begin, end);
    const std::scoped_lock lock(mutex);
    if (found < end) first = std::min(first, found);
  });
  return first;
}

}  // namespace ladder
