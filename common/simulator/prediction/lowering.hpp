// Lowers a kernel's functions as its warps come to them.
#pragma once

#include <map>
#include <unordered_map>

#include "card.hpp"
#include "code.hpp"

namespace ladder::simulator::prediction {

class Code {
 public:
  explicit Code(const Card& card) : card_(card) {}

  // They are in the order of ptx::order_blocks.
  const std::vector<BasicBlock>& blocks_of(const ptx::File& file, const ptx::Function& function);

  // The statement's function must have been lowered.
  const Op& op_of(const ptx::Statement& statement) const { return *by_statement_.at(&statement); }

  const std::vector<const Op*>& ops() const { return ops_; }  // by their numbers
  bool may_wait() const { return may_wait_; }  // It branches on an atomic, or on a load that bypasses L1.
  unsigned registers() const { return registers_; }

 private:
  const Card& card_;
  std::map<const ptx::Function*, std::vector<BasicBlock>> functions_;
  std::unordered_map<const ptx::Statement*, const Op*> by_statement_;
  std::vector<const Op*> ops_;
  bool may_wait_ = false;
  unsigned registers_ = 2;  // The first two are of no function; see lowering.cpp.
};

}  // namespace ladder::simulator::prediction
