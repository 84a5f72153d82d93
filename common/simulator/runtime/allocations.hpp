// The memory that a program has allocated and not yet freed.
#pragma once

#include <memory>

#include "machine/memory.hpp"

namespace ladder::simulator::runtime {

// The memory is released with its last owner. The program is one; queued work and graphs can be others.
using OwnedAllocation = std::shared_ptr<Allocation>;

// As on a GPU, every allocation and every row of pitched memory begins at a multiple of this.
constexpr size_t pitch_alignment = 512;

OwnedAllocation allocate(size_t bytes, MemoryKind kind);

// Returns the program's pointer.
void* give_to_program(OwnedAllocation allocation);
bool program_holds(const void* pointer);

// For cudaFree and cudaFreeAsync. It throws unless the pointer is one that they accept.
OwnedAllocation take_from_program(const void* pointer);

void free_all_allocations();

}  // namespace ladder::simulator::runtime
