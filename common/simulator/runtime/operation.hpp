// One thing that a stream or a graph can do, with its arguments checked and copied.
#pragma once

#include <memory>
#include <variant>

#include "allocations.hpp"
#include "observer.hpp"

namespace ladder::simulator::runtime {

struct Step;

// A graph that is ready to launch. Each step comes after those it depends on.
using Steps = std::vector<Step>;

struct Operation {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  std::shared_ptr<const Work> work{};  // Events, child graphs and empty nodes have none.

  // What a graph's node says when it is asked. A kernel's arguments point into `work`.
  std::variant<std::monostate, cudaKernelNodeParams, cudaMemcpy3DParms, cudaMemsetParams, cudaHostNodeParams,
               cudaEvent_t, std::shared_ptr<const Steps>, OwnedAllocation>
      parameters{};

  const Launch* launch = nullptr;  // A kernel's lies in `work`.
  uint32_t site = site_of_call();
};

struct Step {
  Operation operation;
  std::vector<size_t> dependencies;  // the places of earlier steps
  cudaGraphNode_t node;              // what the step was made from, which may have been destroyed since
  bool is_enabled = true;
};

inline std::shared_ptr<const Work> shared(Work work) { return std::make_shared<const Work>(std::move(work)); }

// Each of these throws the Error that a GPU's runtime gives for bad parameters.
Operation operation_for(const cudaKernelNodeParams& launch);
Operation operation_for(const cudaMemcpy3DParms& copy);
Operation operation_for(const cudaMemsetParams& fill);
Operation operation_for(const cudaHostNodeParams& call);

cudaMemcpy3DParms linear_copy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind);

}  // namespace ladder::simulator::runtime
