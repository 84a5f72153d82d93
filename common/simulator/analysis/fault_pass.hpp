// Looks for faults in the unoptimised code, where every access of the source is still there.
#pragma once

#include "access_check.hpp"
#include "number_check.hpp"
#include "participation_check.hpp"
#include "races.hpp"

namespace ladder::simulator::analysis {

class FaultPass : public Pass {
 public:
  // `agreed_writes` outlasts the launch: see RaceVerdicts.
  FaultPass(const Launch& launch, std::unordered_set<Site>& agreed_writes)
      : launch_(launch), verdicts_(launch, agreed_writes) {}

  // It is called between stretches, when no block is running.
  void forget_blocks();

  // These are for the launch's end.
  std::vector<Finding> take_findings();
  const std::vector<Footprint>& footprints() const { return footprints_; }

  void starts(Cluster& cluster) override;
  std::byte* accesses(Warp& warp, const LaneAccess& access) override;
  void has_accessed(Warp& warp) override;
  void branches(Warp& warp, const Branch& branch) override;
  void returns(Warp& warp) override { state_of(warp).participation.note_return(warp); }
  void computed(Warp& warp, std::span<const Register> registers) override;
  void called_maths(Warp& warp, unsigned lane, double result, std::span<const double> arguments) override {
    numbers_.check_finite(warp, lane, result, arguments);
  }
  void misses_bound(Warp& warp, unsigned lane, int64_t index, uint64_t bound, unsigned column) override {
    bounds_.report_index(warp, lane, index, bound, column);
  }
  void divides_by_zero(Warp& warp, unsigned lane) override;
  void reaches_barrier(Warp& warp, LaneMask lanes, const Block::Barrier& barrier) override;
  void opens_barrier(Block& block, const Block::Barrier& barrier) override;
  void opens_barrier(Cluster& cluster) override;
  void reaches_collective(Warp& warp, LaneMask lanes) override {
    state_of(warp).participation.note_arrival(warp, lanes, false);
  }
  void completes_collective(Warp& warp, LaneMask group) override;
  void fences(Warp& warp, bool is_for_block_only) override;
  void signals(Warp& warp, const void* mbarrier) override;
  void has_awaited(Warp& warp, unsigned lane, const void* mbarrier) override;

 private:
  // What a warp has read lately. A write to the same place is half of an update, or of a test and a claim.
  struct RecentRead {
    Lanes<std::byte*> data{};
    Site site = 0;
    bool is_volatile = false, is_tested = false, is_from_earlier_iteration = false;
  };

  struct WarpState {
    std::array<RecentRead, 4> reads{};
    unsigned read_count = 0;
    bool has_just_read = false;
    Lanes<std::byte*> last_written{};

    RecentRead& last_read() { return reads[(read_count - 1) % reads.size()]; }
  };

  struct BlockState {
    uint32_t number;
    ParticipationCheck participation;
    std::vector<WarpState> warps;
  };

  // What the running statement's accesses have in common.
  struct Statement {
    BlockState* block;
    Site site;
    bool is_volatile, is_atomic, is_for_whole_warp;
    bool lands_at_once;  // Its write has happened when the next lane's begins.
    bool compares, exchanges, stores_literal;
    bool has_foreign_read = false;
  };

  struct PendingWrite {
    Touch touch;
    uint64_t old_value;
    Intent intent;
  };

  BlockState& state_of(const Warp& warp) { return blocks_.at(&warp.block()); }
  void begin_statement(Warp& warp, Access kind);
  Use use_of(const LaneAccess& access, Thread thread) const;
  Intent intent_of(const WarpState& warp, const Touch& touch, Access kind);
  void complete_write(const Warp& warp);
  void widen_footprint(const Touch& touch);

  const Launch& launch_;
  std::vector<Finding> findings_;
  Ordering ordering_;
  RaceVerdicts verdicts_;
  RaceDetector races_{ordering_, verdicts_};
  AccessCheck bounds_{findings_};
  NumberCheck numbers_{findings_};

  std::unordered_map<const Block*, BlockState> blocks_;
  std::optional<Statement> statement_;
  std::optional<PendingWrite> pending_write_;
  std::vector<Footprint> footprints_;
  std::set<Site> zero_divisors_;
  std::unordered_map<const ptx::Statement*, bool> compilers_checks_;  // whether each branch is one
};

}  // namespace ladder::simulator::analysis
