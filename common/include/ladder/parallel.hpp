// Loops on all of the host's cores.
#pragma once

#include <cstddef>
#include <functional>

namespace ladder {

// Calls `work` on several threads, with ranges that together make up [0, count). `cost_of_each` is one item's
// cost, roughly in additions, and decides how many items justify a thread.
void in_parallel(size_t count, const std::function<void(size_t begin, size_t end)>& work,
                 size_t cost_of_each = 1);

// Returns the least index that `first_in` finds in any range. `first_in` returns `end` if it finds none.
size_t first_in_parallel(size_t count, const std::function<size_t(size_t begin, size_t end)>& first_in);

}  // namespace ladder
