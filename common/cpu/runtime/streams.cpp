// Streams and events. Work runs as it is asked for, which is one of the orders that streams allow.
#include <chrono>
#include <ladder/cpu/runtime_api.hpp>
#include <optional>

#include "errors.hpp"

using ladder::cpu::device_state;
using ladder::cpu::runtime_call;

struct CUstream_st {};

struct CUevent_st {
  bool is_timed;
  std::optional<std::chrono::steady_clock::time_point> recorded_at;
};

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  *stream = new CUstream_st;
  return device_state();
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  delete stream;
  return device_state();
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) { return cudaStreamCreate(stream); }
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned, int) {
  return cudaStreamCreate(stream);
}
cudaError_t cudaStreamQuery(cudaStream_t) { return device_state(); }
cudaError_t cudaStreamSynchronize(cudaStream_t) { return device_state(); }
cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned) { return device_state(); }
cudaError_t cudaEventSynchronize(cudaEvent_t) { return device_state(); }
cudaError_t cudaEventQuery(cudaEvent_t) { return device_state(); }

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = 0;
  return device_state();
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned) {
  return runtime_call([&] {
    callback(stream, cudaSuccess, data);
    return cudaSuccess;
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t, cudaHostFn_t function, void* data) {
  return runtime_call([&] {
    function(data);
    return cudaSuccess;
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  *event = new CUevent_st{.is_timed = !(flags & cudaEventDisableTiming), .recorded_at = std::nullopt};
  return device_state();
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }
cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return device_state();
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
  return runtime_call([&] {
    if (event == nullptr) return cudaErrorInvalidResourceHandle;
    if (event->is_timed) event->recorded_at = std::chrono::steady_clock::now();
    return cudaSuccess;
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  return runtime_call([&] {
    if (!start || !stop || !start->recorded_at || !stop->recorded_at) return cudaErrorInvalidResourceHandle;
    *milliseconds =
        std::chrono::duration<float, std::milli>(*stop->recorded_at - *start->recorded_at).count();
    return cudaSuccess;
  });
}
