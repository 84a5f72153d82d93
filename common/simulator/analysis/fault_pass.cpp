#include "fault_pass.hpp"

namespace ladder::simulator::analysis {
namespace {

uint64_t value_of(const Touch& touch) {
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(touch.data), touch.bytes});
}

// Unoptimised code moves a literal into a register just before it stores it.
bool stores_literal(const ptx::Statement& store) {
  if (store.opcode != "st") return false;
  const ptx::Statement& before = *std::prev(&store);
  const auto is_literal = [](const ptx::Operand& operand) {
    return operand.name.empty() && operand.items.empty();
  };
  return is_literal(store.operands[1]) ||
         (before.opcode == "mov" && before.operands[0].name == store.operands[1].name &&
          is_literal(before.operands[1]));
}

// clang's own test of an index or a divisor is no test of the program's. The call that reports it comes next.
bool is_compilers_check(const Warp& warp) {
  const auto& all = warp.block().launch().kernel->program->file->function_of(warp.statement())->statements;
  auto next = all.begin() + (&warp.statement() - all.data()) + 1;
  if (next != all.end() && next->opcode == "bra") ++next;
  next = std::find_if(next, all.end(), [](const ptx::Statement& each) {
    return each.is_any({"bra", "call"});
  });
  return next != all.end() && std::ranges::any_of(next->operands, [](const ptx::Operand& operand) {
           return operand.name.starts_with("__ubsan");
         });
}

}  // namespace

void FaultPass::starts(Cluster& cluster) {
  for (Block& block : cluster.blocks()) {
    const size_t warps = block.warps().size();
    count_events(4 * launch_.block.count());  // It costs about that much to start them.
    blocks_.erase(&block);
    blocks_.emplace(&block, BlockState{ordering_.begin_block(block.index(), warps, block.rank()),
                                       {block, findings_},
                                       std::vector<WarpState>(warps)});
  }
}

void FaultPass::forget_blocks() {
  blocks_.clear();
  ordering_.forget_threads();
  statement_.reset();
  pending_write_.reset();
}

std::vector<Finding> FaultPass::take_findings() {
  std::ranges::move(verdicts_.findings(), std::back_inserter(findings_));
  for (Finding& finding : findings_) finding.kernel = launch_.kernel->symbol;
  return std::move(findings_);
}

// Memory

void FaultPass::begin_statement(Warp& warp, Access kind) {
  const ptx::Statement& source = warp.statement();
  statement_ = {
      .block = &state_of(warp),
      .site = site_of(warp),
      .is_volatile = !source.is_any({"cp"}) && source.has_any({"volatile", "cg", "cv"}),
      .is_atomic = source.is_any({"atom", "red"}) || source.has_any({"relaxed", "acquire", "release"}),
      .is_for_whole_warp = source.is_any({"ldmatrix", "stmatrix", "wmma", "wgmma"}),
      .lands_at_once = source.is_any({"st", "atom", "red"}),
      .compares = source.has_any({"cas", "min", "max"}),
      .exchanges = source.has_any({"exch"}),
      .stores_literal = stores_literal(source)};
  BlockState& block = *statement_->block;
  if (source.has_any({"release", "acq_rel"})) fences(warp, source.has_any({"cta"}));
  if (statement_->is_for_whole_warp) ordering_.meet_warp(block.number, warp.index(), warp.active(), true);

  WarpState& state = block.warps[warp.index()];
  state.has_just_read = kind == Access::read;
  if (!state.has_just_read) return;
  ++state.read_count;
  state.last_read() = {.site = statement_->site, .is_volatile = statement_->is_volatile};
}

// In shared memory a volatile access orders nothing, so it counts as a plain one. In global memory, a
// volatile write after a fence counts as an atomic.
Use FaultPass::use_of(const LaneAccess& access, Thread thread) const {
  const bool is_volatile = statement_->is_volatile && window_of(access.address) == Window::global;
  if (access.kind == Access::read)
    return is_volatile || statement_->is_atomic ? Use::volatile_read : Use::read;
  if (statement_->is_atomic || (is_volatile && ordering_.has_fenced(thread))) return Use::atomic;
  return is_volatile ? Use::volatile_write : Use::write;
}

Intent FaultPass::intent_of(const WarpState& warp, const Touch& touch, Access kind) {
  const bool settles = statement_->compares || statement_->exchanges;
  Intent intent = kind != Access::atomic ? Intent::store : settles ? Intent::claim : Intent::update;
  for (size_t age = warp.reads.size(); age > 0; --age) {
    const RecentRead& read = warp.reads[(warp.read_count - age) % warp.reads.size()];
    if (read.data[touch.thread.lane()] != touch.data) continue;
    // A tile that is filled again only happens to overwrite what the last round has read.
    if (read.is_from_earlier_iteration && touch.array.is_shared() && kind != Access::atomic) continue;
    if (kind == Access::atomic) {
      if (settles) verdicts_.add_peek(read.site);
      continue;
    }
    read.is_tested ? verdicts_.add_claim(read.site, touch.site, statement_->stores_literal)
                   : verdicts_.add_update(read.site, touch.site);
    intent = read.is_tested ? Intent::claim : Intent::update;
  }
  return intent;
}

std::byte* FaultPass::accesses(Warp& warp, const LaneAccess& access) {
  count_events(1 + access.bytes / 16);
  complete_write(warp);
  if (!statement_) begin_statement(warp, access.kind);
  const Thread thread{statement_->block->number, thread_of(warp, access.lane)};
  const Use use = use_of(access, thread);
  if (access.bytes == 0) return nullptr;
  const auto found = bounds_.locate(warp, access, statement_->site, use);
  if (!found) return decoy(access.bytes);
  const Array& array = *found;
  if (access.kind == Access::mbarrier || (array.allocation && array.allocation->kind == MemoryKind::constant))
    return nullptr;

  const Touch touch{array, access.address, access.data, access.bytes, statement_->site, use, thread};
  if (array.allocation && writes(use))
    undo_log().before_write(*array.allocation, access.address, access.bytes);
  if (array.allocation && (use == Use::read || use == Use::write)) widen_footprint(touch);
  if (access.kind != Access::write && !statement_->exchanges) bounds_.check_written(warp, touch);
  if (use == Use::atomic || use == Use::volatile_read) ordering_.read_flag(thread, touch.data);

  WarpState& state = statement_->block->warps[warp.index()];
  if (!writes(use)) {
    state.last_read().data[access.lane] = touch.data;
    statement_->has_foreign_read |= state.last_written[access.lane] != touch.data;
    races_.touch(touch, false);
  } else if (statement_->lands_at_once) {
    state.last_written[access.lane] = touch.data;
    pending_write_ = {touch, value_of(touch), intent_of(state, touch, access.kind)};
  } else {
    races_.touch(touch, true);
  }
  return nullptr;
}

// A write is judged once it has happened, and its value is known.
void FaultPass::complete_write(const Warp& warp) {
  if (!pending_write_) return;
  const auto& [touch, old_value, intent] = *pending_write_;
  const uint64_t value = value_of(touch);
  if (touch.use != Use::atomic || value != old_value) verdicts_.add_write(touch, value, intent);
  races_.touch(touch, value != old_value);
  bounds_.check_stored(warp, touch);
  if (touch.use != Use::write) ordering_.write_flag(touch.data);
  pending_write_.reset();
}

void FaultPass::has_accessed(Warp& warp) {
  if (!statement_) return;
  complete_write(warp);
  if (statement_->has_foreign_read) verdicts_.add_foreign_read(statement_->site);
  if (statement_->is_for_whole_warp)
    ordering_.meet_warp(statement_->block->number, warp.index(), warp.active(), true);
  statement_.reset();
}

void FaultPass::widen_footprint(const Touch& touch) {
  const size_t first = touch.address - touch.array.start, end = first + touch.bytes;
  const auto known = std::find_if(footprints_.rbegin(), footprints_.rend(), [&](const Footprint& each) {
    return each.allocation == touch.array.allocation && each.is_write == writes(touch.use);
  });
  if (known == footprints_.rend())
    return footprints_.push_back({touch.array.allocation, first, end, writes(touch.use)});
  known->first = std::min(known->first, first);
  known->end = std::max(known->end, end);
}

// Control flow and arithmetic

// A read counts as tested if a conditional branch follows it in the same iteration.
void FaultPass::branches(Warp& warp, const Branch& branch) {
  count_events(branch.is_conditional ? 8 : 4);
  if (!branch.is_conditional && !branch.leads_back) return;
  BlockState& block = state_of(warp);
  if (branch.is_conditional) block.participation.note_branch(warp);
  WarpState& state = block.warps[warp.index()];
  if (branch.leads_back)
    for (RecentRead& read : state.reads) read.is_from_earlier_iteration = true;
  if (state.has_just_read && branch.is_conditional) {
    const auto [entry, is_new] = compilers_checks_.try_emplace(&warp.statement());
    if (is_new) entry->second = is_compilers_check(warp);
    if (entry->second) return;
  }
  if (!std::exchange(state.has_just_read, false) || !branch.is_conditional) return;
  state.last_read().is_tested = true;
  if (state.last_read().is_volatile) verdicts_.add_poll(state.last_read().site);
}

void FaultPass::computed(Warp& warp, std::span<const Register> registers) {
  if (warp.statement().has_any({"s64", "u64"}) && warp.statement().opcode == "add")
    bounds_.note_sum(warp, registers[0], registers[1]);
  else
    numbers_.check(warp, registers);
}

void FaultPass::divides_by_zero(Warp& warp, unsigned lane) {
  if (warp.statement().location.line == 0 || !zero_divisors_.insert(site_of(warp)).second) return;
  findings_.push_back(
      {FindingKind::launch,
       "A division by zero",
       {{site_of(warp), name_thread(warp, lane) + " divides an integer by zero"}},
       "A GPU does not stop for it, but continues with a meaningless result. Test the divisor first."});
}

// Synchronization

// A barrier for some of a block's warps works as a fence and a flag do.
void FaultPass::reaches_barrier(Warp& warp, LaneMask lanes, const Block::Barrier& barrier) {
  count_events(std::popcount(lanes));
  BlockState& block = state_of(warp);
  block.warps[warp.index()] = {};
  if (barrier.expected_warps == 0)
    block.participation.note_arrival(warp, lanes, true);
  else
    fences(warp, false);
}

void FaultPass::opens_barrier(Block& block, const Block::Barrier& barrier) {
  BlockState& state = blocks_.at(&block);
  if (barrier.expected_warps == 0) {
    state.participation.check_barrier(barrier);
    return ordering_.pass_barrier(state.number);
  }
  for (const Warp& warp : block.warps())
    for_each_lane(barrier.waiting[warp.index()], [&](unsigned lane) {
      ordering_.see_all_fences({state.number, thread_of(warp, lane)});
    });
}

void FaultPass::opens_barrier(Cluster& cluster) {
  for (const Block& block : cluster.blocks())
    for (unsigned thread = 0; thread < launch_.block.count(); ++thread)
      ordering_.see_all_fences({blocks_.at(&block).number, thread});
}

void FaultPass::completes_collective(Warp& warp, LaneMask group) {
  count_events(std::popcount(group));
  BlockState& block = state_of(warp);
  ordering_.meet_warp(block.number, warp.index(), group,
                      block.participation.check_collective(warp, group).starts_with("bar"));
}

void FaultPass::fences(Warp& warp, bool is_for_block_only) {
  ordering_.fence(state_of(warp).number, warp.index(), is_for_block_only);
}

void FaultPass::signals(Warp& warp, const void* mbarrier) {
  fences(warp, false);
  ordering_.write_flag(mbarrier);
}

void FaultPass::has_awaited(Warp& warp, unsigned lane, const void* mbarrier) {
  ordering_.read_flag({state_of(warp).number, thread_of(warp, lane)}, mbarrier);
}

}  // namespace ladder::simulator::analysis
