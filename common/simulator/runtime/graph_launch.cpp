// Instantiating a graph, updating the instance, and launching it.
#include "graph_memory.hpp"
#include "streams.hpp"

namespace ladder::simulator::runtime {
namespace {

VectorClock submit_steps(const Steps& steps, const VectorClock& start);

// Returns what a node that depends on this operation must wait for.
VectorClock submit_operation(const Operation& operation, VectorClock after) {
  if (operation.work) return submit(operation, std::move(after));
  if (const auto* child = std::get_if<std::shared_ptr<const Steps>>(&operation.parameters))
    return submit_steps(**child, after);
  if (const auto* handle = std::get_if<cudaEvent_t>(&operation.parameters)) {
    Event& event = Events::get(*handle);
    if (operation.type == cudaGraphNodeTypeEventRecord) return record(event, after);
    after.join(event.clock);
  }
  return after;
}

// Each step waits only for its own dependencies, so the clocks show which branches could run side by side.
VectorClock submit_steps(const Steps& steps, const VectorClock& start) {
  std::vector<VectorClock> ends;
  ends.reserve(steps.size());
  VectorClock all = start;
  for (const Step& step : steps) {
    VectorClock after = start;
    for (const size_t dependency : step.dependencies) after.join(ends[dependency]);
    all.join(ends.emplace_back(step.is_enabled ? submit_operation(step.operation, after) : after));
  }
  return all;
}

cudaGraphExecUpdateResultInfo compare(const Steps& old_steps, const Steps& new_steps) {
  if (old_steps.size() != new_steps.size())
    return {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
  for (size_t i = 0; i < new_steps.size(); ++i) {
    if (old_steps[i].dependencies != new_steps[i].dependencies)
      return {cudaGraphExecUpdateErrorTopologyChanged, new_steps[i].node, nullptr};
    if (old_steps[i].operation.type != new_steps[i].operation.type)
      return {cudaGraphExecUpdateErrorNodeTypeChanged, new_steps[i].node, nullptr};
  }
  return {cudaGraphExecUpdateSuccess, nullptr, nullptr};
}

}  // namespace

Step& step_for(cudaGraphExec_t exec, cudaGraphNode_t node) {
  Steps& steps = ExecutableGraphs::get(exec).steps;
  const auto found = std::ranges::find(steps, node, &Step::node);
  require(found != steps.end(), "the node was not in the graph when that was instantiated");
  return *found;
}

extern "C" {

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* exec, cudaGraph_t graph,
                                          unsigned long long flags) {
  return answer([&] {
    require_flags(flags, cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUseNodePriority);
    cudaGraphExec_t& latest = Graphs::get(graph).latest_instance;
    if (ExecutableGraphs::has(latest)) forbid_if_it_has_memory_nodes(graph, "have two instances at once");
    const bool frees_on_launch = (flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0;
    at(exec) = latest = ExecutableGraphs::add({steps_of(graph), frees_on_launch});
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* exec, cudaGraph_t graph, unsigned long long flags) {
  return cudaGraphInstantiateWithFlags(exec, graph, flags);
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
  return answer([&] {
    Steps& steps = ExecutableGraphs::get(exec).steps;
    Steps updated = steps_of(graph);
    at(info) = compare(steps, updated);
    require(info->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure,
            "the graph's shape is not the one that was instantiated");
    for (size_t i = 0; i < steps.size(); ++i) steps[i].operation = std::move(updated[i].operation);
  });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned is_enabled) {
  return answer([&] {
    Step& step = step_for(exec, node);
    require(step.operation.type <= cudaGraphNodeTypeMemset,
            "only a kernel, a copy or a memset can be disabled");
    step.is_enabled = is_enabled != 0;
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
  return answer([&] {
    ExecutableGraphs::get(exec);
    stream_of(stream);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
  return answer([&] {
    ExecutableGraph& graph = ExecutableGraphs::get(exec);
    Stream& queue = stream_of(stream);
    forbid_if_capturing(queue.captured, "the launch of a graph cannot be captured");
    account_for_launch(graph);
    graph.latest_launch.join(end_of(queue));
    graph.latest_launch = submit_steps(graph.steps, graph.latest_launch);
    extend(queue, graph.latest_launch);
    limit_backlog();
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
  return answer([&] { ExecutableGraphs::remove(exec); });
}

}  // extern "C"
}  // namespace ladder::simulator::runtime
