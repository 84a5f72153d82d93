// What the translator's output calls, and the few controls that only this back end has.
#pragma once

#include <cstddef>
#include <ladder/cpu/runtime_api.hpp>
#include <ladder/cpu/vector_types.hpp>
#include <type_traits>

namespace ladder::cpu {

// What stands between <<< and >>>.
struct Configuration {
  Configuration(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t = nullptr)
      : grid(grid), block(block), shared_bytes(shared_bytes) {}
  dim3 grid, block;
  size_t shared_bytes;
};

struct Launch {
  const char* kernel_name;
  Configuration configuration;
  void (*run_thread)(const void* call);
  const void* call;
};

void run_grid(const Launch& launch);

// `kernel<<<grid, block>>>(a, b)` becomes `launch("kernel", forwarder, Configuration(grid, block))(a, b)`.
// The arguments are evaluated once, on the host, and each thread gets its own copy.
template <class Kernel>
auto launch(const char* name, Kernel kernel, Configuration configuration) {
  return [=](auto... arguments) {
    const auto call = [&] { kernel(arguments...); };
    run_grid(
        {name, configuration, [](const void* erased) { (*static_cast<decltype(&call)>(erased))(); }, &call});
  };
}

// `extern __shared__ T name[]` becomes a reference that binds to this.
void* dynamic_shared_memory();
struct DynamicShared {
  template <class Array>
  operator Array&() const {
    return *static_cast<Array*>(dynamic_shared_memory());
  }
};

// Any other `__shared__` variable lends its type to a reference to this, where an overrun harms nothing.
void* static_shared_memory(const char* name, size_t bytes, size_t alignment);
template <class Variable>
Variable& static_shared(const char* name, size_t alignment) {
  static_assert(sizeof(Variable) <= 48 << 10, "a card allows 48 KiB of static shared memory");
  return *static_cast<Variable*>(static_shared_memory(name, sizeof(Variable), alignment));
}

// Follows that reference. A block's first thread to get there poisons the variable.
bool claim_shared(const volatile void* variable, size_t bytes);

// Marks a place where a thread may be waiting for another, which then gets its turn now and again.
void take_turns();
constexpr void spin() {
  if (!std::is_constant_evaluated()) take_turns();
}

// A block's threads run one after another between barriers. Most races show in one order or the other.
enum class ThreadOrder { ascending, descending };
void set_thread_order(ThreadOrder order);

// The processor time of one of the threads that run blocks. It is about how long all launches so far would
// have taken on an idle machine, so a limit on it does not depend on what else is running.
double kernel_seconds();

// Where and why the last kernel faulted, or "". The same words go to stderr.
const char* fault_report();

}  // namespace ladder::cpu
