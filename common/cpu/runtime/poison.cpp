#include "poison.hpp"

#include <algorithm>
#include <cstring>

#include "observer.hpp"

namespace ladder::cpu {

void poison(void* start, size_t bytes) {
  if (observer) {
    std::fill_n(static_cast<uint32_t*>(start), (bytes + 3) / 4, telltale_word);
  } else {
    std::memset(start, poison_byte, bytes);
  }
}

}  // namespace ladder::cpu
