// An observer is told what the warps of a launch do. It works on a module that has been loaded for tracing,
// and the launch then runs on one host thread.
#pragma once

#include <span>

#include "access.hpp"
#include "block.hpp"
#include "texture.hpp"

namespace ladder::simulator {

// One lane's access to global, constant or shared memory, or to nowhere.
struct LaneAccess {
  unsigned lane;
  Address address;
  size_t bytes, alignment;
  Access kind;
  std::byte* data;  // It is null if the address is outside every allocation and the block's shared memory.
};

struct Branch {
  LaneMask taken;
  bool is_conditional, leads_back;
};

// Each function that takes a warp is about its active lanes and its running statement.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void starts(Cluster&) {}
  virtual void ends(Cluster&) {}

  // Only code that is loaded for predicting calls this, at the top of each of ptx::order_blocks' blocks. If
  // it returns false, the lanes exit.
  virtual bool enters(Warp&, const ptx::Function&, unsigned /*basic_block*/) { return true; }

  // An observer that returns true has seen all the lanes' addresses at once, which is far quicker than
  // `accesses`. It may still be told of some of them.
  virtual bool takes_request(Warp&, const AddressOperand&, uint32_t /*bytes*/) { return false; }

  // It is called just before the access, and may return other bytes for it to use. The access of the lane
  // before has been made by then. `has_accessed` follows the statement's last.
  virtual std::byte* accesses(Warp&, const LaneAccess&) { return nullptr; }
  virtual void has_accessed(Warp&) {}
  virtual void has_read_texels(Warp&, const Lanes<TexelPlace>&) {}

  // The device's malloc and free. An observer that returns false releases the memory itself.
  virtual void allocates(Warp&, Allocation&) {}
  virtual bool frees(Warp&, Allocation&) { return true; }

  virtual void branches(Warp&, const Branch&) {}
  virtual void returns(Warp&) {}  // by a `return` statement of the source

  // Arithmetic on floating-point numbers, or a sum of 64 bits. The first register is the result.
  virtual void computed(Warp&, std::span<const Register>) {}
  virtual void called_maths(Warp&, unsigned /*lane*/, double /*result*/,
                            std::span<const double> /*arguments*/) {}

  // These come from the checks that clang can put into code.
  virtual void misses_bound(Warp&, unsigned /*lane*/, int64_t /*index*/, uint64_t /*bound*/,
                            unsigned /*column*/) {}
  virtual void divides_by_zero(Warp&, unsigned /*lane*/) {}

  virtual void reaches_barrier(Warp&, LaneMask, const Block::Barrier&) {}
  virtual void opens_barrier(Block&, const Block::Barrier&) {}
  virtual void opens_barrier(Cluster&) {}
  virtual void reaches_collective(Warp&, LaneMask) {}
  virtual void completes_collective(Warp&, LaneMask /*group*/) {}

  // A fence, or an arrival that implies one.
  virtual void fences(Warp&, bool /*is_for_block_only*/) {}
  virtual void signals(Warp&, const void* /*mbarrier*/) {}
  virtual void has_awaited(Warp&, unsigned /*lane*/, const void* /*mbarrier*/) {}
};

}  // namespace ladder::simulator
