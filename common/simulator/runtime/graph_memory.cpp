#include "graph_memory.hpp"

namespace ladder::simulator::runtime {
namespace {

// A freeing node is given only a pointer, and the program may not hold that memory yet.
auto& graph_allocations() { return global<std::map<const void*, std::weak_ptr<Allocation>>>(); }

const OwnedAllocation* memory_of(const Operation& operation) {
  return std::get_if<OwnedAllocation>(&operation.parameters);
}

[[noreturn]] void refuse_launch(const char* cause) {
  const Error error(cudaErrorInvalidValue, cause);
  if (observer != nullptr) observer->graph_refused(error);
  throw Error(error);
}

}  // namespace

Operation allocating_node(const OwnedAllocation& allocation) {
  graph_allocations()[pointer_to(allocation->start)] = allocation;
  // Each launch finds the memory unwritten.
  const auto renew = [allocation] { fill_as_unwritten(allocation->data, allocation->bytes); };
  return {cudaGraphNodeTypeMemAlloc, shared({.name = "cudaMallocAsync", .run = renew}), allocation};
}

Operation freeing_node(const void* pointer) {
  const OwnedAllocation allocation = graph_allocations()[pointer].lock();
  require(allocation != nullptr, "a graph can free only what a graph has allocated");
  return {cudaGraphNodeTypeMemFree, shared({.name = "cudaFreeAsync", .run = [allocation] {}}), allocation};
}

void require_on_this_device(const cudaMemPoolProps& pool) {
  require(pool.allocType == cudaMemAllocationTypePinned, "a pool's type must be cudaMemAllocationTypePinned");
  require(pool.location.type != cudaMemLocationTypeInvalid, "the pool's location has no type");
  if (pool.location.type != cudaMemLocationTypeDevice) refuse("pools of the host's memory");
  if (pool.handleTypes != cudaMemHandleTypeNone) refuse("pools that processes share");
  require_device(pool.location.id);
}

void forbid_if_it_has_memory_nodes(cudaGraph_t graph, const char* use) {
  for (cudaGraphNode_t node : Graphs::get(graph).nodes) {
    require(memory_of(Nodes::get(node).operation) == nullptr, cudaErrorNotSupported,
            "the graph allocates or frees memory, so it cannot {}", use);
  }
}

void forbid_second_free(cudaGraph_t graph, const Operation& added) {
  if (added.type != cudaGraphNodeTypeMemFree) return;
  for (cudaGraphNode_t node : Graphs::get(graph).nodes) {
    const Operation& other = Nodes::get(node).operation;
    require(other.type != added.type || *memory_of(other) != *memory_of(added),
            "the graph already frees this memory");
  }
}

void account_for_launch(const ExecutableGraph& graph) {
  std::map<OwnedAllocation, bool> is_held_afterwards;
  for (const Step& step : graph.steps) {
    const OwnedAllocation* memory = memory_of(step.operation);
    if (memory == nullptr) continue;
    bool& is_held =
        is_held_afterwards.try_emplace(*memory, program_holds(pointer_to((*memory)->start))).first->second;
    const bool allocates = step.operation.type == cudaGraphNodeTypeMemAlloc;
    if (allocates && is_held && !graph.frees_on_launch)
      refuse_launch("the memory of its last launch has not been freed");
    if (!allocates && !is_held) refuse_launch("it frees memory that is not allocated");
    is_held = allocates;
  }
  for (const auto& [memory, is_held] : is_held_afterwards) {
    const void* pointer = pointer_to(memory->start);
    if (is_held)
      give_to_program(memory);
    else if (program_holds(pointer))
      take_from_program(pointer);
  }
}

}  // namespace ladder::simulator::runtime
