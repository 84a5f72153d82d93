#include <fmt/format.h>

#include <algorithm>
#include <ladder/arrays.hpp>
#include <mutex>
#include <simulator/include/ladder/simulator/settings.hpp>
#include <thread>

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

std::string describe_difference(const std::string& name, size_t index, double expected, double got) {
  return fmt::format("{}[{}]: expected {:.9g}, got {:.9g}", name, index, expected, got);
}

std::string describe_difference(const std::string& name, size_t index, long long expected, long long got) {
  return fmt::format("{}[{}]: expected {}, got {}", name, index, expected, got);
}

bool is_poison(const void* element, size_t bytes, size_t index) {
  bool is_plain = true, is_unwritten = true;
  for (size_t i = 0; i < bytes; ++i) {
    const uint8_t byte = static_cast<const uint8_t*>(element)[i];
    is_plain &= byte == 0xff;
    is_unwritten &= byte == static_cast<uint8_t>(simulator::unwritten_word >> (index * bytes + i) % 4 * 8);
  }
  return is_plain || is_unwritten;
}

}  // namespace ladder
