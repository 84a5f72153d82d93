#include "sample.hpp"

#include <numbers>
#include <numeric>

namespace ladder::simulator::prediction {
namespace {

// BasicBlock says what effort and length are. One core gets through an effort of some 70 million in a second.
constexpr uint64_t length_of_one_wave = 1'000'000, effort_of_spread = 2'000'000,
                   length_of_neighbourhood = 6'000'000, effort_of_one_block = 500'000'000;
constexpr uint64_t most_spread_clusters = 512;

// Steps of the golden ratio cover a range evenly, however many are taken, and keep to no row or column of a
// grid.
uint64_t golden_stride(uint64_t count) {
  auto stride = static_cast<uint64_t>(static_cast<double>(count) / std::numbers::phi);
  while (std::gcd(stride, count) != 1) ++stride;
  return stride;
}

double recorded_length_of(const std::vector<const BlockTrace*>& blocks) {
  double sum = 0;
  for (const BlockTrace* block : blocks) sum += block->recorded_length;
  return sum;
}

}  // namespace

Sample::Sample(const Launch& launch, Code& code, unsigned resident_blocks, uint64_t blocks_per_wave,
               double allowance)
    : launch_(launch),
      clusters_(launch.grid.count() / launch.cluster.count()),
      resident_blocks_(resident_blocks),
      allowance_(allowance),
      recorder_(code) {
  const uint64_t warps = divide_up(launch.block.count(), warp_size);
  recorder_.limits = {length_of_one_wave / (resident_blocks * warps), effort_of_one_block};
  neighbourhood.blocks_per_wave = blocks_per_wave;
  neighbourhood.length_per_warp = recorder_.limits.per_warp / 8;
  if (launch.is_cooperative || !run_spread()) {
    run_in_order();
  } else if (!outcome.fault) {
    const auto most_in_spread = static_cast<double>(outcome.most_statements);
    run_neighbourhood();
    if (is_whole) run_those_left(0, clusters_, nullptr);
    // A far longer block may turn up among those that were not timed. It is taken for a slower copy of the
    // longest.
    if (const double ratio = static_cast<double>(outcome.most_statements) / (most_in_spread + 1);
        ratio > 2 && !is_lower_bound)
      longest_length *= ratio;
    const auto has_ended = [](const auto& cluster) {
      return std::ranges::all_of(cluster.second, &BlockTrace::has_ended);
    };
    is_whole |= recorder_.clusters.size() == clusters_ && std::ranges::all_of(recorder_.clusters, has_ended);
  }
  is_whole &= !outcome.fault;
}

// A cluster that runs alone cannot get past a wait for another, and is then reported as hanging.
void Sample::run(uint64_t first, uint64_t end, Observer* observer, bool may_wait) {
  Launch stretch = launch_;
  stretch.end_cluster = end;
  stretch.observer = observer;
  if (observer && !may_wait) stretch.resident_blocks = 1;
  for (stretch.first_cluster = first; stretch.first_cluster < end && !outcome.fault;) {
    Outcome of_stretch = run_grid(stretch);
    outcome.printed += of_stretch.printed;
    outcome.most_statements = std::max(outcome.most_statements, of_stretch.most_statements);
    stretch.first_cluster = of_stretch.next_cluster;
    // Once some of its warps were cut off, whatever becomes of a block is no fault of the kernel's.
    const auto was_cut = [](const BlockTrace& block) { return block.length > block.recorded_length; };
    if (of_stretch.fault && !(recorder_.limits.cuts_warps_off &&
                              std::ranges::any_of(recorder_.clusters[stretch.first_cluster - 1], was_cut)))
      outcome.fault = std::move(of_stretch.fault);
  }
}

void Sample::run_those_left(uint64_t first, uint64_t end, Observer* observer) {
  std::vector<uint64_t> done;
  for (auto each = recorder_.clusters.lower_bound(first); each != recorder_.clusters.lower_bound(end); ++each)
    done.push_back(each->first);
  for (const uint64_t number : done) run(std::exchange(first, number + 1), number, observer);
  run(first, end, observer);
}

// Gives the cluster's blocks, and runs it unless it has run already.
std::vector<const BlockTrace*> Sample::trace(uint64_t number) {
  try {
    run_those_left(number, number + 1, &recorder_);
  } catch (const Recorder::GivesUp&) {  // NOLINT(bugprone-empty-catch): the traces show what has ended
  }
  std::vector<const BlockTrace*> blocks;
  for (const BlockTrace& block : recorder_.clusters[number]) blocks.push_back(&block);
  return blocks;
}

// Returns false if the blocks wait for each other.
bool Sample::run_spread() {
  const uint64_t stride = golden_stride(clusters_);
  uint64_t taken = 0;
  const auto take_while = [&](const auto& wants_more) {
    for (; taken < clusters_ && !outcome.fault && wants_more(); ++taken)
      std::ranges::copy(trace((clusters_ / 2 + taken * stride) % clusters_), std::back_inserter(spread));
  };
  take_while([&] { return taken < most_spread_clusters && effort() < effort_of_spread; });
  summarize(spread);

  // Where the blocks differ, the first or the last is often the longest.
  for (const uint64_t number : {uint64_t{0}, clusters_ - 1})
    if (effort_per_block < effort_of_spread && !outcome.fault)
      for (const BlockTrace* block : trace(number))
        longest = block->length > longest->length ? block : longest;
  if (outcome.fault && outcome.fault->kind == FaultKind::hang && !outcome.fault->is_deadlock && clusters_ > 1)
    return false;
  const auto left = static_cast<double>(launch_.grid.count() - spread.size());
  is_whole = effort() <= recorder_.limits.total && effort_per_block * left <= allowance_;

  longest_length = static_cast<double>(longest->length);

  // If the blocks are long, the start of each is enough to fill the SM.
  recorder_.limits.total = UINT64_MAX;
  recorder_.limits.cuts_warps_off = !is_whole;
  recorder_.limits.keeps_undo_log = false;
  take_while([&] { return taken < 2 || spread.size() < resident_blocks_; });
  share_out_queue();
  return true;
}

// If the blocks draw their work from a counter, the first to run has done it all. On a GPU each would do its
// share.
void Sample::share_out_queue() {
  const auto found_nothing = [&](const BlockTrace* block) {
    return block == spread[0] || (block->has_ended && block->length < spread[0]->length / 16);
  };
  if (!recorder_.draws_tickets || spread.size() == 1 || !std::ranges::all_of(spread, found_nothing)) return;
  spread.resize(1);
  longest = spread[0];
  effort_per_block = static_cast<double>(longest->effort) / static_cast<double>(launch_.grid.count());
  longest_length = length_per_block =
      static_cast<double>(longest->length) / static_cast<double>(launch_.grid.count());
}

// The blocks start as on a GPU, and the first that end stand for all.
void Sample::run_in_order() {
  recorder_.clusters.clear();
  recorder_.undo_log.undo();
  recorder_.limits.keeps_undo_log = false;
  spread.clear();
  outcome = {};
  recorder_.limits.per_warp = neighbourhood.length_per_warp;
  recorder_.limits.total = effort() + effort_of_one_block;
  try {
    uint64_t next = 0;
    for (; next < clusters_ && !outcome.fault && effort() < length_of_neighbourhood;
         next = recorder_.clusters.size())
      run(next, next + 1, &recorder_, true);
    is_whole = static_cast<double>(effort()) / next * static_cast<double>(clusters_ - next) <= allowance_;
    if (is_whole) run(next, clusters_, nullptr);
  } catch (const Recorder::GivesUp&) {  // NOLINT(bugprone-empty-catch): the traces show what has ended
  }
  for (const auto& [number, blocks] : recorder_.clusters)
    for (const BlockTrace& block : blocks) neighbourhood.blocks.push_back(&block);
  spread = neighbourhood.blocks;
  summarize(spread);
  longest_length = static_cast<double>(longest->length);
}

void Sample::run_neighbourhood() {
  const uint64_t per_wave = divide_up(neighbourhood.blocks_per_wave, launch_.cluster.count());
  const double with_lines = 1 + 1.0 * effort_of_line * recorder_.lines / recorded_length_of(spread);
  const double warps = spread[0]->warps.size(), allowed = length_of_neighbourhood / with_lines;
  neighbourhood.length_per_warp =
      std::min<uint64_t>(recorder_.limits.per_warp, allowed / (neighbourhood.blocks_per_wave * warps) + 1);
  const double length_of_each = std::min(length_per_block, neighbourhood.length_per_warp * warps);
  const auto affordable = static_cast<uint64_t>(allowed / (length_of_each * launch_.cluster.count()));
  const uint64_t count = std::min(std::max(affordable, per_wave), clusters_), first = (clusters_ - count) / 2;
  recorder_.limits.per_warp = neighbourhood.length_per_warp;
  recorder_.limits.wants_only_lines = true;
  run_those_left(first, first + count, &recorder_);
  for (uint64_t number = first; number < first + count && !outcome.fault; ++number)
    for (const BlockTrace& block : recorder_.clusters[number]) neighbourhood.blocks.push_back(&block);
}

void Sample::summarize(const std::vector<const BlockTrace*>& blocks) {
  is_lower_bound = std::ranges::none_of(blocks, &BlockTrace::has_ended);
  longest = std::ranges::max(
      blocks, {}, [](const BlockTrace* block) { return std::pair(block->has_ended, block->length); });
  double count = 0, effort = 0, length = 0, of_lanes = 0;
  for (const BlockTrace* block : blocks) {
    if (!block->has_ended && !is_lower_bound) continue;
    ++count;
    effort += block->effort;
    length += block->length;
    of_lanes += block->lane_length;
  }
  effort_per_block = effort / count;
  length_per_block = length / count;
  lanes_per_warp = of_lanes / length;
}

}  // namespace ladder::simulator::prediction
