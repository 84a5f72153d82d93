#include "counts.hpp"

namespace ladder::simulator::analysis {

void Tally::add(const Tally& other) {
  const auto waste = [](const Example& example) { return int64_t{example.cost} - example.ideal; };
  if (requests == 0 || waste(other.worst) > waste(worst)) worst = other.worst;
  if (requests == 0) {
    steps = other.steps;
    array = other.array;
    parameters = other.parameters;
  } else if (array != other.array) {
    array =
        several_arrays;  // Launches may pass different arrays to the same parameter, which then names them.
  }
  if (parameters != other.parameters) parameters.clear();
  requests += other.requests;
  cost += other.cost;
  ideal += other.ideal;
}

void KernelCounts::add(const KernelCounts& other) {
  for (const auto& [subject, tally] : other.tallies) {
    Tally& sum = tallies[subject];
    if (sum.requests == 0) sum.launch_of_steps = launches + tally.launch_of_steps;
    sum.add(tally);
  }
  launches += other.launches;
  blocks += other.blocks;
  traced_blocks += other.traced_blocks;
  traced_warps += other.traced_warps;
  has_block_cut_short |= other.has_block_cut_short;
  has_stopped |= other.has_stopped;
}

}  // namespace ladder::simulator::analysis
