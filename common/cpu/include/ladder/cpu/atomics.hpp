// Atomics and fences. Each takes only the types that CUDA has it for, so what builds here builds with nvcc.
#pragma once

#include <ladder/cpu/launch.hpp>
#include <type_traits>

namespace ladder::cpu {

template <class T, class... Types>
concept OneOf = (std::is_same_v<T, Types> || ...);

template <class T>
concept AtomicWord = OneOf<T, int, unsigned, unsigned long long>;

// The address alone decides the type; the operand converts to it.
template <class T>
using Operand = std::type_identity_t<T>;

// Whether the new value grows out of the old one, ignores it, or is a choice between it and another.
enum class AtomicCall { accumulate, exchange, choose };
enum class FenceScope { block, device };

// These two stand round every atomic operation. The first returns the address to use.
void* begin_atomic(void* address, size_t bytes, AtomicCall call);
void end_atomic();
void fence(FenceScope scope);

// Replaces *address by change(*address) in one step, and returns what was there.
template <AtomicCall call = AtomicCall::choose, class T, class Change>
T update_atomically(T* address, Change change) {
  address = static_cast<T*>(begin_atomic(address, sizeof(T), call));
  T before, after;
  __atomic_load(address, &before, __ATOMIC_RELAXED);
  do {
    after = change(before);
  } while (!__atomic_compare_exchange(address, &before, &after, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
  end_atomic();
  return before;
}

template <class T, class Change>
T accumulate_atomically(T* address, Change change) {
  return update_atomically<AtomicCall::accumulate>(address, change);
}

}  // namespace ladder::cpu

template <ladder::cpu::OneOf<int, unsigned, unsigned long long, float, double> T>
T atomicAdd(T* address, ladder::cpu::Operand<T> value) {
  if constexpr (std::is_integral_v<T>) {
    void* target = ladder::cpu::begin_atomic(address, sizeof(T), ladder::cpu::AtomicCall::accumulate);
    const T before = __atomic_fetch_add(static_cast<T*>(target), value, __ATOMIC_SEQ_CST);  // wraps, unlike +
    ladder::cpu::end_atomic();
    return before;
  } else {
    return ladder::cpu::accumulate_atomically(address, [=](T old) { return old + value; });
  }
}

template <ladder::cpu::OneOf<int, unsigned> T>
T atomicSub(T* address, ladder::cpu::Operand<T> value) {
  return atomicAdd(address, static_cast<T>(0u - static_cast<unsigned>(value)));
}

template <ladder::cpu::OneOf<int, unsigned, unsigned long long, float> T>
T atomicExch(T* address, ladder::cpu::Operand<T> value) {
  return ladder::cpu::update_atomically<ladder::cpu::AtomicCall::exchange>(address, [=](T) { return value; });
}

template <ladder::cpu::OneOf<int, unsigned, unsigned long long, unsigned short> T>
T atomicCAS(T* address, ladder::cpu::Operand<T> expected, ladder::cpu::Operand<T> value) {
  return ladder::cpu::update_atomically(address, [=](T old) { return old == expected ? value : old; });
}

template <ladder::cpu::OneOf<int, unsigned, long long, unsigned long long> T>
T atomicMin(T* address, ladder::cpu::Operand<T> value) {
  return ladder::cpu::update_atomically(address, [=](T old) { return value < old ? value : old; });
}

template <ladder::cpu::OneOf<int, unsigned, long long, unsigned long long> T>
T atomicMax(T* address, ladder::cpu::Operand<T> value) {
  return ladder::cpu::update_atomically(address, [=](T old) { return value > old ? value : old; });
}

template <ladder::cpu::AtomicWord T>
T atomicAnd(T* address, ladder::cpu::Operand<T> value) {
  return ladder::cpu::update_atomically(address, [=](T old) { return old & value; });
}

template <ladder::cpu::AtomicWord T>
T atomicOr(T* address, ladder::cpu::Operand<T> value) {
  return ladder::cpu::update_atomically(address, [=](T old) { return old | value; });
}

template <ladder::cpu::AtomicWord T>
T atomicXor(T* address, ladder::cpu::Operand<T> value) {
  return ladder::cpu::accumulate_atomically(address, [=](T old) { return old ^ value; });
}

inline unsigned atomicInc(unsigned* address, unsigned limit) {
  return ladder::cpu::accumulate_atomically(address,
                                            [=](unsigned old) { return old >= limit ? 0 : old + 1; });
}

inline unsigned atomicDec(unsigned* address, unsigned limit) {
  return ladder::cpu::accumulate_atomically(
      address, [=](unsigned old) { return old == 0 || old > limit ? limit : old - 1; });
}

// Scopes narrower or wider than the device change no result.
template <class T>
T atomicAdd_block(T* address, ladder::cpu::Operand<T> value) {
  return atomicAdd(address, value);
}

template <class T>
T atomicAdd_system(T* address, ladder::cpu::Operand<T> value) {
  return atomicAdd(address, value);
}

inline void __threadfence() { ladder::cpu::fence(ladder::cpu::FenceScope::device); }
inline void __threadfence_block() { ladder::cpu::fence(ladder::cpu::FenceScope::block); }
inline void __threadfence_system() { __threadfence(); }
inline void __nanosleep(unsigned) { ladder::cpu::take_turns(); }
