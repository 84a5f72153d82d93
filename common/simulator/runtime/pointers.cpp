#include "pointers.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "observer.hpp"

namespace ladder::simulator {

std::byte* host_bytes(const void* pointer, size_t bytes) {
  const Address address = address_of(pointer);
  const Allocation* allocation = memory::find(address);
  return allocation != nullptr && allocation->holds(address, bytes) ? allocation->data_at(address) : nullptr;
}

namespace runtime {
namespace {

void require_ranges_reachable(const Work& work, const char* verb, const std::vector<Range>& ranges) {
  for (const Range& range : ranges) {
    if (range.bytes == 0 || host_bytes(range.start, range.bytes) != nullptr) continue;
    fail(cudaErrorIllegalAddress, "{} {} {}, which {}.", work.name, verb,
         range.name.empty() ? fmt::format("{} bytes at {}", range.bytes, range.start) : range.name,
         why_unreachable(range.start, range.bytes));
  }
}

struct sigaction earlier_action;

// The thread that crashed may be inside malloc or printf, so the message is put together on the stack.
void explain_crash(Address address) {
  const Allocation* allocation = memory::find(address);
  if (allocation == nullptr || !is_on_device(*allocation)) return;
  char message[512];
  const auto end = fmt::format_to_n(
      message, sizeof message,
      "The host touched device memory: byte {} of {}{} bytes{}{:.100}. Only kernels can follow a device "
      "pointer. Copy the data with cudaMemcpy, or allocate it with cudaMallocManaged.\n",
      static_cast<int64_t>(address - allocation->start - allocation->guard_band_bytes),
      allocation->is_freed ? "a freed allocation of " : "an allocation of ",
      allocation->bytes - 2 * allocation->guard_band_bytes, allocation->name.empty() ? "" : ", the variable ",
      allocation->name);
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message, end.out - message);
}

void on_segmentation_fault(int signal, siginfo_t* details, void* context) {
  const bool is_from_access = details->si_code > 0;
  if (is_from_access && observer != nullptr && observer->host_faulted(address_of(details->si_addr), context))
    return;
  if (is_from_access) explain_crash(address_of(details->si_addr));

  // The signal now goes where it would have gone. On return, a bad access is simply made again.
  if (earlier_action.sa_flags & SA_SIGINFO) return earlier_action.sa_sigaction(signal, details, context);
  sigaction(SIGSEGV, &earlier_action, nullptr);
  if (!is_from_access) raise(signal);
}

}  // namespace

Allocation* allocation_at(const void* pointer) {
  Allocation* allocation = memory::find(address_of(pointer));
  return allocation != nullptr && allocation->holds(address_of(pointer), 1) ? allocation : nullptr;
}

bool is_pageable(const void* pointer) {
  const Allocation* nearest = memory::find(address_of(pointer));
  return nearest == nullptr || (!is_on_device(*nearest) && !nearest->holds(address_of(pointer), 1));
}

std::string why_unreachable(const void* pointer, size_t bytes) {
  if (pointer == nullptr) return "is a null pointer";
  const Address address = address_of(pointer);
  const Allocation* nearest = memory::find(address);
  if (nearest != nullptr && nearest->is_freed && nearest->kind != MemoryKind::registered)
    return "has been freed";
  if (nearest == nullptr || is_pageable(pointer)) return "is in the host's own memory";
  if (address < nearest->start)
    return fmt::format("begins {} bytes before its allocation", nearest->start - address);
  return fmt::format("ends {} bytes past its allocation of {} bytes",
                     address + bytes - nearest->start - nearest->bytes, nearest->bytes);
}

Allocation& require_allocated(const Range& range) {
  Allocation* allocation = allocation_at(range.start);
  if (allocation == nullptr || !allocation->holds(address_of(range.start), range.bytes))
    throw BadRange(range.name + " " + why_unreachable(range.start, range.bytes), range);
  return *allocation;
}

void require_reachable(const Work& work) {
  require_ranges_reachable(work, "reads", work.reads);
  require_ranges_reachable(work, "writes", work.writes);
}

void explain_crashes_on_device_pointers() {
  static std::once_flag once;
  std::call_once(once, [] {
    struct sigaction action {};
    action.sa_sigaction = on_segmentation_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &action, &earlier_action);
  });
}

bool handles_crashes() {
  struct sigaction action {};
  sigaction(SIGSEGV, nullptr, &action);
  return action.sa_sigaction == on_segmentation_fault;
}

}  // namespace runtime
}  // namespace ladder::simulator
