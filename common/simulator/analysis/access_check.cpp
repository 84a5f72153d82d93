#include "access_check.hpp"

#include <fmt/format.h>

#include <cstring>

#include "machine/linker.hpp"
#include "ptx/type.hpp"

namespace ladder::simulator::analysis {
namespace {

constexpr Address least_pointer = Address{1}
                                  << 20;  // Nothing is mapped below, so this is null plus an index.

constexpr size_t word_bytes = sizeof unwritten_word;

// A write of a byte or two may happen to leave its word as it was. These are the host's addresses of such
// words.
std::unordered_set<const std::byte*>& words_written_as_unwritten() {
  static auto& words = *new std::unordered_set<const std::byte*>;  // Kernels may run while the program exits.
  return words;
}

bool looks_unwritten(const std::byte* words, size_t bytes) {
  for (size_t at = 0; at < bytes; at += word_bytes)
    if (std::memcmp(words + at, &unwritten_word, std::min(word_bytes, bytes - at)) != 0) return false;
  return true;
}

// The whole words that an access is in, as far as its array goes.
std::span<std::byte> words_of(const Touch& touch) {
  const size_t offset = touch.address - touch.array.start, skipped = offset % word_bytes;
  return {touch.data - skipped,
          std::min(round_up(skipped + touch.bytes, word_bytes), touch.array.bytes - offset + skipped)};
}

size_t offset_in_brackets(const ptx::Statement& statement) {
  const auto brackets =
      std::ranges::find(statement.operands, ptx::Operand::Kind::address, &ptx::Operand::kind);
  return brackets == statement.operands.end() ? 0 : brackets->items[0].value;
}

// Unoptimised code copies a struct with several loads, and then several stores. Those of each kind go through
// one pointer, at one column of the source.
bool is_part_of_copy(const Warp& warp) {
  const ptx::Statement& access = warp.statement();
  if (!access.is_any({"ld", "st"})) return false;
  const auto pointer_of = [](const ptx::Statement& each) {
    return each.operands[each.opcode == "ld" ? 1 : 0].items[0].name;
  };
  const auto& all = warp.block().launch().kernel->program->file->function_of(access)->statements;
  const size_t own = &access - all.data(), reach = 4;
  for (size_t i = own - std::min(own, reach); i < std::min(own + reach, all.size()); ++i)
    if (i != own && all[i].opcode == access.opcode && all[i].location.line == access.location.line &&
        all[i].location.column == access.location.column && pointer_of(all[i]) == pointer_of(access))
      return true;
  return false;
}

std::string name_extent(const Array& array, size_t element_bytes) {
  const bool is_in_elements = array.bytes % element_bytes == 0;
  const size_t count = is_in_elements ? array.bytes / element_bytes : array.bytes;
  return fmt::format("{} {}{}", count, is_in_elements ? "element" : "byte", count == 1 ? "" : "s");
}

// WMMA moves a whole row or column of a matrix at once. Its last modifier is the type of the elements.
size_t element_bytes_of(const ptx::Statement& statement, const LaneAccess& access) {
  const auto type = statement.opcode == "wmma" ? ptx::type_named(statement.modifiers.back()) : std::nullopt;
  return type ? type->bits / 8 : access.bytes;
}

constexpr const char* cure_for_wmma =
    "Check the pointer and the leading dimension, which is the number of elements from one row of the matrix "
    "to the next, or between its columns if it is col_major. The pointer must be a multiple of 32 bytes, and "
    "the leading dimension a multiple of 16 bytes. The whole fragment must lie inside the array.";

const char* cure_for_bounds(const Array& array, Address address, size_t element_bytes) {
  if (array.is_shared())
    return "Check the index against the array's size. The size of an `extern __shared__` array is the "
           "launch's third parameter, in bytes.";
  if (address < array.start && array.holds(address + (element_bytes << 32), 1))
    return "The index has overflowed 32 bits, and so is negative. Compute it as a size_t: cast the first "
           "factor before you multiply.";
  if ((element_bytes << 32) - (address - array.start) <= array.bytes)
    return "An unsigned index has gone below zero, and so is huge. Guard the subtraction, as in `if (i > "
           "0)`.";
  if (array.allocation->pitch != 0)
    return "The array is pitched. Its pitch is in bytes, so add row * pitch to a char* before you index the "
           "row.";
  return "Guard the access: the last block usually has more threads than there are elements left. Check too "
         "that the array's size was given in bytes.";
}

Finding describe_stray(const Warp& warp, const LaneAccess& access, const std::optional<Array>& meant,
                       Address pointer, Place place) {
  const size_t element_bytes = element_bytes_of(warp.statement(), access);
  const auto finding = [&](const char* summary, const std::string& target, const char* cure) {
    return Finding{FindingKind::out_of_bounds, summary, {{place.site, place.action + ' ' + target}}, cure};
  };
  if (is_private(pointer))
    return access.kind == Access::atomic
               ? finding("An atomic on a thread's own variable", "local memory",
                         "Atomics work only on global and shared memory.")
               : finding("Out of bounds in local memory", "outside its own variables",
                         "Check the index against the size that the array was declared with.");
  if (!meant && pointer < least_pointer)
    return finding("A null pointer", "through a null pointer",
                   "Allocate the array with cudaMalloc before the launch, and check what that returns.");
  if (!meant)
    return finding("A host pointer, or an invalid one", "memory that is in none of the device's allocations",
                   demangle(warp.block().launch().kernel->symbol).find('&') != std::string::npos
                       ? "The kernel has a reference parameter, which is the address of the host's variable. "
                         "Pass it by value."
                       : "A kernel cannot reach the host's memory. Copy the data to an array from "
                         "cudaMalloc, and pass that. The same applies to pointers inside a struct.");
  const std::string part = meant->name_part(access.address, element_bytes);
  if (meant->allocation && meant->allocation->is_freed)
    return finding("A use of freed memory",
                   fmt::format("{}, which was freed at {{line:{}}}", part, meant->allocation->freed_site),
                   "Free an array only after the last launch that uses it.");
  if (meant->holds(access.address, access.bytes))
    return finding("A write to constant memory", part,
                   "Only the host can change it, with cudaMemcpyToSymbol.");
  return finding(meant->is_shared() ? "Out of bounds in shared memory" : "Out of bounds",
                 fmt::format("{}, which has {}", part, name_extent(*meant, element_bytes)),
                 warp.statement().opcode == "wmma" ? cure_for_wmma
                                                   : cure_for_bounds(*meant, access.address, element_bytes));
}

const char* cure_for_unwritten(const Touch& touch) {
  if (touch.array.is_shared())
    return "Shared memory starts with undefined values in every block. Write each element that is read, "
           "including the elements of threads past the end of the data.";
  const Allocation& allocation = *touch.array.allocation;
  if (allocation.pitch != 0 && (touch.address - allocation.start) % allocation.pitch >= allocation.row_bytes)
    return "This is the padding after a row of a pitched array. Step from row to row by the pitch that "
           "cudaMallocPitch gave, in bytes, and not by the width.";
  return "cudaMalloc does not clear memory. Copy the data in, or clear it with cudaMemset; both take their "
         "size in bytes.";
}

}  // namespace

void AccessCheck::note_sum(const Warp& warp, Register sum, Register pointer) {
  const ptx::Statement& statement = warp.statement();
  if (statement.operands[2].kind != ptx::Operand::Kind::name) return;
  Sum& newest = sums_[sum_count_++ % sums_.size()];
  std::copy_n(warp.words<Address>(sum), warp_size, newest.sum.data());
  std::copy_n(warp.words<Address>(pointer), warp_size, newest.pointer.data());
}

const AccessCheck::Sum* AccessCheck::sum_behind(const Warp& warp, const LaneAccess& access) const {
  const Address indexed = access.address - offset_in_brackets(warp.statement());
  for (size_t age = 1; age <= sums_.size(); ++age) {
    const Sum& sum = sums_[(sum_count_ - age) % sums_.size()];
    if (sum.sum[access.lane] == indexed) return &sum;
  }
  return nullptr;
}

std::optional<Array> AccessCheck::locate(Warp& warp, const LaneAccess& access, Site site, Use use) {
  const Sum* sum = sum_behind(warp, access);
  const Address pointer = sum ? sum->pointer[access.lane] : access.address;
  std::optional<Array> array = array_near(warp.block(), access.address);
  // A pointer that lies in no array may be a sound one that was moved back, and is no evidence.
  if (!array || !array->holds(pointer, 0))
    if (const auto based = array_near(warp.block(), pointer); based && (!array || based->holds(pointer, 1)))
      array = based;

  const bool is_inside =
      access.data && (is_private(access.address) || (array && array->holds(access.address, access.bytes)));
  if (is_inside && access.address % access.alignment == 0) return array;
  if (!is_news(is_inside ? FindingKind::misaligned : FindingKind::out_of_bounds, site)) return std::nullopt;

  const std::string action = fmt::format("{} {}", name_thread(warp, access.lane), verb_for(use));
  if (!is_inside) {
    findings_.push_back(describe_stray(warp, access, array, pointer, {site, action}));
    return std::nullopt;
  }
  const std::string target = is_private(access.address)
                                 ? "an address of its own variables"
                                 : fmt::format("byte {} of {}", access.address - array->start, array->name());
  findings_.push_back({FindingKind::misaligned,
                       "A misaligned access",
                       {{site, fmt::format("{} {} bytes at {}, which is not a multiple of {}", action,
                                           access.bytes, target, access.alignment)}},
                       warp.statement().opcode == "wmma"
                           ? cure_for_wmma
                           : "A GPU moves a value only at an address that is a multiple of its alignment. "
                             "Use the wide type only at such addresses, and single elements elsewhere."});
  return std::nullopt;
}

Finding unset_value(Site site, const std::string& who_does_what) {
  return {FindingKind::uninitialized,
          "A value that was never set",
          {{site, who_does_what + " a value that nothing has written"}},
          "A thread's variables and arrays start with undefined values, so initialise each: `float sums[4] = "
          "{}`. An array that a block's threads fill together must be __shared__.",
          Weight::note};
}

// It is called after the write.
void AccessCheck::check_stored(const Warp& warp, const Touch& touch) {
  const std::span<std::byte> words = words_of(touch);
  if (!looks_unwritten(words.data(), words.size())) return;
  if (touch.bytes < word_bytes) {
    words_written_as_unwritten().insert(words.data());
  } else if (warp.statement().opcode == "st" && warp.statement().location.line != 0 &&
             !is_part_of_copy(warp) && is_news(FindingKind::uninitialized, touch.site)) {
    findings_.push_back(unset_value(touch.site, name_thread(warp, touch.thread.lane()) + " stores"));
  }
}

// Every word of the access must be unwritten, or a struct's padding would count. A copy from the host may end
// in the middle of a word, with a byte that looks unwritten by chance, so a narrow access needs the word
// before too.
void AccessCheck::check_written(const Warp& warp, const Touch& touch) {
  const std::span<std::byte> words = words_of(touch);
  if (!looks_unwritten(words.data(), words.size()) || words_written_as_unwritten().contains(words.data()))
    return;
  const bool is_first_word = touch.address - touch.array.start < word_bytes;
  if (touch.bytes < word_bytes &&
      (is_first_word ? words.size() < word_bytes : !looks_unwritten(words.data() - word_bytes, word_bytes)))
    return;
  if (!is_part_of_copy(warp)) std::ranges::fill(words, std::byte{0});
  // A copy that CUDA has refused is already reported, and would have brought the data.
  if (!touch.array.is_shared() && report().has_refused_call()) return;
  if (!is_news(FindingKind::uninitialized, touch.site)) return;
  const std::string who = name_thread(warp, touch.thread.lane());
  if (is_part_of_copy(warp))
    return findings_.push_back(
        {FindingKind::uninitialized,
         "A copy of a struct with unwritten bytes",
         {{touch.site, fmt::format("{} copies byte {} of {}, which nothing has written", who,
                                   touch.address - touch.array.start, touch.array.name())}},
         "That is harmless if it is padding, or a field that is set before it is used.",
         Weight::note});
  findings_.push_back(
      {FindingKind::uninitialized,
       fmt::format("A read of uninitialised {} memory", touch.array.is_shared() ? "shared" : "global"),
       {{touch.site, fmt::format("{} {} {}, which nothing has written", who, verb_for(touch.use),
                                 touch.array.name_part(touch.address, touch.bytes))}},
       cure_for_unwritten(touch)});
}

void AccessCheck::report_index(const Warp& warp, unsigned lane, int64_t index, uint64_t bound,
                               unsigned column) {
  if (warp.statement().location.line == 0 || !is_news(FindingKind::out_of_bounds, site_of(warp))) return;
  const Sites::Entry place = report().sites.at(site_of(warp));
  findings_.push_back(
      {FindingKind::out_of_bounds,
       "An index outside its array",
       {{site_of(warp),
         fmt::format("{} uses the index {} where {{indexed:{}}} has only {}", name_thread(warp, lane), index,
                     report().sites.add(place.file, place.line, column), bound)}},
       "Check the index against the size that the array was declared with, in each dimension."});
}

}  // namespace ladder::simulator::analysis
