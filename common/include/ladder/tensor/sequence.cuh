// A network is a long *sequence* of short kernels, each of which needs the one before. This launches each as
// a dependent (CUDA's *programmatic dependent launch*, in launch.cuh), has the GPU note when each begins, and
// can capture them all as a CUDA graph.
#pragma once

#include <functional>
#include <ladder/exercise.hpp>
#include <ladder/tensor/launch.cuh>
#include <memory>

namespace ladder::tensor {

constexpr unsigned most_stamps = 1024;  // Later parts are timed together.

// A kernel's place in its sequence. It is every such kernel's first parameter.
struct LaunchInfo {
  unsigned long long* stamps;
  unsigned part;

  // A kernel calls this before it touches global memory.
  __device__ void wait() const {
    wait_for_earlier_kernel();
    let_dependent_start();
    stamp(0);
  }

  // Notes the time at which one of the kernel's parts begins.
  __device__ void stamp([[maybe_unused]] unsigned own_part) const {
#ifdef __CUDA_ARCH__
    if (blockIdx.x != 0 || threadIdx.x != 0 || part + own_part >= most_stamps) return;
    unsigned long long nanoseconds;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    stamps[part + own_part] = nanoseconds;
#endif
  }
};

class Sequence {
 public:
  explicit Sequence(Buffers& buffers, cudaStream_t stream = nullptr)
      : stamps_(buffers.scratch<unsigned long long>("stamps", most_stamps)), stream_(stream) {}

  // This is kernel<<<grid, block>>>(turn, arguments...). `part` names the kernel in the chart of times.
  template <class Kernel, class... Arguments>
  void launch(const char* part, LaunchOptions options, Kernel kernel, const Arguments&... arguments) {
    options.is_dependent = !parts_.empty() && !options.is_cooperative && can_be_dependent(kernel);
    options.stream = stream_;
    launch_with(options, kernel, LaunchInfo{stamps_, static_cast<unsigned>(parts_.size())}, arguments...);
    add_part(part);
  }

  // Names a further part of the kernel that was launched last.
  void add_part(const char* part) {
    if (parts_.size() < most_stamps) parts_.push_back(part);
  }

  void report_parts() const { stamped_parts(parts_, stamps_); }
  cudaStream_t stream() const { return stream_; }

 private:
  unsigned long long* stamps_;
  cudaStream_t stream_;
  std::vector<const char*> parts_;
};

using Launches = std::function<void(Sequence&)>;

inline void run_in_sequence(Buffers& buffers, const Launches& launches) {
  Sequence sequence(buffers);
  launches(sequence);
  sequence.report_parts();
}

// A CUDA graph that is captured once, and then replayed. A graph holds its kernels' arguments as they were
// when it was captured. So whatever changes between replays must be in the GPU's memory.
class SequenceGraph {
 public:
  // Only the first call makes the launches, and the harness never times a rung's first call.
  void replay(Buffers& buffers, const Launches& launches) {
    if (!runnable_) capture(buffers, launches);
    check(cudaGraphLaunch(runnable_.get(), nullptr));
    captured_->report_parts();
  }

 private:
  // A relaxed capture lets the launches allocate their scratch memory meanwhile.
  void capture(Buffers& buffers, const Launches& launches) {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    const std::shared_ptr<CUstream_st> own_stream(stream, cudaStreamDestroy);
    captured_ = std::make_unique<Sequence>(buffers, stream);
    cudaGraph_t graph = nullptr;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    try {
      launches(*captured_);
    } catch (...) {
      if (cudaStreamEndCapture(stream, &graph) == cudaSuccess) cudaGraphDestroy(graph);
      throw;
    }
    check(cudaStreamEndCapture(stream, &graph));
    const std::shared_ptr<CUgraph_st> own_graph(graph, cudaGraphDestroy);
    cudaGraphExec_t runnable = nullptr;
    check(cudaGraphInstantiate(&runnable, graph, 0));
    runnable_.reset(runnable, cudaGraphExecDestroy);
  }

  std::unique_ptr<Sequence> captured_;
  std::shared_ptr<CUgraphExec_st> runnable_;
};

}  // namespace ladder::tensor
