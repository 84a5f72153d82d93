// The machine instructions of one statement, taken by itself.
#pragma once

#include "card.hpp"
#include "code.hpp"
#include "values.hpp"

namespace ladder::simulator::prediction {

Op lower_statement(const ptx::Statement& statement, const Values& values, const Card& card);

// See BasicBlock::effort.
uint64_t effort_of(const ptx::Statement& statement);

// The width of the statement's last type, or 0.
unsigned bits_of(const ptx::Statement& statement);

}  // namespace ladder::simulator::prediction
