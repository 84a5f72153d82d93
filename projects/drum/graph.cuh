// Records launches once as a CUDA graph, to make them all again with one call.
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
  cudaGraphExecDestroy(runnable);  // it lasts until its launches have ended
  cudaGraphDestroy(graph);
}
