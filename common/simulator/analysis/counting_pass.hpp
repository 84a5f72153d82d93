// Counts what the optimised code does, since that is close to what a GPU runs.
#pragma once

#include "pass.hpp"

namespace ladder::simulator::analysis {

class CountingPass final : public Pass {
 public:
  explicit CountingPass(const Launch& launch) : launch_(launch) {}

  // It also adds its note on local memory to the report.
  KernelCounts finish();

  void starts(Cluster& cluster) override;
  std::byte* accesses(Warp& warp, const LaneAccess& access) override;
  void has_accessed(Warp& warp) override;
  void branches(Warp& warp, const Branch& branch) override;
  void reaches_barrier(Warp& warp, LaneMask lanes, const Block::Barrier& barrier) override;

 private:
  struct Piece {
    unsigned lane, bytes, offset;  // The offset is within the access.
    Address address;
    Event event;
  };

  struct Entry {
    Tally tally;
    Address array_start = 0;
  };

  void count_pieces(Warp& warp, Event event);
  void count(Warp& warp, Event event, const Request& request, unsigned cost, unsigned ideal);
  void name_array(Entry& entry, const Array& array) const;

  const Launch& launch_;
  KernelCounts counts_;
  std::map<std::pair<Site, Event>, Entry> entries_;
  std::vector<Piece> pieces_;  // of the running statement
  std::map<Site, uint64_t> local_loads_;
  uint64_t requests_ = 0;
};

}  // namespace ladder::simulator::analysis
