// Watches some of a launch's blocks, and keeps a trace of each.
#pragma once

#include <map>
#include <set>

#include "analysis/costs.hpp"
#include "analysis/undo_log.hpp"
#include "lowering.hpp"
#include "machine/observer.hpp"
#include "trace.hpp"

namespace ladder::simulator::prediction {

using Arrays = std::set<const Allocation*>;

struct ArraysUsed {
  Arrays read, written;
  Arrays steering;  // An address or a branch depends on their values.
};

class Recorder final : public Observer {
 public:
  // It is thrown through the launch when the total effort passes `Limits::total`.
  struct GivesUp {};

  struct Limits {
    uint64_t per_warp;  // the length that is recorded
    uint64_t total = UINT64_MAX;
    bool cuts_warps_off = false;  // Otherwise they run on to their end, and their effort is counted.
    bool wants_only_lines = false;
    bool keeps_undo_log = true;  // It does so only for a kernel that may wait for other blocks.
  };

  explicit Recorder(Code& code) : code_(code) {}

  Limits limits{};
  std::map<uint64_t, std::vector<BlockTrace>> clusters;  // by number
  analysis::UndoLog undo_log;
  ArraysUsed arrays;
  bool draws_tickets = false;  // What an atomicAdd in global memory returns steers the kernel.
  uint64_t effort = 0, lines = 0;

  void starts(Cluster& cluster) override;
  bool enters(Warp& warp, const ptx::Function& function, unsigned basic_block) override;
  bool takes_request(Warp& warp, const AddressOperand& address, uint32_t bytes) override;
  std::byte* accesses(Warp& warp, const LaneAccess& access) override;
  void has_accessed(Warp& warp) override;
  void has_read_texels(Warp& warp, const Lanes<TexelPlace>& places) override;
  void ends(Cluster& cluster) override;

 private:
  struct Piece {
    unsigned column, bytes;  // A fragment is moved by columns.
    Address address;
  };

  void turn_to(Warp& warp);
  bool is_recording() const;
  void record(Warp& warp, const Op& op, analysis::Request& lanes);
  void record_shared(const analysis::Request& lanes, Request& request) const;
  void record_lines(const analysis::Request& lanes, Request& request);
  void before_write(Warp& warp, Address address, size_t bytes);
  void note_array(const Op& op, const Allocation* array);

  Code& code_;
  const Warp* warp_ = nullptr;
  BlockTrace* block_ = nullptr;
  WarpTrace* trace_ = nullptr;
  const ptx::Function* function_ = nullptr;
  const std::vector<BasicBlock>* basic_blocks_ = nullptr;
  bool uses_mbarrier_ = false;
  std::vector<Piece> pieces_;  // of the running statement
  std::vector<const Allocation*> last_array_of_op_;
  std::map<const Allocation*, uint64_t> array_numbers_;
};

}  // namespace ladder::simulator::prediction
