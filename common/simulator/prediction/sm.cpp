#include "sm.hpp"

#include <bit>
#include <cmath>
#include <deque>
#include <queue>
#include <unordered_map>

#include "cache.hpp"

namespace ladder::simulator::prediction {
namespace {

using Kind = Op::Kind;

class Sm {
 public:
  Sm(std::span<const ScheduledBlock> blocks, const SmSetting& setting, size_t ops, const Card& card)
      : waiting_(blocks),
        setting_(setting),
        card_(card),
        warps_per_block_(blocks[0].warps.size()),
        blocks_(setting.resident_blocks),
        warps_(setting.resident_blocks * warps_per_block_),
        l1_(static_cast<size_t>(setting.l1_bytes / line_bytes)),
        owed_misses_(ops, 0.5),
        timing_{.costs = std::vector<Cost>(ops)} {}

  Timing run() {
    for (unsigned slot = 0; slot < blocks_.size(); ++slot) start_block(slot, 0);
    while (!ready_.empty()) {
      const auto [time, index] = ready_.top();
      ready_.pop();
      issue(index, time);
    }
    timing_.cycles = std::max(timing_.cycles, std::ranges::max(free_));
    return std::move(timing_);
  }

 private:
  struct Result {
    double ready = 0;
    const Op* op = nullptr;
  };

  // Asynchronous instructions. The last group is still open.
  using Groups = std::deque<Result>;

  struct Warp {
    const WarpTrace* trace;
    std::span<const Step> steps;  // those that are left
    std::vector<Result> results;
    std::array<Groups, 3> queues;
    double
        last_pass;  // through L1. A warp's stores must have got so far before it passes a barrier, or ends.
  };

  struct Block {
    unsigned live_warps;
    double end;
    std::vector<std::pair<unsigned, double>> at_barrier;
    std::unordered_map<uint32_t, double> swaps;  // when each word of shared memory is free for the next
  };

  struct CachedLine {
    unsigned sectors = 0;
    double ready = 0;
  };

  // Queues for a resource, and returns when its turn comes.
  double use(Resource resource, double time, double cycles, const Op* op, unsigned warp = 0) {
    const auto index = static_cast<size_t>(resource);
    const bool is_schedulers = index < scheduler_resources;
    double& free = free_[index * schedulers + (is_schedulers ? warp % schedulers : 0)];
    const double start = std::max(time, free);
    free = start + cycles;
    timing_.costs[op ? op->number : 0].busy[index] += is_schedulers ? cycles / schedulers : cycles;
    return start;
  }

  void start_block(unsigned slot, double time) {
    if (waiting_.empty()) return;
    const ScheduledBlock& block = waiting_.front();
    waiting_ = waiting_.subspan(1);
    const double interval = std::max(card_.block_start_ns * card_.clock_ghz * setting_.sharers,
                                     card_.warp_start_interval * warps_per_block_);
    time = use(Resource::blocks, time, interval, nullptr) + card_.block_latency;
    blocks_[slot] = {warps_per_block_, time, {}, {}};
    for (unsigned i = 0; i < warps_per_block_; ++i) {
      const unsigned index = slot * warps_per_block_ + i;
      Warp& warp = warps_[index];
      warp.trace = &block.trace->warps[i];
      warp.steps = block.warps[i];
      warp.results.assign(warp.steps.size() + 1, {});
      warp.queues.fill(Groups(1));
      warp.last_pass = 0;
      ready_.emplace(time + i * card_.warp_start_interval, index);
    }
  }

  double wait_for(const Result& result, double time) {
    if (result.ready <= time) return time;
    timing_.costs[result.op->number].waited_for += result.ready - time;
    return result.ready;
  }

  // The warp could issue at `time`, if it had its next step's operands.
  void go_on(unsigned index, double time) {
    const Warp& warp = warps_[index];
    if (!warp.steps.empty())
      for (const uint32_t need : warp.steps.front().needs) time = wait_for(warp.results[need], time);
    ready_.emplace(time, index);
  }

  void issue(unsigned index, double time) {
    Warp& warp = warps_[index];
    if (warp.steps.empty()) return end_warp(index, std::max(time, warp.last_pass));
    const Step& step = warp.steps.front();
    warp.steps = warp.steps.subspan(1);
    const Op& op = *step.op;
    const double slots = op.is_predicated ? 0 : op.instructions;
    time = use(Resource::issue, time, slots, &op, index);
    double next = time + slots;
    if (op.pipe_cycles > 0) time = use(op.pipe, time, op.pipe_cycles, &op, index);
    if (op.queue == Op::Queue::none) next = std::max(next, time);

    Result result{time + op.latency, &op};
    if (step.request) {
      result.ready = access(index, *step.request, time);
      // L1 has a short queue, and a warp stalls only while that is full.
      next = wait_for({warp.last_pass - card_.l1_latency, &op}, next);
    } else if (op.kind == Kind::shuffle) {
      result.ready = use(Resource::l1, time, card_.shared_interval, &op) + op.latency;
    } else if (op.kind == Kind::barrier) {
      return arrive(index, std::max(time, warp.last_pass), op);
    } else if (op.kind == Kind::branch || op.kind == Kind::fence) {
      next = wait_for(result, next);
    }
    warp.results[step.result] = result;
    go_on(index, op.queue == Op::Queue::none
                     ? next
                     : track_group(warp.queues[static_cast<size_t>(op.queue)], result, next));
  }

  double track_group(Groups& groups, const Result& result, double time) {
    const Op& op = *result.op;
    if (op.kind == Kind::commit) {
      groups.emplace_back();
    } else if (op.kind != Kind::wait) {
      if (result.ready > groups.back().ready) groups.back() = result;
    } else {
      if (op.pending_groups == 0) groups.emplace_back();
      for (; groups.size() > op.pending_groups + 1; groups.pop_front()) time = wait_for(groups.front(), time);
    }
    return time;
  }

  void arrive(unsigned index, double time, const Op& op) {
    Block& block = blocks_[index / warps_per_block_];
    block.at_barrier.emplace_back(index, use(Resource::barrier, time, card_.barrier_interval, &op));
    last_barrier_ = &op;
    open_barrier_if_complete(block, time);
  }

  void open_barrier_if_complete(Block& block, double time) {
    if (block.at_barrier.size() < block.live_warps) return;
    for (const auto& [index, arrival] : block.at_barrier) time = std::max(time, arrival);
    for (const auto& [index, arrival] : block.at_barrier)
      go_on(index, wait_for({time + card_.barrier_latency, last_barrier_}, arrival));
    block.at_barrier.clear();
  }

  void end_warp(unsigned index, double time) {
    Block& block = blocks_[index / warps_per_block_];
    block.end = std::max(block.end, time);
    timing_.cycles = std::max(timing_.cycles, time);
    if (--block.live_warps == 0) return start_block(index / warps_per_block_, block.end);
    open_barrier_if_complete(block, time);
  }

  // Each of these returns when the request's result is ready.

  double access(unsigned index, const Request& request, double time) {
    Cost& cost = timing_.costs[request.op->number];
    cost.space = request.space;
    cost.passes += request.passes * request.turns;
    cost.ideal_passes += request.ideal_passes;
    cost.sectors += request.sectors;
    cost.ideal_sectors += request.ideal_sectors;
    if (request.space == Space::constant) {
      const double cycles = request.passes * card_.constant_interval;
      return use(Resource::constant, time, cycles, request.op) + cycles + card_.shared_latency;
    }
    if (request.space != Space::shared) return access_lines(index, request, time);
    if (request.op->needs_swap_in_shared) return swap_in_shared(index, request, time);
    return pass_through_l1(index, request, time, request.passes * card_.shared_interval) +
           card_.shared_latency;
  }

  // A later pass's data comes two cycles after the one before.
  double pass_through_l1(unsigned index, const Request& request, double time, double cycles) {
    const double start = warps_[index].last_pass = use(Resource::l1, time, cycles, request.op);
    return start + 2 * (request.passes - 1);
  }

  // Each lane reads the word and tries to swap in its sum, until no other has got in between.
  double swap_in_shared(unsigned index, const Request& request, double time) {
    const double alone = request.turns * card_.shared_swap_latency;
    double& free = blocks_[index / warps_per_block_].swaps[request.first_word];
    free = std::max(free, time) + alone / 2;  // Only the swap, and not the read, excludes other warps.
    const double end = std::max(free, time + alone), tries = (end - time) / card_.shared_swap_latency;
    const double cycles = tries * request.passes * card_.shared_swap_interval;
    return warps_[index].last_pass = std::max(end, use(Resource::l1, time, cycles, request.op) + cycles);
  }

  double access_lines(unsigned index, const Request& request, double time) {
    const Op& op = *request.op;
    time = pass_through_l1(index, request, use(Resource::load_store, time, card_.l1_interval, &op),
                           request.passes);
    const double dram_turn = use_dram(request, time);
    if (op.kind == Kind::store) send_store(*warps_[index].trace, request, time);
    double ready = time + card_.l1_latency;
    for (const Line line : warps_[index].trace->lines_of(request)) {
      const uint64_t number = line_number(request, line, index);
      CachedLine uncached;
      CachedLine& cached =
          op.skips_l1 || op.kind == Kind::atomic ? uncached : l1_.at(number, [](const CachedLine&) {});
      const int missing = std::popcount<unsigned>(line.sectors & ~cached.sectors);
      cached.sectors |= line.sectors;
      if (missing > 0 && op.kind != Kind::store) {
        const double turn = op.kind == Kind::load ? fetch(missing, time, op) : send_atomic(line, time, op);
        const bool misses = owed_misses_[op.number] >= 1;
        if (misses) --owed_misses_[op.number];
        cached.ready = std::max(cached.ready, misses ? std::max(turn, dram_turn) + dram_latency(number)
                                                     : turn + card_.l2_latency);
      }
      ready = std::max(ready, cached.ready);
    }
    return ready;
  }

  // An SM sends L2 at most one packet in each cycle, and fewer while the others do too.
  double send_to_l2(double time, double packets, double interval, const Op& op) {
    return use(Resource::l2_requests, time, packets * std::max(1.0, interval * setting_.sharers / card_.sms),
               &op);
  }

  double fetch(int sectors, double time, const Op& op) {
    const double cycles = sectors * card_.l2_read_interval * setting_.sharers / card_.sms;
    return use(Resource::l2_replies, send_to_l2(time, 1, card_.l2_line_interval, op), cycles, &op);
  }

  // L1 passes every store on to L2. Each sector is a packet, and so is the address of a line that is not
  // whole. A store that follows one to the same few lines may still catch up with it, and join it.
  void send_store(const WarpTrace& trace, const Request& request, double time) {
    constexpr double lines_in_buffer = 8;
    double packets = request.sectors;
    for (const Line line : trace.lines_of(request)) packets += line.amount == line_bytes ? 0 : 1;
    const Request& before = &request == trace.requests.data() ? request : *(&request - 1);
    if (before.op != request.op && before.op->kind == Kind::store && before.lines == request.lines &&
        trace.lines[before.first_line].number == trace.lines[request.first_line].number)
      packets *= std::min(1.0, request.lines / lines_in_buffer);
    send_to_l2(time, packets, card_.l2_write_interval, *request.op);
  }

  double send_atomic(Line line, double time, const Op& op) {
    const double cycles = line.amount * setting_.queueing_ns * card_.clock_ghz * setting_.sharers;
    return use(Resource::atomics, send_to_l2(time, line.amount, card_.l2_atomic_interval, op), cycles, &op);
  }

  // The request takes its instruction's mean share of DRAM. Its lines miss as often as that instruction's do.
  double use_dram(const Request& request, double time) {
    if (setting_.is_l2_warm && !request.is_on_host) return time;  // L2 does not keep the host's memory.
    const Traffic::OfOp& traffic = setting_.traffic->by_op[request.op->number];
    double& owed = owed_misses_[request.op->number];
    owed = std::min<double>(owed, request.lines) + request.sectors * traffic.missed_lines;
    if (request.is_on_host) {
      const double bytes = request.sectors * std::min<double>(traffic.bytes, sector_bytes);
      return use(Resource::pcie, time, bytes * setting_.sharers * card_.clock_ghz / card_.pcie_gbps,
                 request.op);
    }
    const double cycles = request.sectors * traffic.bytes * setting_.sharers / setting_.dram_bytes_per_cycle;
    const double memory = 4 * card_.dram_latency;  // The load is a running mean over a few latencies.
    dram_load_ = dram_load_ * std::exp(std::min(0.0, dram_load_time_ - time) / memory) + cycles / memory;
    dram_load_time_ = std::max(dram_load_time_, time);
    return use(Resource::dram, time, cycles, request.op);
  }

  // The varying part is exponential, and the same for the lines of one row. Other SMs' requests add to it.
  // Near the full load this SM's own queue takes over.
  double dram_latency(uint64_t line) const {
    const double load = std::min(dram_load_, 0.75);
    const double draw = -std::log((scatter(line * line_bytes / dram_row_bytes) + 1.0) * 0x1p-32);
    return card_.dram_latency + card_.dram_spread * (draw - 1) + card_.dram_queueing * load / (1 - load);
  }

  std::span<const ScheduledBlock> waiting_;
  const SmSetting& setting_;
  const Card& card_;
  const unsigned warps_per_block_;
  std::vector<Block> blocks_;
  std::vector<Warp> warps_;
  std::priority_queue<std::pair<double, unsigned>, std::vector<std::pair<double, unsigned>>, std::greater<>>
      ready_;
  std::array<double, resources * schedulers> free_{};
  const Op* last_barrier_ = nullptr;

  Cache<CachedLine> l1_;
  std::vector<double> owed_misses_;  // by instruction
  double dram_load_ = 0, dram_load_time_ = 0;
  Timing timing_;
};

}  // namespace

void Cost::add(const Cost& other, double times) {
  for (size_t resource = 0; resource < resources; ++resource) busy[resource] += times * other.busy[resource];
  for (const auto count :
       {&Cost::waited_for, &Cost::passes, &Cost::ideal_passes, &Cost::sectors, &Cost::ideal_sectors})
    this->*count += times * other.*count;
  if (other.passes > 0) space = other.space;
}

void Timing::add(const Timing& other, double times) {
  cycles += times * other.cycles;
  costs.resize(other.costs.size());
  for (size_t op = 0; op < costs.size(); ++op) costs[op].add(other.costs[op], times);
}

double Timing::busy(Resource resource) const {
  double sum = 0;
  for (const Cost& cost : costs) sum += cost.busy[static_cast<size_t>(resource)];
  return sum;
}

Timing time_on_sm(std::span<const ScheduledBlock> blocks, const SmSetting& setting, size_t ops,
                  const Card& card) {
  return Sm(blocks, setting, ops, card).run();
}

}  // namespace ladder::simulator::prediction
