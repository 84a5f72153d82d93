// A pass is one way of observing some of a launch's blocks. It can be undone, and it gives up if they run for
// long.
#pragma once

#include "machine/observer.hpp"
#include "report.hpp"
#include "undo_log.hpp"

namespace ladder::simulator::analysis {

// Where the warp's running statement, or the call that led to it, stands in the user's source.
Site site_of(const Warp& warp);
Site site_of(const Warp& warp, const ptx::Statement& statement);

// A library's kernel, such as one of Thrust's, has no line of the user's to which anything could be charged.
bool is_users(const Kernel& kernel);

inline unsigned thread_of(const Warp& warp, unsigned lane) { return warp.index() * warp_size + lane; }
std::string name_thread(const Warp& warp, unsigned lane);

// An allocation, or a variable in shared memory.
struct Array {
  Address start = 0;
  size_t bytes = 0;
  const Allocation* allocation = nullptr;
  const SharedVariable* variable = nullptr;  // With neither, it is the block's dynamic shared memory.

  bool is_shared() const { return allocation == nullptr; }
  bool holds(Address address, size_t size) const {
    return size <= bytes && address - start <= bytes - size && !(allocation && allocation->is_freed);
  }
  std::string name() const;

  // Gives "element 7 of `in`", or "byte 28 of `in`" if the address is not that of a whole element.
  std::string name_part(Address address, size_t element_bytes) const;
};

// The array that an address is in, or lies just outside.
std::optional<Array> array_near(Block& block, Address address);

class Pass : public Observer {
 public:
  // It is thrown through the launch.
  struct GivesUp {};

  // An event is one lane's access, or other work that takes about as long.
  uint64_t events() const { return events_; }
  void allow(uint64_t more_events) { limit_ = events_ + more_events; }
  UndoLog& undo_log() { return undo_log_; }

  void allocates(Warp& warp, Allocation& allocation) override;
  bool frees(Warp& warp, Allocation& allocation) override;

 protected:
  void count_events(uint64_t count) {
    events_ += count;
    if (events_ > limit_) throw GivesUp();
  }

  // An access that must not happen goes here, so that the kernel runs on and shows its other faults. It reads
  // zeros.
  std::byte* decoy(size_t bytes);

 private:
  uint64_t events_ = 0, limit_ = 0;
  UndoLog undo_log_;
  std::vector<Lanes<uint64_t>> decoy_;
};

}  // namespace ladder::simulator::analysis
