#include "recorder.hpp"

#include "card.hpp"

namespace ladder::simulator::prediction {
namespace {

constexpr unsigned banks = 32, word_bytes = 4, widest_access = 16, lines_per_pass = 4;

// These reach memory by whole rows, or by two addresses, and not by one address for each lane.
bool comes_in_pieces(const ptx::Statement& statement) {
  return statement.is_any({"wmma", "cp", "ldmatrix", "stmatrix"});
}

// The passes through the banks. Each lane is counted, unless lanes with the same address are served together.
unsigned count_passes(const analysis::Request& lanes, bool counts_each_lane) {
  std::array<uint8_t, banks> in_bank{};
  unsigned most = 0;
  for_each_lane(lanes.lanes, [&](unsigned lane) {
    most = std::max<unsigned>(most, ++in_bank[lanes.addresses[lane] / word_bytes % banks]);
  });
  return most == 1 || counts_each_lane ? most : analysis::count_conflicts(lanes, false) + 1;
}

unsigned most_lanes_at_one_address(const analysis::Request& lanes, LaneMask among) {
  unsigned most = 0;
  while (among != 0) {
    const uint64_t address = lanes.addresses[first_lane(among)];
    const LaneMask before = among;
    for_each_lane(before, [&](unsigned lane) {
      among &= lanes.addresses[lane] == address ? ~lane_bit(lane) : all_lanes;
    });
    most = std::max<unsigned>(most, std::popcount(before ^ among));
  }
  return most;
}

// The lanes of an atomic take turns at each sector. All its words are updated together.
unsigned count_turns(const analysis::Request& lanes, LaneMask of_line) {
  std::array<LaneMask, line_bytes / sector_bytes> by_sector{};
  for_each_lane(of_line, [&](unsigned lane) {
    by_sector[lanes.addresses[lane] % line_bytes / sector_bytes] |= lane_bit(lane);
  });
  unsigned turns = 0;
  for (const LaneMask together : by_sector) turns += most_lanes_at_one_address(lanes, together);
  return turns;
}

}  // namespace

void Recorder::starts(Cluster& cluster) {
  warp_ = nullptr;
  clusters[cluster.number()].assign(cluster.blocks().size(),
                                    {.warps = std::vector<WarpTrace>(cluster.blocks()[0].warps().size())});
}

void Recorder::ends(Cluster& cluster) {
  for (BlockTrace& block : clusters[cluster.number()])
    block.has_ended = block.length == block.recorded_length || !limits.cuts_warps_off;
}

void Recorder::turn_to(Warp& warp) {
  if (std::exchange(warp_, &warp) == &warp) return;
  block_ = &clusters[warp.block().cluster().number()][warp.block().rank()];
  trace_ = &block_->warps[warp.index()];
}

// Warps that hand work to each other through mbarriers go at different rates, so their records end together.
bool Recorder::is_recording() const {
  return trace_->recorded_length < limits.per_warp &&
         !(uses_mbarrier_ && block_->length > block_->recorded_length);
}

bool Recorder::enters(Warp& warp, const ptx::Function& function, unsigned basic_block) {
  turn_to(warp);
  if (std::exchange(function_, &function) != &function)
    basic_blocks_ = &code_.blocks_of(*warp.block().launch().kernel->program->file, function);
  const BasicBlock& entered = (*basic_blocks_)[basic_block];
  uses_mbarrier_ |= entered.uses_mbarrier;
  const bool records = is_recording();
  trace_->is_open = records;
  if (records) {
    if (!limits.wants_only_lines) trace_->path.push_back(&entered);
    trace_->length_at_visit = trace_->recorded_length;
    trace_->recorded_length += entered.length;
    block_->recorded_length += entered.length;
  }
  block_->effort += entered.effort;
  block_->length += entered.length;
  block_->lane_length += entered.length * std::popcount(warp.active());
  effort += entered.effort;
  if (effort > limits.total) throw GivesUp();
  return records || !limits.cuts_warps_off;
}

bool Recorder::takes_request(Warp& warp, const AddressOperand& address, uint32_t bytes) {
  turn_to(warp);
  const Address first = address.generic(warp, first_lane(warp.active()));
  if (window_of(first) == Window::parameters) return true;
  if (limits.keeps_undo_log && code_.may_wait() && warp.statement().opcode != "ld")
    for_each_lane(warp.active(),
                  [&](unsigned lane) { before_write(warp, address.generic(warp, lane), bytes); });
  const bool is_wanted = trace_->is_open && !(limits.wants_only_lines && window_of(first) == Window::shared);
  if (!is_wanted && (window_of(first) != Window::global || warp.statement().opcode == "ld")) return true;
  const Op& op = code_.op_of(warp.statement());
  if (window_of(first) == Window::global) note_array(op, warp.block().cluster().find_allocation(first));
  if (!is_wanted || !op.accesses_memory() || op.queue != Op::Queue::none) return true;

  analysis::Request lanes{warp.active(), std::max(bytes, op.joined_bytes)};
  for (unsigned lane = 0; lane < warp_size; ++lane) lanes.addresses[lane] = address.generic(warp, lane);
  record(warp, op, lanes);
  return true;
}

std::byte* Recorder::accesses(Warp& warp, const LaneAccess& access) {
  turn_to(warp);
  if (!access.data || !comes_in_pieces(warp.statement())) return nullptr;
  if (limits.keeps_undo_log && code_.may_wait() && access.kind != Access::read)
    before_write(warp, access.address, access.bytes);
  const bool is_global = window_of(access.address) == Window::global;
  if (is_global)
    note_array(code_.op_of(warp.statement()), warp.block().cluster().find_allocation(access.address));
  // A copy is timed by its side in global memory.
  if (!trace_->is_open || (!is_global && (warp.statement().opcode == "cp" || limits.wants_only_lines)))
    return nullptr;
  // A fragment comes eight rows at a time, with four lanes to a row. From shared memory, ldmatrix loads a
  // factor.
  const bool is_fragment = warp.statement().opcode == "wmma";
  const bool is_by_lanes = is_fragment && (is_global || !warp.statement().has_any({"a", "b"}));
  const auto width = static_cast<unsigned>(
      is_by_lanes ? access.alignment : std::min<size_t>(std::bit_ceil(access.bytes), widest_access));
  for (unsigned at = 0; at < access.bytes; at += width)
    pieces_.push_back({is_fragment ? at / (is_by_lanes ? 4 * width : width) : 0, width, access.address + at});
  return nullptr;
}

// The pieces are dealt to the lanes in turn.
void Recorder::has_accessed(Warp& warp) {
  if (pieces_.empty()) return;
  const Op& op = code_.op_of(warp.statement());
  if (pieces_.back().column != 0) std::ranges::stable_sort(pieces_, {}, &Piece::column);
  for (size_t first = 0; first < pieces_.size() && op.accesses_memory(); first += warp_size) {
    analysis::Request lanes{0, pieces_[first].bytes};
    for (unsigned lane = 0; lane < warp_size && first + lane < pieces_.size(); ++lane) {
      lanes.lanes |= lane_bit(lane);
      lanes.addresses[lane] = pieces_[first + lane].address;
    }
    record(warp, op, lanes);
  }
  pieces_.clear();
}

void Recorder::has_read_texels(Warp& warp, const Lanes<TexelPlace>& places) {
  turn_to(warp);
  analysis::Request lanes;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    if (places[lane].bytes == 0) continue;
    lanes.lanes |= lane_bit(lane);
    lanes.bytes = places[lane].bytes;
    lanes.addresses[lane] = places[lane].address;
  }
  if (lanes.lanes == 0 || !trace_->is_open) return;
  const Op& op = code_.op_of(warp.statement());
  note_array(op, warp.block().cluster().find_allocation(lanes.addresses[first_lane(lanes.lanes)]));
  record(warp, op, lanes);
}

void Recorder::before_write(Warp& warp, Address address, size_t bytes) {
  const Allocation* array =
      window_of(address) == Window::global ? warp.block().cluster().find_allocation(address) : nullptr;
  if (array && array->holds(address, bytes)) undo_log.before_write(*array, address, bytes);
}

void Recorder::note_array(const Op& op, const Allocation* array) {
  last_array_of_op_.resize(code_.ops().size());
  if (!array || std::exchange(last_array_of_op_[op.number], array) == array) return;
  if (op.kind != Op::Kind::store) arrays.read.insert(array);
  if (op.kind == Op::Kind::store || op.kind == Op::Kind::atomic) arrays.written.insert(array);
  if (op.steers) arrays.steering.insert(array);
  draws_tickets |= op.steers && op.kind == Op::Kind::atomic && op.statement->has_any({"add", "inc"});
}

void Recorder::record(Warp& warp, const Op& op, analysis::Request& lanes) {
  const Address first = lanes.addresses[first_lane(lanes.lanes)];
  const Allocation* array =
      window_of(first) == Window::global ? warp.block().cluster().find_allocation(first) : nullptr;
  Request request{
      .op = &op, .visit = static_cast<uint32_t>(trace_->path.size() - 1), .length = trace_->length_at_visit};
  if (window_of(first) == Window::shared) {
    record_shared(lanes, request);
  } else if (array && array->kind == MemoryKind::constant) {
    request.space = Space::constant;
    request.passes = analysis::count_addresses(lanes);
  } else {
    if (window_of(first) == Window::local) {
      // Local memory is interleaved, so that the lanes' elements of the same index are neighbours.
      request.space = Space::local;
      const unsigned unit = std::max(lanes.bytes, word_bytes);
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        const auto offset = static_cast<uint32_t>(lanes.addresses[lane]);
        lanes.addresses[lane] = (offset / unit * warp_size + lane) * unit + offset % unit;
      }
    }
    if (array) {
      // The arrays are numbered, because their addresses change from one run to the next and the caches would
      // too.
      constexpr unsigned page_bytes = 4096, array_shift = 38;
      const uint64_t number = array_numbers_.try_emplace(array, array_numbers_.size() + 1).first->second;
      for (uint64_t& address : lanes.addresses)
        address += (number << array_shift) - array->start / page_bytes * page_bytes;
      if (array->kind == MemoryKind::pinned || array->kind == MemoryKind::registered)
        request.is_on_host = array->name.empty();
    }
    if (op.combines_in_global) lanes.lanes = lane_bit(first_lane(lanes.lanes));
    record_lines(lanes, request);
  }
  trace_->requests.push_back(request);
  lines += request.lines;
}

void Recorder::record_shared(const analysis::Request& lanes, Request& request) const {
  const Op& op = *request.op;
  request.space = Space::shared;
  request.first_word = static_cast<uint32_t>(lanes.addresses[first_lane(lanes.lanes)] / word_bytes);
  if (op.kind == Op::Kind::atomic) {
    request.passes = count_passes(lanes, !op.combines_in_shared && !op.needs_swap_in_shared);
    if (op.needs_swap_in_shared) request.turns = most_lanes_at_one_address(lanes, lanes.lanes);
  } else if (lanes.bytes <= word_bytes) {
    request.passes = count_passes(lanes, false);
  } else {
    const bool is_load = op.kind == Op::Kind::load;
    request.ideal_passes = divide_up(std::bit_width(lanes.lanes) - first_lane(lanes.lanes),
                                     analysis::lanes_per_pass(lanes, is_load));
    request.passes = request.ideal_passes + analysis::count_conflicts(lanes, is_load);
  }
}

// L1 has the same banks as shared memory, and looks up four lines in each pass.
void Recorder::record_lines(const analysis::Request& lanes, Request& request) {
  std::array<uint64_t, warp_size> numbers;
  std::array<LaneMask, warp_size> members{};
  std::array<uint32_t, warp_size> words{};  // a bit for each word of the line
  unsigned count = 0, at = 0;
  const uint32_t words_of_lane = (1u << divide_up(lanes.bytes, word_bytes)) - 1;
  for_each_lane(lanes.lanes, [&](unsigned lane) {
    const uint64_t number = lanes.addresses[lane] / line_bytes;
    if (count == 0 || numbers[at] != number) {
      at = std::find(numbers.begin(), numbers.begin() + count, number) - numbers.begin();
      if (at == count) numbers[count++] = number;
    }
    members[at] |= lane_bit(lane);
    words[at] |= words_of_lane << lanes.addresses[lane] % line_bytes / word_bytes;
  });

  request.first_line = trace_->lines.size();
  request.lines = count;
  std::array<uint8_t, banks> in_bank{};
  unsigned bytes = 0;
  for (unsigned i = 0; i < count; ++i) {
    unsigned sectors = 0;
    for (unsigned sector = 0; sector < 4; ++sector)
      sectors |= (words[i] >> 8 * sector & 0xff) != 0 ? 1 << sector : 0;
    const unsigned used =
        std::min(std::popcount(words[i]) * word_bytes, std::popcount(members[i]) * lanes.bytes);
    trace_->lines.push_back(
        {numbers[i], sectors, request.op->kind == Op::Kind::atomic ? count_turns(lanes, members[i]) : used});
    request.sectors += std::popcount(sectors);
    bytes += used;
    if (count > 1 && !limits.wants_only_lines)
      for_each_lane(words[i], [&](unsigned bank) { ++in_bank[bank]; });
  }
  request.ideal_sectors = divide_up(bytes, sector_bytes);
  request.ideal_passes = divide_up(std::popcount(lanes.lanes) * lanes.bytes, line_bytes);
  request.passes =
      std::max<size_t>({request.ideal_passes, divide_up(count, lines_per_pass), std::ranges::max(in_bank)});
}

}  // namespace ladder::simulator::prediction
