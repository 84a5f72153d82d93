#include "access_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <runtime/block_runner.hpp>
#include <runtime/poison.hpp>
#include <span>

namespace ladder::trace {
namespace {

constexpr Address least_pointer = Address{1} << 20;  // nothing is mapped below, so this is null plus an index

std::span<uint32_t> words_of(const Touch& touch) {
  return {static_cast<uint32_t*>(pointer_to(touch.address / 4 * 4)),
          (touch.address % 4 + touch.bytes + 3) / 4};
}

std::string name_extent(const Region& region, size_t element_bytes) {
  const bool is_in_elements = element_bytes != 0 && region.bytes % element_bytes == 0;
  const size_t count = is_in_elements ? region.bytes / element_bytes : region.bytes;
  return fmt::format("{} {}{}", count, is_in_elements ? "element" : "byte", count == 1 ? "" : "s");
}

}  // namespace

Region* AccessCheck::look_closer(const Access& access, Site site, unsigned thread) {
  memory_.update_shared();
  Region* region = memory_.find(access.address);
  // A base that lies in no array may be a sound pointer that was moved back, and is no evidence.
  const Region* based = memory_.find(access.base);
  const bool is_inside = region && region->holds(access.address, access.bytes) && (!based || based == region);
  if (is_inside && access.address % access.alignment == 0) return region;

  has_strayed_ = true;
  if (findings_.has(is_inside ? FindingKind::misaligned : FindingKind::out_of_bounds, site)) return nullptr;
  if (!is_inside) {
    findings_.add(describe_stray(access, based ? based : memory_.nearest(access.address), site, thread));
    return nullptr;
  }
  const std::string deed =
      fmt::format("{} {} {} bytes at {}, which is no multiple of {}", name_thread(thread),
                  verb_for(access.use), access.bytes, region->name_part(access.address, 0), access.alignment);
  findings_.add(
      {FindingKind::misaligned,
       "A misaligned access",
       {{site, deed}},
       "A card moves a value only at an address that is a multiple of its alignment. Use the wide type "
       "only there, and single elements elsewhere."});
  return nullptr;
}

Finding AccessCheck::describe_stray(const Access& access, const Region* meant, Site site,
                                    unsigned thread) const {
  const auto finding = [&](const std::string& summary, const std::string& target, const char* cure) {
    const std::string deed = fmt::format("{} {} {}", name_thread(thread), verb_for(access.use), target);
    return Finding{FindingKind::out_of_bounds, summary, {{site, deed}}, cure};
  };
  if (meant == nullptr && access.base < least_pointer) {
    return finding("A null pointer", "through a null pointer",
                   "Allocate the array with cudaMalloc before the launch, and check what that returns.");
  }
  if (meant == nullptr) {
    return finding(
        "A host pointer, or a wild one", "memory that is in none of the device's allocations",
        "A kernel cannot reach the host's memory. Copy the data to an array from cudaMalloc, and pass "
        "that. This goes for pointers inside a struct too.");
  }
  const size_t element_bytes = access.is_whole_element ? access.bytes : 0;
  const std::string part = meant->name_part(access.address, element_bytes);
  if (meant->is_freed) {
    return finding("A use of freed memory",
                   fmt::format("{}, which was freed at {{line:{}}}", part, meant->freed_at),
                   "Free an array only after the last launch that uses it.");
  }
  const bool is_shared = meant->space == Space::shared;
  return finding(
      is_shared ? "Out of bounds in shared memory" : "Out of bounds",
      fmt::format("{}, which has {}", part, name_extent(*meant, element_bytes)),
      is_shared ? "Check the index against the array's size. That of an `extern __shared__` array is the "
                  "launch's third parameter, in bytes."
                : "Guard the access: the last block usually has more threads than there are elements "
                  "left. Check too that the array's size was given in bytes.");
}

void AccessCheck::report_index(int64_t index, uint64_t bound, Address base, Site site, unsigned thread) {
  has_strayed_ = true;
  if (findings_.has(FindingKind::out_of_bounds, site)) return;
  memory_.update_shared();
  const Region* region = memory_.find(base);
  const std::string deed = fmt::format("{} uses the index {} where {} has only {}", name_thread(thread),
                                       index, region ? region->name : "its local array", bound);
  findings_.add({FindingKind::out_of_bounds,
                 "An index outside its array",
                 {{site, deed}},
                 "Check the index against the size that the array was declared with, in each dimension."});
}

// Every word of it, or a struct's padding would count.
bool AccessCheck::is_unwritten(const Touch& touch) {
  const std::span<uint32_t> words = words_of(touch);
  return std::all_of(words.begin(), words.end(), [](uint32_t word) { return word == cpu::telltale_word; });
}

void AccessCheck::report_unwritten(const Touch& touch) {
  const std::span<uint32_t> words = words_of(touch);
  std::fill(words.begin(), words.end(), 0);
  if (findings_.has(FindingKind::uninitialized, touch.site)) return;
  const bool is_shared = touch.region->space == Space::shared;
  const std::string deed = fmt::format("{} {} {}, which nothing has written", name_thread(touch.thread),
                                       verb_for(touch.use), touch.name_target());
  findings_.add(
      {FindingKind::uninitialized,
       fmt::format("A read of uninitialised {} memory", is_shared ? "shared" : "global"),
       {{touch.site, deed}},
       is_shared ? "Shared memory starts as rubbish in every block. Write each slot that is read, also "
                   "those of threads past the end of the data."
                 : "cudaMalloc does not clear memory. Copy the data in, or clear it with cudaMemset; both "
                   "take their size in bytes."});
}

Address AccessCheck::decoy(size_t bytes) {
  if (bytes > decoy_.size() * sizeof(Line)) {
    cpu::BlockRunner::running()->fail(cudaErrorIllegalAddress, "it copies far more than its array holds");
  }
  std::memset(decoy_.data(), 0, bytes);
  return address_of(decoy_.data());
}

}  // namespace ladder::trace
