#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <ladder/blocks.hpp>
#include <ladder/device.hpp>
#include <ladder/errors.hpp>

namespace ladder {

bool Blocks::takes(unsigned threads) const {
  return threads >= least && threads <= most && threads % multiple_of == 0 &&
         (!powers_of_two_only || std::has_single_bit(threads));
}

unsigned Blocks::nearest_to(unsigned threads) const {
  for (unsigned distance = 0; distance <= std::max(threads, most); ++distance) {
    if (distance < threads && takes(threads - distance)) return threads - distance;
    if (takes(threads + distance)) return threads + distance;
  }
  throw UsageError("a rung accepts no block size: no size is " + describe());
}

std::string Blocks::describe() const {
  if (least == most) return fmt::format("only {}", least);
  const std::string which = powers_of_two_only ? "a power of two"
                            : multiple_of > 1  ? fmt::format("a multiple of {}", multiple_of)
                                               : "any number";
  return fmt::format("{} from {} to {}", which, least, most);
}

unsigned blocks_for(size_t count, size_t per_block) {
  const size_t blocks = (count + per_block - 1) / per_block;
  if (blocks > INT_MAX) throw Skip(fmt::format("needs {} blocks, and a grid holds {}", blocks, INT_MAX));
  return static_cast<unsigned>(blocks);
}

unsigned blocks_to_fill_device(unsigned block) {
  static const unsigned multiprocessors = device_attribute(cudaDevAttrMultiProcessorCount);
  static const unsigned threads_each = device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  return multiprocessors * (threads_each / block);
}

}  // namespace ladder
