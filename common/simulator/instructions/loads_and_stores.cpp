// ld and st, the fences that order them, and reads through textures.
#include <atomic>
#include <cstring>

#include "elementwise.hpp"
#include "instruction_set.hpp"
#include "machine/observer.hpp"

namespace ladder::simulator {
namespace {

using Vector16 [[gnu::vector_size(16)]] = uint32_t;

// A lane's access is one access of the host, as it is one on a GPU. Programs rely on that when they put a
// flag and its value in the same vector. `volatile` keeps the compiler from splitting it.
template <size_t bytes>
using Chunk = std::tuple_element_t<std::countr_zero(bytes),
                                   std::tuple<uint8_t, uint16_t, uint32_t, uint64_t, Vector16>>;

template <class T, size_t count>
struct Transfer {
  using Whole = Chunk<count * sizeof(T)>;
  using Parts = std::array<T, count>;

  AddressOperand address;
  std::array<Register, count> registers;

  std::array<Word<T>*, count> words(const Warp& warp) const {
    std::array<Word<T>*, count> all;
    for (size_t i = 0; i < count; ++i) all[i] = warp.words<T>(registers[i]);
    return all;
  }
};

template <class T, size_t count>
struct Load : Transfer<T, count> {
  void operator()(Warp& warp) const {
    using Whole = typename Load::Whole;
    // A fixed address, such as a kernel parameter's, is the same for every lane.
    if (this->address.base.bank == Register::constants && !warp.observer()) {
      const std::byte* data = locate(warp, first_lane(warp.active()), this->address.generic(warp, 0),
                                     sizeof(Whole), sizeof(Whole), Access::read);
      const Whole whole = *reinterpret_cast<const volatile Whole*>(data);
      const auto parts = __builtin_bit_cast(typename Load::Parts, whole);
      for (size_t i = 0; i < count; ++i)
        warp.write(this->registers[i], [part = parts[i]](unsigned) { return part; });
      return;
    }
    for_each_access(warp, this->address, sizeof(Whole), Access::read,
                    [to = this->words(warp)](unsigned lane, std::byte* data) {
                      const Whole whole = *reinterpret_cast<const volatile Whole*>(data);
                      const auto parts = __builtin_bit_cast(typename Load::Parts, whole);
#pragma GCC unroll 4
                      for (size_t i = 0; i < count; ++i) to[i][lane] = to_word(parts[i]);
                    });
  }
};

template <class T, size_t count>
struct Store : Transfer<T, count> {
  void operator()(Warp& warp) const {
    using Whole = typename Store::Whole;
    for_each_access(warp, this->address, sizeof(Whole), Access::write,
                    [from = this->words(warp)](unsigned lane, std::byte* data) {
                      typename Store::Parts parts;
#pragma GCC unroll 4
                      for (size_t i = 0; i < count; ++i) parts[i] = from_word<T>(from[i][lane]);
                      *reinterpret_cast<volatile Whole*>(data) = __builtin_bit_cast(Whole, parts);
                    });
  }
};

template <template <class, size_t> class Kind, class T>
Action transfer(Decoder& d, const AddressOperand& address, const std::vector<Register>& r) {
  if (r.size() == 1) return Kind<T, 1>{{address, {r[0]}}};
  if (r.size() == 2) return Kind<T, 2>{{address, {r[0], r[1]}}};
  if constexpr (sizeof(T) < 8) return Kind<T, 4>{{address, {r[0], r[1], r[2], r[3]}}};
  d.refuse("an access has at most 16 bytes");
}

// Floats travel as their bits. Only a narrow integer's sign matters, since its register is wider.
ptx::Type as_bits(ptx::Type type) {
  return type.is_signed() && type.bits < 32 ? type : ptx::Type{"bits", type.bits};
}

void emit_fence(Decoder& d, std::memory_order order) {
  d.emit([order](Warp&) { std::atomic_thread_fence(order); });
}

// A load that bypasses the L1 cache may be waiting for another thread's write.
Action as_poll(Action load, const AddressOperand& address, Register result) {
  return [=, load = std::move(load)](Warp& warp) {
    const unsigned lane = first_lane(warp.active());
    const Address polled = address.generic(warp, lane);
    load(warp);
    note_poll(warp, polled,
              result.bank == Register::wide ? warp.read<uint64_t>(result)[lane]
                                            : warp.read<uint32_t>(result)[lane]);
  };
}

void load(Decoder& d) {
  const std::string_view order = d.take_any({"volatile", "relaxed", "acquire", "cg", "cv"});
  ignore_caches_and_scope(d);
  const ptx::Type type = d.take_type();
  const AddressOperand address = d.address(1, take_shared(d));
  const std::vector<Register> results = d.destinations(d.operand(0), take_vector_length(d), type);
  with_type<int8_t, uint8_t, int16_t, uint16_t, uint32_t, uint64_t>(d, as_bits(type), [&]<class T>(T) {
    Action action = transfer<Load, T>(d, address, results);
    d.emit(order.empty() ? std::move(action) : as_poll(std::move(action), address, results[0]));
  });
  if (order == "acquire") emit_fence(d, std::memory_order_acquire);
}

void store(Decoder& d) {
  if (d.take_any({"volatile", "relaxed", "release"}) == "release") emit_fence(d, std::memory_order_release);
  ignore_caches_and_scope(d);
  const ptx::Type type = d.take_type();
  const AddressOperand address = d.address(0, take_shared(d));
  const std::vector<Register> values = d.sources(d.operand(1), take_vector_length(d), type);
  with_type<uint8_t, uint16_t, uint32_t, uint64_t>(
      d, {"bits", type.bits}, [&]<class T>(T) { d.emit(transfer<Store, T>(d, address, values)); });
}

// A cluster runs on one thread of the host, so a fence for a block or a cluster has nothing to do.
void fence(Decoder& d) {
  if (!d.take_any({"gl", "gpu", "sys"}).empty()) emit_fence(d, std::memory_order_seq_cst);
  d.ignore({"cta", "cluster", "sc", "acq_rel", "acquire", "release", "proxy", "async", "alias",
            "tensormap::generic", "mbarrier_init"});
  take_shared(d);
  d.ignore_operands();
}

// Prefetches and cache policies change only the speed.
void cache_hint(Decoder& d) {
  while (!d.take_starting("").empty()) {
  }
  d.ignore_operands();
}

void read_texture(Decoder& d) {
  const std::string_view geometry = d.take_one({"1d", "2d", "3d"});
  d.take_one({"v4"});
  d.take_one({"u32", "s32", "f32"});
  const bool is_sampled = d.take_one({"s32", "f32"}) == "f32";
  const std::vector<Register> channels = d.destinations(d.operand(0), 4, ptx::b32);
  const std::vector<ptx::Operand>& inside = d.operand(1).items;
  if (inside.size() != 2) d.refuse();
  const Register handle = d.source(inside[0], ptx::b64);
  std::vector<Register> place = d.sources(inside[1], geometry == "3d" ? 4 : geometry[0] - '0', ptx::b32);
  place.resize(3, d.constant(0, ptx::b32));
  d.emit([=](Warp& warp) {
    Lanes<TexelPlace> found{};
    for_each_lane(warp.active(), [&](unsigned lane) {
      const auto at = [&]<class T>(T) {
        return std::array{warp.read<T>(place[0])[lane], warp.read<T>(place[1])[lane],
                          warp.read<T>(place[2])[lane]};
      };
      const uint64_t texture = warp.read<uint64_t>(handle)[lane];
      try {
        const auto texel =
            is_sampled ? sample(texture, at(float{}), found[lane]) : fetch(texture, at(int{}), found[lane]);
        for (size_t i = 0; i < texel.size(); ++i) warp.set(channels[i], lane, texel[i]);
      } catch (const std::runtime_error& error) {
        warp.fail(FaultKind::illegal_address, lane, std::string("reads a texture, but ") + error.what());
      }
    });
    if (warp.observer()) warp.observer()->has_read_texels(warp, found);
  });
}

}  // namespace

void add_loads_and_stores(InstructionSet& set) {
  set.any.insert({{"ld", load},
                  {"ldu", load},
                  {"st", store},
                  {"fence", fence},
                  {"membar", fence},
                  {"tex", read_texture}});
  for (const char* name : {"prefetch", "prefetchu", "createpolicy", "applypriority", "discard"})
    set.any.emplace(name, cache_hint);
}

}  // namespace ladder::simulator
