// Barriers, and the operations that the lanes of a warp do together.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

namespace ladder::cpu {

// Waits for the block's living threads.
struct BarrierVote {
  int in_favour, voters;
};
BarrierVote meet_block(bool predicate);

// What the lanes brought to a warp operation. A lane that was absent leaves poison.
struct WarpMeeting {
  uint64_t values[32];
  unsigned present;
};

struct LaneView {
  const WarpMeeting& meeting;
  int lane;
};

// Waits until each living lane of `mask` makes the same call with the same mask.
enum class WarpCall : uint8_t { sync, shuffle, vote, match, reduce };
LaneView meet_warp(WarpCall call, unsigned mask, uint64_t value);
void note_absent_source(int lane, unsigned mask);

template <class T>
uint64_t to_bits(T value) {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "a warp operation takes one number");
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class T>
T from_bits(uint64_t bits) {
  T value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

// `source_of(lane)` names the lane to read. Types narrower than int are promoted, as on a card.
template <class T, class Source>
auto shuffle(unsigned mask, T value, Source source_of) {
  const LaneView view = meet_warp(WarpCall::shuffle, mask, to_bits(+value));
  const int source = source_of(view.lane);
  if ((view.meeting.present >> source & 1) == 0) note_absent_source(source, mask);
  return from_bits<decltype(+value)>(view.meeting.values[source]);
}

inline unsigned lanes_holding(const WarpMeeting& meeting, uint64_t bits) {
  unsigned lanes = 0;
  for (int lane = 0; lane < 32; ++lane) lanes |= unsigned{meeting.values[lane] == bits} << lane;
  return lanes & meeting.present;
}

template <class T, class Combine>
T reduce(unsigned mask, T value, Combine combine) {
  static_assert(std::is_integral_v<T> && sizeof(T) == 4, "a warp reduction takes a 32-bit integer");
  const LaneView view = meet_warp(WarpCall::reduce, mask, to_bits(value));
  for (int lane = 0; lane < 32; ++lane) {
    const bool counts = lane != view.lane && (view.meeting.present >> lane & 1);
    if (counts) value = combine(value, from_bits<T>(view.meeting.values[lane]));
  }
  return value;
}

}  // namespace ladder::cpu

inline void __syncthreads() { ladder::cpu::meet_block(false); }
inline int __syncthreads_count(int predicate) { return ladder::cpu::meet_block(predicate).in_favour; }
inline int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) > 0; }
inline int __syncthreads_and(int predicate) {
  const ladder::cpu::BarrierVote vote = ladder::cpu::meet_block(predicate);
  return vote.in_favour == vote.voters;
}

inline void __syncwarp(unsigned mask = ~0u) { ladder::cpu::meet_warp(ladder::cpu::WarpCall::sync, mask, 0); }

// The lanes that wait on this same source line.
unsigned __activemask(int line = __builtin_LINE());

// A shuffle uses the low five bits of its operand, and splits the warp into segments of `width` lanes.
template <class T>
auto __shfl_sync(unsigned mask, T value, int source, int width = 32) {
  return ladder::cpu::shuffle(mask, value,
                              [=](int lane) { return (lane & -width) | (source & (width - 1)); });
}

template <class T>
auto __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32) {
  const int step = static_cast<int>(delta % 32);
  return ladder::cpu::shuffle(mask, value,
                              [=](int lane) { return lane % width >= step ? lane - step : lane; });
}

template <class T>
auto __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32) {
  const int step = static_cast<int>(delta % 32);
  return ladder::cpu::shuffle(mask, value,
                              [=](int lane) { return lane % width + step < width ? lane + step : lane; });
}

template <class T>
auto __shfl_xor_sync(unsigned mask, T value, int flipped_bits, int width = 32) {
  return ladder::cpu::shuffle(mask, value, [=](int lane) {
    const int partner = lane ^ (flipped_bits & 31);
    return partner < (lane & -width) + width ? partner : lane;  // earlier segments are within reach
  });
}

inline unsigned __ballot_sync(unsigned mask, int predicate) {
  using namespace ladder::cpu;
  return lanes_holding(meet_warp(WarpCall::vote, mask, predicate != 0).meeting, 1);
}
inline int __any_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
inline int __all_sync(unsigned mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }

template <class T>
unsigned __match_any_sync(unsigned mask, T value) {
  using namespace ladder::cpu;
  return lanes_holding(meet_warp(WarpCall::match, mask, to_bits(value)).meeting, to_bits(value));
}

template <class T>
unsigned __match_all_sync(unsigned mask, T value, int* all_equal) {
  using namespace ladder::cpu;
  const WarpMeeting& meeting = meet_warp(WarpCall::match, mask, to_bits(value)).meeting;
  *all_equal = lanes_holding(meeting, to_bits(value)) == meeting.present;
  return *all_equal ? meeting.present : 0;
}

template <class T>
T __reduce_add_sync(unsigned mask, T value) {
  return ladder::cpu::reduce(mask, value, [](unsigned a, unsigned b) { return static_cast<T>(a + b); });
}
template <class T>
T __reduce_min_sync(unsigned mask, T value) {
  return ladder::cpu::reduce(mask, value, [](T a, T b) { return a < b ? a : b; });
}
template <class T>
T __reduce_max_sync(unsigned mask, T value) {
  return ladder::cpu::reduce(mask, value, [](T a, T b) { return a > b ? a : b; });
}
inline unsigned __reduce_and_sync(unsigned mask, unsigned value) {
  return ladder::cpu::reduce(mask, value, [](unsigned a, unsigned b) { return a & b; });
}
inline unsigned __reduce_or_sync(unsigned mask, unsigned value) {
  return ladder::cpu::reduce(mask, value, [](unsigned a, unsigned b) { return a | b; });
}
inline unsigned __reduce_xor_sync(unsigned mask, unsigned value) {
  return ladder::cpu::reduce(mask, value, [](unsigned a, unsigned b) { return a ^ b; });
}
