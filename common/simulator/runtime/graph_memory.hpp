// Memory that a graph allocates. It has one address for all the graph's launches. Each launch gives it to the
// program, which must free it before the next one: by a node of any graph, by cudaFree or by cudaFreeAsync.
#pragma once

#include "graphs.hpp"

namespace ladder::simulator::runtime {

Operation allocating_node(const OwnedAllocation& allocation);
Operation freeing_node(const void* pointer);

// This throws unless a pool or an allocating node asks for ordinary memory of this device.
void require_on_this_device(const cudaMemPoolProps& pool);

// A GPU refuses some uses of a graph that has such nodes. `use` completes the sentence "it cannot ...".
void forbid_if_it_has_memory_nodes(cudaGraph_t graph, const char* use);
void forbid_second_free(cudaGraph_t graph, const Operation& added);

// Gives and takes the memory of one launch, or throws and changes nothing.
void account_for_launch(const ExecutableGraph& graph);

}  // namespace ladder::simulator::runtime
