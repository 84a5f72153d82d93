// Follows the traced blocks of one launch, and hands each thing that a thread does to the checks and the log.
#pragma once

#include <runtime/observer.hpp>

#include "access_check.hpp"
#include "meeting_check.hpp"
#include "races.hpp"
#include "report.hpp"

namespace ladder::trace {

// The instrumenter sets a site's lowest bit if it is in a library's code, such as std::min's.
constexpr bool is_library(Site site) { return site & 1; }

class LaunchTrace final : public cpu::BlockObserver {
 public:
  // The trace that expects this OS thread's block to enter a kernel, and the same once it has. Both are null
  // on the host, in a block that is not traced, and in one that has been cut short.
  static inline constinit thread_local LaunchTrace *expecting = nullptr, *active = nullptr;

  // `allowance` is how many events each kernel may have traced before it is sampled.
  LaunchTrace(Report& report, MemoryMap& memory, uint64_t allowance);

  // From the hooks in the kernel's code. An address that is returned replaces the one given.
  void enter_kernel(Site site);
  void prepare_call(Site site);
  void enter_function();
  void leave_function();
  void branch(uint64_t way, Site site);
  void end_loop(Site site);
  void return_early(Site site) { meetings_.note_return(thread_, site); }
  Address access(const Access& access, Site site);
  Address stray_index(int64_t index, uint64_t bound, Address base, size_t bytes, Site site);
  void complete_write();

  void block_begins() override;
  void thread_resumes(unsigned thread, const cpu::GuardedPages& stack) override;
  void thread_ends() override;
  void barrier_opens() override;
  void warp_meets(unsigned warp, cpu::WarpCall call, unsigned mask, unsigned arrived) override;
  void block_ends() override;
  void reaches_barrier() override;
  void reads_absent_lane(unsigned lane, unsigned mask) override;
  void fences(cpu::FenceScope scope) override;
  void* begins_atomic(void* address, size_t bytes, cpu::AtomicCall call) override;
  void ends_atomic() override;
  void queues_copy(void*& to, const void*& from, size_t bytes, size_t zero_fill) override;

  // Null until a thread has entered a `__global__` function.
  KernelRecord* kernel() const { return kernel_; }
  bool has_had_enough() const { return kernel_ && (kernel_->events > allowance_ || races_.is_full()); }
  uint64_t samples_affordable() const;
  bool has_strayed() const { return accesses_.has_strayed(); }
  void report_races() { verdicts_.report(report_.findings); }

  // If that block was traced: corrects where `thread` is stuck, and adds a lane of its warp that is
  // elsewhere.
  void locate_warp(const cpu::Launch& launch, uint3 block, unsigned thread, std::vector<Place>& places) const;

 private:
  struct Frame {
    CallPath path;
    size_t events_logged;  // by this lane, up to and with the call
  };

  struct RecentRead {
    Address address;
    Site site;
    bool is_volatile;
    bool is_tested = false;  // by a branch straight after it
  };

  struct Lane {
    std::vector<Frame> frames;
    Site site, call_site;  // the last that it passed in the user's code; its last call, wherever that was
    size_t events_logged, events_at_last_turn;
    RecentRead* just_read;  // if that is the last thing it did
    std::array<RecentRead, 16> recent_reads;
  };

  struct PendingWrite {
    Touch touch;
    uint64_t old_value;
    Intent intent;
  };

  Site blame(Site site);
  CallPath path_to_call() const;
  bool is_private(Address address) const;
  RecentRead& recent_read_of(Address address) {
    return lane_->recent_reads[address / 4 * 0x9e3779b1 >> 16 & 15];
  }
  Address observe(const Access& access, Site site, bool needs_old_value, Intent intent);
  void log(Deed deed, Site site, uint64_t address = 0, unsigned bytes = 0);
  void log_pieces(const Touch& touch, Site site, unsigned alignment, bool is_atomic);
  void keep_logs_short();
  void replay_warp(unsigned warp, unsigned unfinished);
  void replay_block();

  Report& report_;
  MemoryMap& memory_;
  const uint64_t allowance_;
  const bool is_counted_;
  KernelRecord* kernel_ = nullptr;
  uint64_t events_ = 0, events_before_block_ = 0, blocks_ = 0;

  Ordering ordering_;
  RaceVerdicts verdicts_{report_.agreed_writes};
  RaceDetector races_{ordering_, verdicts_};
  AccessCheck accesses_{memory_, report_.findings};
  MeetingCheck meetings_{report_.findings};

  std::vector<Lane> lanes_;
  std::vector<Log> logs_;
  unsigned thread_ = 0;
  Lane* lane_ = nullptr;
  const cpu::GuardedPages* stack_ = nullptr;
  std::optional<PendingWrite> pending_write_;
};

}  // namespace ladder::trace
