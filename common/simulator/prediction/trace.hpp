// What the warps of a block did, as far as it bears on their time.
#pragma once

#include <vector>

#include "code.hpp"

namespace ladder::simulator::prediction {

enum class Space : uint8_t { global, local, shared, constant };

// A request's part in one cache line. A line of local memory is numbered from the start of its warp's.
struct Line {
  uint64_t number : 52;
  uint64_t sectors : 4;  // a bit for each
  uint64_t amount : 8;   // the bytes that a store writes, or the turns that an atomic's lanes take
};

// One warp-wide access.
struct Request {
  const Op* op;
  uint32_t visit;   // a place in the warp's path
  uint32_t length;  // of the warp, before that visit
  uint32_t first_line = 0, lines = 0;
  uint32_t first_word = 0;  // of shared memory
  uint16_t passes = 1,
           ideal_passes = 1;  // through the banks of L1 or shared memory, or through the constant cache
  uint16_t sectors = 0, ideal_sectors = 0;
  uint8_t turns = 1;  // the most lanes of an atomic that have one address
  Space space = Space::global;
  bool is_on_host = false;  // It goes to mapped memory, across PCIe.
};

struct WarpTrace {
  std::vector<const BasicBlock*> path;
  std::vector<Request> requests;
  std::vector<Line> lines;
  uint64_t recorded_length = 0;
  uint32_t length_at_visit = 0;
  bool is_open = true;  // More is being recorded.

  std::span<const Line> lines_of(const Request& request) const {
    return std::span(lines).subspan(request.first_line, request.lines);
  }
};

// Of a long block only the start is recorded.
struct BlockTrace {
  std::vector<WarpTrace> warps;
  uint64_t effort = 0, length = 0, recorded_length = 0;
  uint64_t lane_length = 0;  // the length of each basic block, times the lanes that ran it
  bool has_ended = false;
};

// A warp's local memory is reused by the warp that takes its place.
inline uint64_t line_number(const Request& request, Line line, uint64_t warp_slot) {
  return request.space == Space::local ? uint64_t{1} << 50 | warp_slot << 20 | line.number : line.number;
}

}  // namespace ladder::simulator::prediction
