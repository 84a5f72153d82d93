// A warp: its registers, its local memory, and the places that its lanes have reached in the program.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "grid.hpp"
#include "program.hpp"

namespace ladder::simulator {

class Block;
class Observer;

// What the lanes hand over at a warp collective such as a shuffle, and what they get back.
struct Exchange {
  // It fills in `result` for a group of lanes that have all arrived.
  using Combine = void (*)(Exchange&, LaneMask group);

  Lanes<uint64_t> value, result;
  Lanes<uint32_t> argument;
  Lanes<int> source;  // the lane that a shuffle has read, or -1
  Lanes<LaneMask> members;
  Lanes<Combine> combine;
  LaneMask arrived = 0;
};

// A cp.async lands only when its thread waits for it, so that a forgotten wait shows.
struct AsyncCopies {
  struct Copy {
    std::byte* destination;
    std::array<std::byte, 16> data;
    uint32_t bytes, lane, group;
  };

  std::vector<Copy> pending;
  Lanes<uint32_t> committed_groups{};
};

// What some warps did in their turns. It lets the scheduler tell work from waiting.
struct Activity {
  bool has_run = false, has_looped_for_long = false, has_changed_memory = false;
  bool waits_for_other_blocks = false, waits_for_host = false;
};

// An instruction throws it to end the launch.
struct FaultError {
  Fault fault;
};

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the fields are grouped by their use
class Warp {
 public:
  Warp(Block& block, unsigned index);

  // These are for the scheduler. A turn lasts until the warp ends, must wait, or has run for long.
  void start();
  void take_turn();
  bool can_run() const { return (live_ & ~waiting_) != 0; }
  size_t fingerprint() const;

  // Adds where its lanes stand to the fault of a launch that cannot go on.
  void describe_hang(Fault& fault);

  // Ends the launch at the statement that the warp would run next. It must be able to run.
  [[noreturn]] void interrupt(FaultKind kind, std::string_view what);

  // The rest is for instructions.
  Block& block() const { return *block_; }
  unsigned index() const { return index_; }
  const Lanes<uint32_t>& thread_index(unsigned axis) const { return thread_index_[axis]; }
  LaneMask live() const { return live_; }
  LaneMask active() const { return active_; }
  LaneMask woken() const { return woken_; }
  Activity& activity() const { return *activity_; }
  Observer* observer() const { return observer_; }
  // The statements that it has run. Only code that is loaded for predicting counts them.
  uint64_t& statements() { return statements_; }
  AsyncCopies& async_copies() { return async_copies_; }

  template <class T>
  [[gnu::always_inline]] Word<T>* words(Register reg) const {
    return reinterpret_cast<Word<T>*>(banks_[reg.bank] + reg.offset);
  }

  template <class T>
  [[gnu::always_inline]] LaneValues<T> read(Register reg) const {
    return {words<T>(reg)};
  }

  template <class T>
  void set(Register reg, unsigned lane, T value) {
    words<T>(reg)[lane] = to_word(value);
  }

  // Sets the active lanes to `value_of(lane)`. Unless they are few, that is called for all 32, so that the
  // loop becomes vector instructions. It must not read another lane of `reg`.
  template <class ValueOf>
  [[gnu::always_inline]] void write(Register reg, ValueOf value_of) {
    using T = decltype(value_of(0u));
    Word<T>* const destination = words<T>(reg);
    if (are_few(active_))
      return for_each_lane(active_, [&](unsigned lane) { destination[lane] = to_word(value_of(lane)); });
    const bool is_whole = active_ == live_;
    Word<T>* const out = is_whole ? destination : reinterpret_cast<Word<T>*>(scratch_.data());
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
    for (unsigned lane = 0; lane < warp_size; ++lane) out[lane] = to_word(value_of(lane));
    if (!is_whole) copy_active_lanes(destination, out);
  }

  LaneMask lanes_where(Register predicate) const;

  // Each lane has a stack of local memory, and the running function's frame is on top.
  std::byte* stack(unsigned lane) { return stacks_.data() + size_t{lane} * stack_capacity_; }
  std::byte* frame(unsigned lane) { return stack(lane) + path().frame.local; }
  uint32_t stack_bytes() const { return path().frame.local + path().frame.function->frame_bytes; }
  uint32_t stack_capacity() const { return stack_capacity_; }

  // An instruction of Flow::may_wait begins with `arrive`, which holds the lanes that are new to it and
  // returns them. After some `wake`, perhaps its own, `depart` leaves only the woken lanes active.
  LaneMask arrive();
  void wake(LaneMask lanes);
  void depart();

  Exchange& exchange() { return exchange_; }
  void complete_exchanges();

  // Notes a read that may be a wait for another thread's write. A loop that repeats its reads is spinning.
  void note_poll(Address address, uint64_t value, bool is_host_memory = false);

  // The statements of the calls that lead to the running one, from the kernel's on. The last is the running
  // one.
  size_t call_depth() const { return path().callers.size(); }
  const ptx::Statement& statement(size_t depth) const {
    return *(depth == call_depth() ? running_ : path().callers[depth].call)->statement;
  }
  const ptx::Statement& statement() const { return *running_->statement; }

  // The innermost of those that has a line of the source. A library's own code has none.
  const ptx::Statement& blamed_statement() const;

  // A fault ends the launch. A warning is printed once for each line. Both name the line and the thread.
  [[noreturn]] void fail(FaultKind kind, unsigned lane, std::string_view what) const;
  Fault fault(FaultKind kind, unsigned lane, std::string_view what) const;
  void warn(unsigned lane, const std::function<std::string()>& what);

 private:
  // Where a call of a function keeps its registers and its local memory, as offsets in bytes.
  struct Frame {
    const Function* function = nullptr;
    uint32_t narrow = 0, wide = 0, local = 0;
  };

  struct Caller {
    const Instruction* call;
    Frame frame;
  };

  // Lanes that are at the same instruction, by way of the same calls. They run together.
  struct Path {
    LaneMask lanes;
    const Instruction* next;
    Frame frame;
    std::vector<Caller> callers{};

    std::strong_ordering compare(const Path& other) const;
  };

  Path& path() { return paths_[current_]; }
  const Path& path() const { return paths_[current_]; }

  bool choose_path();
  void run_path();
  void split_off(LaneMask lanes, const Instruction* next);
  bool ends_turn_at_back_edge(LaneMask lanes);
  void run_waiting(const Instruction& instruction);
  void run_whole_warp(const Instruction& instruction);
  void release_if_all_parked();
  void enter(const Instruction& instruction);
  const Function& callee_by_pointer(const Instruction& instruction);
  void leave();
  void exit_lanes(LaneMask lanes);
  void make_room(const Frame& frame);
  void point_banks_at(const Frame& frame);
  void copy_active_lanes(uint32_t* destination, const uint32_t* source) const;
  void copy_active_lanes(uint64_t* destination, const uint64_t* source) const;

  Lanes<uint64_t> scratch_{}, frame_pointer_{};
  std::array<Lanes<uint32_t>, 3> thread_index_{};
  Exchange exchange_{};
  AsyncCopies async_copies_;

  std::array<std::byte*, 4> banks_{};
  LaneMask active_ = 0, live_ = 0;
  const Instruction* running_ = nullptr;
  const Instruction* warned_of_ = nullptr;

  Block* block_;
  const Program* program_;
  Activity* activity_;
  Observer* observer_;
  unsigned index_;

  std::vector<Path> paths_;
  size_t current_ = 0;
  const Instruction* stop_ = nullptr;  // Another path is here, so the running one must not pass it.

  LaneMask waiting_ = 0, woken_ = 0;
  LaneMask parked_ = 0;   // They wait at an instruction of Flow::whole_warp.
  LaneMask resting_ = 0;  // They have had their share of this turn.
  unsigned back_edges_ = 0;
  uint64_t statements_ = 0;

  struct Polls {
    uint64_t this_iteration = 0, last_iteration = 0;  // hashes of the addresses and values
    uint64_t saved = 0, iterations_in_turn = 0;
    bool in_this_turn = false, of_global_memory = false, of_host_memory = false;
  } polls_;

  // The two widths lie apart, so that a lane's bytes are its own whichever function uses them.
  std::vector<Lanes<uint32_t>> narrow_;
  std::vector<Lanes<uint64_t>> wide_;
  std::vector<std::byte> stacks_;
  uint32_t stack_capacity_ = 0;
};

// Gives "thread 5 of block (0, 1)".
std::string name_thread(const Launch& launch, Dim3 block, unsigned thread);

}  // namespace ladder::simulator
