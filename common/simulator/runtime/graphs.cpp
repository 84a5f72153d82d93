// The shape of a graph: its nodes, and the edges between them.
#include "graphs.hpp"

#include "graph_memory.hpp"

namespace ladder::simulator::runtime {
namespace {

using NodeList = std::vector<cudaGraphNode_t>;

Node& node_in(cudaGraph_t graph, cudaGraphNode_t handle) {
  Node& node = Nodes::get(handle);
  require(node.graph == graph, "a node belongs to another graph");
  return node;
}

void add_edge(cudaGraph_t graph, cudaGraphNode_t from, Node& to) {
  node_in(graph, from);
  require(std::ranges::count(to.dependencies, from) == 0, "a dependency is given twice");
  to.dependencies.push_back(from);
}

template <class IsWanted>
NodeList nodes_where(cudaGraph_t graph, const IsWanted& is_wanted) {
  NodeList nodes = Graphs::get(graph).nodes;
  std::erase_if(nodes, [&](cudaGraphNode_t node) { return !is_wanted(Nodes::get(node)); });
  return nodes;
}

// Fills the program's array, which has room for `count` nodes. With no array, it only counts.
void hand_over(const NodeList& nodes, cudaGraphNode_t* array, size_t& count) {
  if (array != nullptr)
    for (size_t i = 0; i < count; ++i) array[i] = i < nodes.size() ? nodes[i] : nullptr;
  count = array != nullptr ? std::min(count, nodes.size()) : nodes.size();
}

}  // namespace

cudaGraphNode_t add_node(cudaGraph_t graph, Operation operation,
                         std::span<const cudaGraphNode_t> dependencies) {
  forbid_second_free(graph, operation);
  NodeList& nodes = Graphs::get(graph).nodes;
  Node node{graph, std::move(operation)};
  for (cudaGraphNode_t dependency : dependencies) add_edge(graph, dependency, node);
  return nodes.emplace_back(Nodes::add(std::move(node)));
}

void destroy_graph(cudaGraph_t graph) {
  for (cudaGraphNode_t node : Graphs::get(graph).nodes) Nodes::remove(node);
  Graphs::remove(graph);
}

Steps steps_of(cudaGraph_t graph) {
  const NodeList& nodes = Graphs::get(graph).nodes;
  Steps steps;
  std::map<cudaGraphNode_t, size_t> places;
  // One pass is enough, unless an edge was added from a later node to an earlier one.
  while (steps.size() < nodes.size()) {
    const size_t placed = steps.size();
    for (cudaGraphNode_t handle : nodes) {
      const Node& node = Nodes::get(handle);
      const auto is_placed = [&](cudaGraphNode_t other) { return places.contains(other); };
      if (is_placed(handle) || !std::ranges::all_of(node.dependencies, is_placed)) continue;
      places[handle] = steps.size();
      Step& step = steps.emplace_back(Step{node.operation, {}, handle});
      for (cudaGraphNode_t dependency : node.dependencies) step.dependencies.push_back(places[dependency]);
    }
    require(steps.size() > placed, "the graph's dependencies form a cycle");
  }
  return steps;
}

extern "C" {

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return answer([&] {
    require_flags(flags, 0);
    at(graph) = Graphs::add({});
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t original) {
  return answer([&] {
    forbid_if_it_has_memory_nodes(original, "be cloned");
    const NodeList& nodes = Graphs::get(original).nodes;
    at(clone) = Graphs::add({});
    std::map<cudaGraphNode_t, cudaGraphNode_t> copies;
    for (cudaGraphNode_t node : nodes) copies[node] = add_node(*clone, Nodes::get(node).operation, {});
    for (const auto& [node, handle] : copies) {
      Node& copy = Nodes::get(handle);
      copy.original = node;
      for (cudaGraphNode_t from : Nodes::get(node).dependencies) add_edge(*clone, copies.at(from), copy);
    }
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* found, cudaGraphNode_t original, cudaGraph_t clone) {
  return answer([&] {
    const NodeList copies = nodes_where(clone, [&](const Node& node) { return node.original == original; });
    require(Nodes::has(original) && !copies.empty(), "the graph has no clone of the node");
    at(found) = copies.front();
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return answer([&] { destroy_graph(graph); });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return answer([&] {
    cudaGraph_t graph = Nodes::get(node).graph;
    forbid_if_it_has_memory_nodes(graph, "lose a node");
    NodeList& nodes = Graphs::get(graph).nodes;
    std::erase(nodes, node);
    for (cudaGraphNode_t other : nodes) std::erase(Nodes::get(other).dependencies, node);
    Nodes::remove(node);
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t count) {
  return answer([&] {
    for (size_t i = 0; i < count; ++i) add_edge(graph, (&at(from))[i], node_in(graph, (&at(to))[i]));
  });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, size_t count) {
  return answer([&] {
    forbid_if_it_has_memory_nodes(graph, "lose an edge");
    for (size_t i = 0; i < count; ++i) {
      const size_t removed = std::erase(node_in(graph, (&at(to))[i]).dependencies, (&at(from))[i]);
      require(removed == 1, "there is no such dependency");
    }
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return answer([&] { hand_over(Graphs::get(graph).nodes, nodes, at(count)); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  const auto is_root = [](const Node& node) { return node.dependencies.empty(); };
  return answer([&] { hand_over(nodes_where(graph, is_root), nodes, at(count)); });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, size_t* count) {
  return answer([&] {
    require((from == nullptr) == (to == nullptr), "only one of the two arrays is given");
    NodeList sources, targets;
    for (cudaGraphNode_t node : Graphs::get(graph).nodes) {
      for (cudaGraphNode_t dependency : Nodes::get(node).dependencies) sources.push_back(dependency);
      targets.resize(sources.size(), node);
    }
    size_t room = at(count);
    hand_over(sources, from, room);
    hand_over(targets, to, *count);
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  return answer([&] { hand_over(Nodes::get(node).dependencies, nodes, at(count)); });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  const auto follows = [&](const Node& other) { return std::ranges::count(other.dependencies, node) > 0; };
  return answer([&] { hand_over(nodes_where(Nodes::get(node).graph, follows), nodes, at(count)); });
}

}  // extern "C"
}  // namespace ladder::simulator::runtime
