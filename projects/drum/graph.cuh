// Records launches once as a CUDA graph, to make them all again with one call.
#pragma once

#include <functional>
#include <ladder/device.hpp>

using Launches = std::function<void(cudaStream_t)>;

#ifndef LADDER_CPU_BACKEND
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
#else  // which has no graphs, so the launches are made again
inline void replay(int times, const Launches& launches) {
  for (int i = 0; i < times; ++i) launches(nullptr);
}
#endif
