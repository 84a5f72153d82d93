// Adding a node of each kind to a graph, and reading and changing what it does.
#include "graph_memory.hpp"
#include "streams.hpp"

namespace ladder::simulator::runtime {
namespace {

template <class MakeOperation>
cudaError_t add(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies, size_t count,
                const MakeOperation& make_operation) {
  return answer([&] {
    require(count == 0 || dependencies != nullptr, "the list of dependencies is a null pointer");
    cudaGraphNode_t& added = at(node);
    added = add_node(graph, make_operation(), {dependencies, count});
  });
}

Operation event_operation(cudaGraphNodeType type, cudaEvent_t event) {
  Events::get(event);
  return {type, nullptr, event};
}

template <class Parameters>
Parameters parameters_of(const Operation& operation) {
  if (const auto* parameters = std::get_if<Parameters>(&operation.parameters)) return *parameters;
  if (operation.type == cudaGraphNodeTypeKernel && std::is_same_v<Parameters, cudaKernelNodeParams>)
    refuse("reading or changing the kernel node that a library's call has made");
  fail(cudaErrorInvalidValue, "the node is of another kind");
}

template <class Parameters>
void change(Operation& operation, const Parameters& parameters) {
  parameters_of<Parameters>(operation);
  operation = operation_for(parameters);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define LADDER_DEFINE_NODE_CALLS(Kind, Parameters)                                                  \
  cudaError_t cudaGraphAdd##Kind##Node(cudaGraphNode_t* node, cudaGraph_t graph,                    \
                                       const cudaGraphNode_t* dependencies, size_t count,           \
                                       const Parameters* parameters) {                              \
    return add(node, graph, dependencies, count, [&] { return operation_for(at(parameters)); });    \
  }                                                                                                 \
  cudaError_t cudaGraph##Kind##NodeGetParams(cudaGraphNode_t node, Parameters* parameters) {        \
    return answer([&] { at(parameters) = parameters_of<Parameters>(Nodes::get(node).operation); }); \
  }                                                                                                 \
  cudaError_t cudaGraph##Kind##NodeSetParams(cudaGraphNode_t node, const Parameters* parameters) {  \
    return answer([&] { change(Nodes::get(node).operation, at(parameters)); });                     \
  }                                                                                                 \
  cudaError_t cudaGraphExec##Kind##NodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,        \
                                                 const Parameters* parameters) {                    \
    return answer([&] { change(step_for(exec, node).operation, at(parameters)); });                 \
  }
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

LADDER_DEFINE_NODE_CALLS(Kernel, cudaKernelNodeParams)
LADDER_DEFINE_NODE_CALLS(Memcpy, cudaMemcpy3DParms)
LADDER_DEFINE_NODE_CALLS(Memset, cudaMemsetParams)
LADDER_DEFINE_NODE_CALLS(Host, cudaHostNodeParams)

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* dependencies, size_t count, void* to,
                                     const void* from, size_t bytes, cudaMemcpyKind kind) {
  const cudaMemcpy3DParms copy = linear_copy(to, from, bytes, kind);
  return cudaGraphAddMemcpyNode(node, graph, dependencies, count, &copy);
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                  const cudaGraphNode_t* dependencies, size_t count) {
  return add(node, graph, dependencies, count, [] { return Operation{}; });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                       const cudaGraphNode_t* dependencies, size_t count, cudaGraph_t child) {
  return add(node, graph, dependencies, count, [&] {
    forbid_if_it_has_memory_nodes(child, "be a child graph");
    return Operation{cudaGraphNodeTypeGraph, nullptr, std::make_shared<const Steps>(steps_of(child))};
  });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                        const cudaGraphNode_t* dependencies, size_t count,
                                        cudaEvent_t event) {
  return add(node, graph, dependencies, count,
             [&] { return event_operation(cudaGraphNodeTypeEventRecord, event); });
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                      const cudaGraphNode_t* dependencies, size_t count, cudaEvent_t event) {
  return add(node, graph, dependencies, count,
             [&] { return event_operation(cudaGraphNodeTypeWaitEvent, event); });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* dependencies, size_t count,
                                     cudaMemAllocNodeParams* parameters) {
  return add(node, graph, dependencies, count, [&] {
    require_on_this_device(at(parameters).poolProps);
    require(parameters->bytesize > 0, "the node allocates nothing");
    const OwnedAllocation allocation = allocate(parameters->bytesize, MemoryKind::device);
    parameters->dptr = pointer_to(allocation->start);
    return allocating_node(allocation);
  });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                    const cudaGraphNode_t* dependencies, size_t count, void* pointer) {
  return add(node, graph, dependencies, count, [&] { return freeing_node(pointer); });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return answer([&] { at(type) = Nodes::get(node).operation.type; });
}

}  // extern "C"
}  // namespace ladder::simulator::runtime
