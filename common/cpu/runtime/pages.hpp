// Memory with an unreadable page at each end, so that running off it faults.
#pragma once

#include <cstddef>

namespace ladder::cpu {

class GuardedPages {
 public:
  explicit GuardedPages(size_t bytes);  // throws std::bad_alloc
  ~GuardedPages();
  GuardedPages(const GuardedPages&) = delete;
  GuardedPages& operator=(const GuardedPages&) = delete;

  char* begin() const { return begin_; }
  char* end() const { return end_; }
  bool is_in_front_guard(const void* address) const;

 private:
  char* begin_;
  char* end_;
};

}  // namespace ladder::cpu
