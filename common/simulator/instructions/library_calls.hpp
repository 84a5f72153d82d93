// The functions that device code may call without defining them. They run on the host, for one lane after
// another.
#pragma once

#include <cstring>

#include "machine/decoder.hpp"

namespace ladder::simulator {

// Emits a call of `function(warp, lane, arguments...)`, whose arguments and result are in the caller's frame.
template <class Result, class... Arguments, class Body>
void emit_host_call(Decoder& decoder, const Call& call, Body function) {
  constexpr bool has_result = !std::is_void_v<Result>;
  const std::array<size_t, sizeof...(Arguments)> sizes{sizeof(Arguments)...};
  bool matches =
      std::ranges::equal(call.arguments, sizes, {}, &FrameSlot::bytes) && call.results.size() == has_result;
  if constexpr (has_result) matches = matches && call.results[0].bytes == sizeof(Result);
  if (!matches) decoder.refuse("the function is declared with other parameters than the library's");

  std::array<uint32_t, sizeof...(Arguments)> offsets{};
  std::ranges::transform(call.arguments, offsets.begin(), &FrameSlot::offset);
  const uint32_t result_offset = has_result ? call.results[0].offset : 0;

  decoder.emit([=](Warp& warp) {
    for_each_lane(warp.active(), [&](unsigned lane) {
      std::byte* const frame = warp.frame(lane);
      std::tuple<Arguments...> values;
      std::apply([&, offset = offsets.begin()](
                     auto&... each) mutable { (std::memcpy(&each, frame + *offset++, sizeof each), ...); },
                 values);
      const auto run = [&](auto... each) { return function(warp, lane, each...); };
      if constexpr (has_result) {
        const Result result = std::apply(run, values);
        std::memcpy(frame + result_offset, &result, sizeof result);
      } else {
        std::apply(run, values);
      }
    });
  });
}

// Returns false if the name is none of libdevice's.
bool decode_maths_call(Decoder& decoder, std::string_view name, const Call& call);

// Formats as printf does, from a kernel's format and packed arguments. It returns how many arguments it took.
int print(Warp& warp, unsigned lane, Address format, Address arguments);

std::string read_string(Warp& warp, unsigned lane, Address address);

}  // namespace ladder::simulator
