#include "l2.hpp"

#include <bit>
#include <numeric>
#include <unordered_map>

#include "cache.hpp"

namespace ladder::simulator::prediction {
namespace {

// DRAM is read and written two sectors at a time.
constexpr unsigned burst_bytes = 2 * sector_bytes, open_rows = 1024;

// Atomics within so many bytes queue at the same part of L2.
constexpr unsigned slice_bytes = 512;

class Replay {
 public:
  Replay(size_t ops, double cache_bytes, const Card& card)
      : card_(card),
        cache_(static_cast<size_t>(cache_bytes / burst_bytes)),
        // A whole row takes as long as its bytes, and a lone burst as long as `dram_random_bytes`.
        burst_cost_((dram_row_bytes - card.dram_random_bytes) / (1.0 * dram_row_bytes / burst_bytes - 1)),
        row_cost_(card.dram_random_bytes - burst_cost_),
        tallies_(2 * ops) {}

  // The cache starts empty, so only the later half of the replay stands for the rest of the launch.
  void begin_later_half() { half_ = 1; }

  void access(const Request& request, Line line, uint64_t warp_slot) {
    const uint64_t number = line_number(request, line, warp_slot);
    const auto tally = static_cast<uint32_t>(2 * request.op->number + half_);
    const Op::Kind kind = request.op->kind;
    const int sectors = std::popcount(static_cast<unsigned>(line.sectors));
    tallies_[tally].sectors += sectors;
    tallies_[2 * request.op->number].is_local = request.space == Space::local;
    if (kind == Op::Kind::atomic) queue_atomics(*request.op, line, number);
    bool has_missed = false;
    for (unsigned half = 0; half < 2; ++half) {
      const unsigned wanted = line.sectors >> 2 * half & 3;
      if (wanted == 0) continue;
      Burst& burst = cache_.at(2 * number + half, [&](const Burst& evicted) { evict(evicted); });
      if (kind != Op::Kind::store && !burst.is_fetched &&
          ((wanted & ~burst.written) != 0 || burst.is_partial())) {
        tallies_[tally].read += cost_of(number, false);
        burst.is_fetched = 1;
        has_missed = true;
      }
      if (kind == Op::Kind::load) continue;
      if (burst.written == 0) {
        const double cost = cost_of(number, true);
        tallies_[tally].written += cost;
        burst.opens_row = cost > burst_cost_ ? 1 : 0;
        burst.writer = tally;
      }
      burst.written |= wanted;
      burst.bytes =
          std::min<unsigned>(burst.bytes + line.amount * std::popcount(wanted) / sectors, burst_bytes);
    }
    tallies_[tally].missed_lines += has_missed ? 1 : 0;
  }

  void end_wave() {
    double longest = 0;
    for (auto* queues : {&slice_queues_, &sector_queues_})
      for (const auto& [place, nanoseconds] : std::exchange(*queues, {}))
        longest = std::max(longest, nanoseconds);
    queueing_ns_ += longest;
  }

  Traffic finish(double share_of_launch) {
    cache_.evict_all([&](const Burst& evicted) { evict(evicted); });
    Traffic traffic{.by_op = std::vector<Traffic::OfOp>(tallies_.size() / 2),
                    .queueing_ns = queueing_ns_ / std::max(turns_, 1.0)};
    double all_bytes = 1, all_written = 0;
    for (size_t op = 0; op < traffic.by_op.size(); ++op) {
      const auto total = [&](double Tally::*count) {
        return tallies_[2 * op].*count + (2 / share_of_launch - 1) * tallies_[2 * op + 1].*count;
      };
      const double sectors = total(&Tally::sectors), bytes = total(&Tally::read) + total(&Tally::written);
      if (sectors > 0)
        traffic.by_op[op] = {bytes / sectors, total(&Tally::missed_lines) / sectors, true,
                             tallies_[2 * op].is_local};
      all_bytes += bytes;
      all_written += total(&Tally::written);
    }
    traffic.write_share = all_written / all_bytes;
    return traffic;
  }

 private:
  struct Burst {
    uint32_t writer : 21 = 0;  // a tally
    uint32_t bytes : 7 = 0, written : 2 = 0, is_fetched : 1 = 0, opens_row : 1 = 0;

    bool is_partial() const { return bytes < sector_bytes * std::popcount<unsigned>(written); }
  };

  struct Tally {
    double sectors = 0, missed_lines = 0, read = 0, written = 0;
    bool is_local = false;
  };

  // A sum of floats takes longer, but meanwhile the slice serves its other sectors.
  void queue_atomics(const Op& op, Line line, uint64_t number) {
    turns_ += line.amount;
    slice_queues_[number * line_bytes / slice_bytes] += line.amount * card_.same_address_ns;
    if (!op.is_on_floats) return;
    const auto sectors = static_cast<unsigned>(line.sectors);
    sector_queues_[4 * number + std::countr_zero(sectors)] +=
        card_.same_address_float_ns * line.amount / std::popcount(sectors);
  }

  double cost_of(uint64_t line, bool is_write) {
    const uint64_t row = 2 * (line * line_bytes / dram_row_bytes) + (is_write ? 1 : 0);
    return burst_cost_ + (std::exchange(rows_[scatter(row) % open_rows], row) == row ? 0 : row_cost_);
  }

  // A sector that is only partly written must be read first.
  void evict(const Burst& burst) {
    if (!burst.is_fetched && burst.is_partial())
      tallies_[burst.writer].read += burst_cost_ + burst.opens_row * row_cost_;
  }

  const Card& card_;
  Cache<Burst> cache_;
  const double burst_cost_, row_cost_;
  std::array<uint64_t, open_rows> rows_{};
  std::vector<Tally> tallies_;  // two for each instruction, by the half
  unsigned half_ = 0;
  std::unordered_map<uint64_t, double> slice_queues_, sector_queues_;  // in this wave, in nanoseconds
  double queueing_ns_ = 0, turns_ = 0;
};

// In each wave the warps take turns, and each makes the requests of one basic block.
Traffic replay_waves(const Waves& given, double cache_bytes, double launch_length, size_t ops,
                     const Card& card) {
  struct Cursor {
    const WarpTrace* warp;
    std::span<const Request> requests;
    uint64_t slot;
  };

  std::vector<std::vector<Cursor>> waves;
  size_t requests = 0, replayed = 0;
  double length = 1;
  for (size_t index = 0; index < given.blocks.size(); ++index) {
    if (index % given.blocks_per_wave == 0) waves.emplace_back();
    for (const WarpTrace& warp : given.blocks[index]->warps) {
      const auto end = std::ranges::lower_bound(warp.requests, given.length_per_warp, {}, &Request::length);
      waves.back().push_back({&warp, {warp.requests.begin(), end}, waves.back().size()});
      requests += waves.back().back().requests.size();
      length += std::min(warp.recorded_length, given.length_per_warp);
    }
  }

  Replay replay(ops, cache_bytes, card);
  for (std::vector<Cursor>& wave : waves) {
    while (std::erase_if(wave, [](const Cursor& cursor) { return cursor.requests.empty(); }), !wave.empty()) {
      for (auto& [warp, left, slot] : wave) {
        for (const uint32_t turn = left[0].length; !left.empty() && left[0].length == turn;
             left = left.subspan(1)) {
          if (++replayed == requests / 2) replay.begin_later_half();
          for (const Line line : warp->lines_of(left[0])) replay.access(left[0], line, slot);
        }
      }
    }
    replay.end_wave();
  }
  return replay.finish(std::min(1.0, length / launch_length));
}

// A load that the traces did not reach is like one that they did, if both are copies of the same place in the
// source.
void fill_in_copies(Traffic& traffic, const std::vector<const Op*>& ops) {
  std::map<std::tuple<unsigned, unsigned, unsigned, Op::Kind>, Traffic::OfOp> by_place;
  for (const Op* op : ops) {
    const ptx::Location& place = op->statement->location;
    if (!op->accesses_memory() || place.line == 0) continue;
    Traffic::OfOp &own = traffic.by_op[op->number],
                  &last = by_place[{place.file, place.line, place.column, op->kind}];
    if (own.is_seen)
      last = own;
    else
      own = last;
  }
}

}  // namespace

// Each replay misses some kind of reuse, so the one that finds more is right. Blocks share no local memory.
Traffic find_traffic(const Waves& neighbours, const Waves& of_one_sm, double launch_length,
                     const std::vector<const Op*>& ops, const Card& card) {
  Traffic traffic =
      replay_waves(neighbours, card.l2_bytes() * card.l2_useful_share, launch_length, ops.size(), card);
  fill_in_copies(traffic, ops);
  const double share =
      static_cast<double>(of_one_sm.blocks_per_wave) / static_cast<double>(neighbours.blocks_per_wave);
  // If L2 has two halves, a line that one SM reads has a copy in its half only half the time.
  const double copies = (1 + 1 / card.l2_useful_share) / 2;
  const Traffic alone =
      replay_waves(of_one_sm, share * card.l2_bytes() / copies, share * launch_length, ops.size(), card);
  const bool is_cut_short = std::ranges::any_of(of_one_sm.blocks[0]->warps, [&](const WarpTrace& warp) {
    return warp.recorded_length > neighbours.length_per_warp;
  });
  for (size_t op = 0; op < ops.size(); ++op) {
    const Traffic::OfOp& other = alone.by_op[op];
    Traffic::OfOp& own = traffic.by_op[op];
    if (other.is_seen && (!own.is_seen || other.is_local || (is_cut_short && other.bytes < own.bytes)))
      own = other;
  }
  if (is_cut_short) traffic.write_share = alone.write_share;
  if (traffic.queueing_ns == 0) traffic.queueing_ns = alone.queueing_ns * share;
  return traffic;
}

}  // namespace ladder::simulator::prediction
