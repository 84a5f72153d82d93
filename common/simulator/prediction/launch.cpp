#include "launch.hpp"

#include <cmath>

namespace ladder::simulator::prediction {
namespace {

constexpr uint64_t most_timed_length = 1'000'000;

uint64_t blocks_per_sm(const Launch& launch, const Card& card) {
  return divide_up(launch.grid.count(), static_cast<size_t>(card.sms));
}

// DRAM loses time whenever it turns from reading to writing.
double dram_bytes_per_cycle(const Traffic& traffic, const Card& card) {
  const double mix = 2 * std::min(traffic.write_share, 1 - traffic.write_share);
  return card.dram_gbps * std::lerp(card.dram_read_share, card.dram_copy_share, mix) / card.clock_ghz;
}

double bytes_of(const ArraysUsed& arrays) {
  double bytes = 0;
  for (const Allocation* array : arrays.read) bytes += array->bytes;
  for (const Allocation* array : arrays.written) bytes += arrays.read.contains(array) ? 0 : array->bytes;
  return bytes;
}

class Predictor {
 public:
  Predictor(const Launch& launch, const Sample& sample, const Occupancy& occupancy, const Code& code,
            const Card& card)
      : sample_(sample),
        card_(card),
        ops_(code.ops().size()),
        blocks_(blocks_per_sm(launch, card)),
        traffic_(find_traffic(sample.neighbourhood,
                              {sample.spread, resident_blocks(launch, occupancy, card), UINT64_MAX},
                              sample.length_per_block * launch.grid.count(), code.ops(), card)),
        setting_{resident_blocks(launch, occupancy, card),
                 1.0 * launch.grid.count() / blocks_,
                 occupancy.l1_bytes,
                 dram_bytes_per_cycle(traffic_, card),
                 traffic_.queueing_ns,
                 &traffic_} {
    Scheduler scheduler(code.registers());
    const auto schedule = [&](const BlockTrace* trace) {
      ScheduledBlock block{trace, {}};
      for (const WarpTrace& warp : trace->warps) block.warps.push_back(scheduler.schedule(warp));
      return block;
    };
    longest_ = schedule(sample.longest);
    const size_t wave = setting_.resident_blocks;
    for (uint64_t length = 0; scheduled_.size() < blocks_;) {
      const size_t count = scheduled_.size();
      if (count != 0 && count % wave == 0 &&
          (length > most_timed_length / 2 || count + wave > sample.spread.size()))
        break;
      scheduled_.push_back(schedule(sample.spread[count % sample.spread.size()]));
      length += scheduled_.back().trace->recorded_length;
    }
  }

  Timing cold() {
    Timing timing = time(setting_);
    // The flush has left written lines in L2, and the kernel's reads push them out. Its own last writes stay
    // there.
    const double bytes = timing.busy(Resource::dram) * setting_.dram_bytes_per_cycle;
    const double pushed_out = card_.l2_bytes() * card_.l2_dirty_share *
                              -std::expm1(-bytes / card_.l2_bytes()) *
                              std::max(0.0, 1 - 2 * traffic_.write_share);
    if (pushed_out <= 0.01 * timing.cycles * setting_.dram_bytes_per_cycle) return timing;
    SmSetting slowed = setting_;
    slowed.dram_bytes_per_cycle *= bytes / (bytes + pushed_out);
    return time(slowed);
  }

  Timing warm() const {
    SmSetting setting = setting_;
    setting.is_l2_warm = true;
    return time(setting);
  }

 private:
  // What was recorded of some blocks is scaled up to as many blocks of the mean length.
  void add(Timing& total, size_t count, double times, const SmSetting& setting) const {
    if (count == 0) return;
    const auto blocks = std::span(scheduled_).first(count);
    double recorded = 0;
    for (const ScheduledBlock& block : blocks) recorded += block.trace->recorded_length;
    total.add(time_on_sm(blocks, setting, ops_, card_), times * count * sample_.length_per_block / recorded);
  }

  Timing time(SmSetting setting) const {
    Timing total;
    if (blocks_ > 1) {
      const size_t in_last_wave = scheduled_.size() == blocks_ ? 0 : blocks_ % setting.resident_blocks;
      add(total, scheduled_.size(), 1.0 * (blocks_ - in_last_wave) / scheduled_.size(), setting);
      add(total, in_last_wave, 1, setting);
      setting.sharers = 1;
    }
    // A launch lasts as long as its longest block does.
    Timing longest;
    longest.add(time_on_sm({&longest_, 1}, setting, ops_, card_),
                sample_.longest_length / longest_.trace->recorded_length);
    longest.is_uneven = blocks_ > 1 && longest.cycles > 2 * total.cycles;
    return longest.cycles > total.cycles ? longest : total;
  }

  const Sample& sample_;
  const Card& card_;
  const size_t ops_;
  const uint64_t blocks_;  // of the busiest SM
  const Traffic traffic_;
  const SmSetting setting_;
  std::vector<ScheduledBlock> scheduled_;  // all the SM's blocks, or else whole waves of them
  ScheduledBlock longest_;
};

}  // namespace

unsigned resident_blocks(const Launch& launch, const Occupancy& occupancy, const Card& card) {
  return std::min<uint64_t>(occupancy.blocks, blocks_per_sm(launch, card));
}

Prediction predict(const Launch& launch, const Sample& sample, const Occupancy& occupancy, const Code& code,
                   const Card& card) {
  Predictor predictor(launch, sample, occupancy, code, card);
  Timing cold = predictor.cold();
  const bool fits_in_l2 = bytes_of(sample.arrays()) <= card.l2_bytes() * card.l2_useful_share;
  const double warm_cycles = fits_in_l2 ? predictor.warm().cycles : cold.cycles;
  return {.code = &code,
          .occupancy = occupancy,
          .blocks = launch.grid.count(),
          .threads = launch.block.count(),
          .effort_per_block = sample.effort_per_block,
          .lanes_per_warp = sample.lanes_per_warp,
          .is_lower_bound = sample.is_lower_bound,
          .arrays = sample.arrays(),
          .timing = std::move(cold),
          .warm_cycles = warm_cycles};
}

}  // namespace ladder::simulator::prediction
