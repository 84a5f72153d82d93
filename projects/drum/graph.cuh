// Records launches once as a CUDA graph, which one call can then replay.
#pragma once

#include <functional>
#include <ladder/device.hpp>

using Launches = std::function<void(cudaStream_t)>;

inline void replay(int times, const Launches& launches) {
  // While a stream is captured, a launch on it is noted and not run. The default stream cannot be captured.
  cudaStream_t stream;
  cudaGraph_t graph;
  ladder::check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  ladder::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  launches(stream);
  ladder::check(cudaStreamEndCapture(stream, &graph));
  cudaStreamDestroy(stream);

  cudaGraphExec_t runnable;
  ladder::check(cudaGraphInstantiate(&runnable, graph, 0));
  for (int i = 0; i < times; ++i) cudaGraphLaunch(runnable, nullptr);
  cudaGraphExecDestroy(runnable);  // CUDA frees it only after its launches have ended
  cudaGraphDestroy(graph);
}
