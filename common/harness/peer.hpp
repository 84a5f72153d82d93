// A peer is another process that solves the same case, as PyTorch does under `./ladder run --pytorch`. The
// launcher connects the two by a socket, whose descriptor is in LADDER_PEER. common/launcher/peer.py is the
// other end, and lists the messages.
#pragma once

#include <string>
#include <vector>

#include "results.hpp"

namespace ladder {

bool has_peer();

// The peer copies the arrays that it wants, and compares its results with the outputs as they stand now.
// Returns a library rung for each of its ways to solve the case.
std::vector<RungResult> check_against_peer(const Problem& problem, const Case& chosen);

// The peer runs that rung once, and times it as Stopwatch would.
double milliseconds_in_peer(const std::string& rung);

// Waits until the peer has freed the case's memory.
void end_case_in_peer();

}  // namespace ladder
