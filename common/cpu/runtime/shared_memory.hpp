// One OS thread's shared memory, which the blocks that it runs have in turn.
#pragma once

#include <list>
#include <vector>

#include "limits.hpp"
#include "pages.hpp"

namespace ladder::cpu {

class SharedMemory {
 public:
  static SharedMemory& of_this_thread();

  // Poisons what the launch asked for, and a band after it.
  void begin_block(size_t dynamic_bytes);
  void* dynamic() const { return dynamic_.begin(); }
  size_t dynamic_bytes() const { return dynamic_bytes_; }
  bool is_dynamic_overrun() const;

  struct Variable {
    const char* name;
    void* start;
    size_t bytes;
  };

  // Room for a `__shared__` variable, ending at a guard page.
  void* place(const char* name, size_t bytes, size_t alignment);
  const std::vector<Variable>& variables() const { return variables_; }

  // Poisons the variable, the first time in each block.
  void claim(void* variable, size_t bytes);

 private:
  // Every `extern __shared__` array is bound to one address for good, so its end cannot follow a guard page.
  static constexpr size_t band_bytes = 1024;

  GuardedPages dynamic_{max_shared_bytes + band_bytes};
  size_t dynamic_bytes_ = 0;
  std::list<GuardedPages> pages_;
  std::vector<Variable> variables_;
  std::vector<const void*> claimed_;
};

}  // namespace ladder::cpu
