// Graphs as a program builds them, and as they are launched.
#pragma once

#include <span>

#include "handle_table.hpp"
#include "operation.hpp"
#include "vector_clock.hpp"

namespace ladder::simulator::runtime {

struct Node {
  cudaGraph_t graph;
  Operation operation;
  std::vector<cudaGraphNode_t> dependencies{};
  cudaGraphNode_t original = nullptr;  // what it was cloned from
};

struct Graph {
  std::vector<cudaGraphNode_t> nodes;  // in the order in which they were added
  cudaGraphExec_t latest_instance = nullptr;
};

struct ExecutableGraph {
  Steps steps;
  bool frees_on_launch;         // It was instantiated with cudaGraphInstantiateFlagAutoFreeOnLaunch.
  VectorClock latest_launch{};  // Its launches never overlap, even in different streams.
};

using Nodes = HandleTable<cudaGraphNode_t, Node, cudaErrorInvalidValue>;
using Graphs = HandleTable<cudaGraph_t, Graph, cudaErrorInvalidValue>;
using ExecutableGraphs = HandleTable<cudaGraphExec_t, ExecutableGraph, cudaErrorInvalidValue>;

cudaGraphNode_t add_node(cudaGraph_t graph, Operation operation,
                         std::span<const cudaGraphNode_t> dependencies);
void destroy_graph(cudaGraph_t graph);

// Sorts a graph's nodes so that each follows its dependencies. It throws if they form a cycle.
Steps steps_of(cudaGraph_t graph);

Step& step_for(cudaGraphExec_t exec, cudaGraphNode_t node);

}  // namespace ladder::simulator::runtime
