// How a warp calls a function. Each call has a frame of registers and of local memory, on top of its
// caller's.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "address_space.hpp"
#include "warp.hpp"

namespace ladder::simulator {

void Warp::make_room(const Frame& frame) {
  const auto grow = [](auto& bank, size_t bytes) {
    const size_t old_size = bank.size(), size = bytes / sizeof bank[0];
    if (size <= old_size) return;
    bank.resize(size);
    fill_as_unwritten(reinterpret_cast<std::byte*>(&bank[old_size]), (size - old_size) * sizeof bank[0]);
  };
  grow(narrow_, frame.narrow + frame.function->narrow_bytes);
  grow(wide_, frame.wide + frame.function->wide_bytes);

  const uint32_t needed = frame.local + frame.function->frame_bytes;
  if (needed <= stack_capacity_) return;
  const uint32_t capacity = std::max(needed, 2 * stack_capacity_);
  std::vector<std::byte> stacks(size_t{capacity} * warp_size);
  fill_as_unwritten(stacks.data(), stacks.size());
  for (unsigned lane = 0; lane < warp_size; ++lane)
    std::copy_n(stack(lane), stack_capacity_, &stacks[size_t{lane} * capacity]);
  stacks_ = std::move(stacks);
  stack_capacity_ = capacity;
}

void Warp::point_banks_at(const Frame& frame) {
  banks_[Register::narrow] = reinterpret_cast<std::byte*>(narrow_.data()) + frame.narrow;
  banks_[Register::wide] = reinterpret_cast<std::byte*>(wide_.data()) + frame.wide;
  banks_[Register::frame_pointer] = reinterpret_cast<std::byte*>(frame_pointer_.data());
  const Address address = start_of(Window::local) + frame.local;
  if (frame_pointer_[0] != address) frame_pointer_.fill(address);
}

// Lanes that point to another function than the first lane does stay behind, and make their call later.
const Function& Warp::callee_by_pointer(const Instruction& instruction) {
  const auto pointers = read<Address>(instruction.call->pointer);
  const unsigned first = first_lane(active_);
  for_each_lane(active_, [&](unsigned lane) {
    if (pointers[lane] != pointers[first]) active_ &= ~lane_bit(lane);
  });
  split_off(path().lanes & ~active_, &instruction);

  const auto found = program_->functions.find(pointers[first]);
  if (found == program_->functions.end() || &found->second == program_->entry)
    fail(FaultKind::illegal_address, first,
         fmt::format("calls through the pointer {:#x}, which leads to no device function of this file. The "
                     "host's pointers to functions, and the virtual functions of objects that it made, do "
                     "not work in a kernel",
                     pointers[first]));
  return found->second;
}

namespace {

// The frames are offsets into each lane's stack.
void copy_slots(Warp& warp, uint32_t to_frame, const std::vector<FrameSlot>& to, uint32_t from_frame,
                const std::vector<FrameSlot>& from) {
  for (size_t i = 0; i < std::min(to.size(), from.size()); ++i) {
    const auto copy = [&, target = to_frame + to[i].offset,
                       source = from_frame + from[i].offset](auto bytes) {
      for_each_lane(warp.active(),
                    [=, stacks = warp.stack(0), stride = size_t{warp.stack_capacity()}](unsigned lane) {
                      std::memcpy(stacks + lane * stride + target, stacks + lane * stride + source, bytes);
                    });
    };
    // A copy of a fixed size needs no call of the library.
    const size_t bytes = std::min(to[i].bytes, from[i].bytes);
    bytes == 4   ? copy(std::integral_constant<size_t, 4>())
    : bytes == 8 ? copy(std::integral_constant<size_t, 8>())
                 : copy(bytes);
  }
}

}  // namespace

void Warp::enter(const Instruction& instruction) {
  constexpr size_t max_depth = 4096;
  const Call& call = *instruction.call;
  const Function& callee = call.callee ? *call.callee : callee_by_pointer(instruction);
  const Frame caller = path().frame;
  const Frame frame{&callee, caller.narrow + caller.function->narrow_bytes,
                    caller.wide + caller.function->wide_bytes, caller.local + caller.function->frame_bytes};
  if (frame.local + callee.frame_bytes > h100::max_local_bytes || path().callers.size() == max_depth)
    fail(FaultKind::illegal_address, first_lane(active_),
         fmt::format("overflows its stack, {} calls deep", path().callers.size() + 1));
  make_room(frame);
  copy_slots(*this, frame.local, callee.parameters, caller.local, call.arguments);
  path().callers.push_back({&instruction, caller});
  path().frame = frame;
  path().next = callee.code.data();
}

void Warp::leave() {
  Path& returning = path();
  if (returning.callers.empty()) return exit_lanes(active_);
  const Caller caller = returning.callers.back();
  copy_slots(*this, caller.frame.local, caller.call->call->results, returning.frame.local,
             returning.frame.function->results);
  returning.callers.pop_back();
  returning.frame = caller.frame;
  returning.next = caller.call + 1;
}

}  // namespace ladder::simulator
