// The order of work in streams and graphs, events, host functions, and when a kernel's printf appears.
#include <thread>
#include <vector>

#include "expect.hpp"

// Each piece of work appends one digit, so the number records their order.
__global__ void append(int* number, int digit) { *number = *number * 10 + digit; }
void append_9(void* number) { *static_cast<int*>(number) = *static_cast<int*>(number) * 10 + 9; }

__global__ void add(int* total, int amount) { atomicAdd(total, amount); }
__global__ void say(int* result) { *result = printf("kernel says %d %d\n", 1, 2); }

__global__ void answer_host(volatile int* flags) {
  while (flags[0] == 0) {
  }
  flags[1] = 1;
}

cudaStream_t first, second;
cudaEvent_t event;
int* number;  // It is pinned, so kernels and host functions share it.

// Waits for a stream, and begins a new number.
int take_number(cudaStream_t stream) {
  EXPECT(cudaStreamSynchronize(stream) == cudaSuccess);
  const int taken = *number;
  *number = 0;
  return taken;
}

void wrong_handles() {
  cudaStream_t stream;
  cudaEvent_t unused;
  float milliseconds;
  int least, greatest;
  EXPECT(cudaEventQuery(event) == cudaSuccess);
  EXPECT(cudaEventElapsedTime(&milliseconds, event, event) == cudaErrorInvalidResourceHandle);
  EXPECT(cudaEventSynchronize(nullptr) == cudaErrorInvalidResourceHandle);
  EXPECT(cudaEventDestroy(nullptr) == cudaErrorInvalidResourceHandle);
  EXPECT(cudaStreamDestroy(nullptr) == cudaErrorInvalidResourceHandle);
  EXPECT(cudaStreamWaitEvent(nullptr, nullptr, 0) == cudaErrorInvalidResourceHandle);
  EXPECT(cudaStreamCreateWithFlags(&stream, 64) == cudaErrorInvalidValue);
  EXPECT(cudaEventCreateWithFlags(&unused, 1024) == cudaErrorInvalidValue);
  EXPECT(cudaDeviceGetStreamPriorityRange(&least, &greatest) == cudaSuccess && least == 0 && greatest == -5);
  cudaGetLastError();
}

void printing() {
  say<<<1, 1>>>(number);
  std::puts("host, after the launch and before any wait");
  std::fflush(stdout);
  EXPECT(take_number(nullptr) == 2);
}

void order() {
  // The default stream and the others take turns.
  append<<<1, 1, 0, first>>>(number, 1);
  append<<<1, 1>>>(number, 2);
  append<<<1, 1, 0, second>>>(number, 3);
  EXPECT(take_number(second) == 123);

  // A wait is for the record that was the latest at the time.
  append<<<1, 1, 0, first>>>(number, 4);
  cudaLaunchHostFunc(first, append_9, number);
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event);
  cudaEventRecord(event, second);
  append<<<1, 1, 0, second>>>(number, 5);
  EXPECT(take_number(second) == 495);

  cudaStream_t brief;
  cudaStreamCreateWithFlags(&brief, cudaStreamNonBlocking);
  append<<<1, 1, 0, brief>>>(number, 6);
  cudaStreamDestroy(brief);
  cudaDeviceSynchronize();
  EXPECT(take_number(nullptr) == 6);
}

void timing() {
  cudaEvent_t stop;
  float milliseconds = 0;
  cudaEventCreate(&stop);
  cudaEventRecord(event, first);
  cudaLaunchHostFunc(
      first, [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(30)); }, nullptr);
  cudaEventRecord(stop, first);
  while (cudaEventQuery(stop) == cudaErrorNotReady) {
  }
  EXPECT(cudaEventElapsedTime(&milliseconds, event, stop) == cudaSuccess && milliseconds >= 20);
}

// The host never waits through the API here, and the kernel cannot end until the host lets it.
void polling() {
  volatile int* flags;
  cudaHostAlloc(&flags, 2 * sizeof(int), cudaHostAllocMapped);
  flags[0] = 0;
  flags[1] = 0;
  answer_host<<<1, 1, 0, first>>>(flags);
  EXPECT(cudaStreamQuery(first) == cudaErrorNotReady);
  flags[0] = 1;
  while (flags[1] == 0) std::this_thread::yield();

  append<<<1, 1, 0, first>>>(number, 7);
  while (*static_cast<volatile int*>(number) == 0) std::this_thread::yield();
  EXPECT(take_number(first) == 7);
}

void host_threads() {
  int *total, sum = 0;
  cudaMalloc(&total, sizeof(int));
  cudaMemset(total, 0, sizeof(int));
  std::vector<std::thread> threads;
  for (int amount = 1; amount <= 3; ++amount)
    threads.emplace_back([=] {
      for (int i = 0; i < 500; ++i) add<<<1, 1, 0, cudaStreamPerThread>>>(total, amount);
      cudaStreamSynchronize(cudaStreamPerThread);
    });
  for (std::thread& thread : threads) thread.join();
  cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost);
  EXPECT(sum == 3000);
}

// The work forks into a second stream and joins again.
cudaGraph_t capture_with(int digit) {
  cudaGraph_t graph = nullptr;
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  append<<<1, 1, 0, first>>>(number, digit);
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event);
  cudaLaunchHostFunc(second, append_9, number);
  cudaEventRecord(event, second);
  cudaStreamWaitEvent(first, event);
  EXPECT(cudaStreamEndCapture(first, &graph) == cudaSuccess);
  return graph;
}

void captured_graph() {
  cudaGraph_t graph = capture_with(1);
  cudaGraphExec_t exec;
  size_t nodes = 0;
  EXPECT(cudaGraphGetNodes(graph, nullptr, &nodes) == cudaSuccess && nodes == 2);
  cudaGraphInstantiate(&exec, graph);
  cudaGraphDestroy(graph);
  EXPECT(take_number(first) == 0);
  cudaGraphLaunch(exec, first);
  cudaGraphExecUpdateResultInfo info;
  EXPECT(cudaGraphExecUpdate(exec, capture_with(2), &info) == cudaSuccess);
  cudaGraphLaunch(exec, first);
  EXPECT(take_number(first) == 1929);
}

void graph_with_memory() {
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  int* scratch;
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&scratch, sizeof(int), first);
  cudaMemcpyAsync(scratch, number, sizeof(int), cudaMemcpyDefault, first);
  append<<<1, 1, 0, first>>>(scratch, 3);
  cudaMemcpyAsync(number, scratch, sizeof(int), cudaMemcpyDefault, first);
  cudaFreeAsync(scratch, first);
  cudaStreamEndCapture(first, &graph);
  cudaGraphInstantiate(&exec, graph);
  for (int i = 0; i < 2; ++i) cudaGraphLaunch(exec, first);
  EXPECT(take_number(first) == 33);
}

void memory_nodes() {
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaGraphNode_t allocation, in, out, release;
  cudaMemAllocNodeParams scratch{};
  scratch.poolProps.allocType = cudaMemAllocationTypePinned;
  scratch.poolProps.location.type = cudaMemLocationTypeDevice;
  scratch.bytesize = sizeof(int);
  int *seven, *ordinary;
  cudaMallocHost(&seven, sizeof(int));
  cudaMalloc(&ordinary, sizeof(int));
  *seven = 7;

  cudaGraphCreate(&graph, 0);
  cudaGraphAddMemAllocNode(&allocation, graph, nullptr, 0, &scratch);
  cudaGraphAddMemcpyNode1D(&in, graph, &allocation, 1, scratch.dptr, seven, sizeof(int), cudaMemcpyDefault);
  cudaGraphAddMemcpyNode1D(&out, graph, &in, 1, number, scratch.dptr, sizeof(int), cudaMemcpyDefault);
  EXPECT(cudaGraphAddMemFreeNode(&release, graph, &out, 1, ordinary) == cudaErrorInvalidValue);
  cudaGetLastError();
  cudaGraphAddMemFreeNode(&release, graph, &out, 1, scratch.dptr);
  cudaGraphInstantiate(&exec, graph);
  for (int i = 0; i < 2; ++i) {
    cudaGraphLaunch(exec, first);
    EXPECT(take_number(first) == 7);
  }
}

// The graph allocates and does not free, so the program must free between its launches.
void memory_that_outlives_its_graph() {
  cudaGraph_t graph, other, unused;
  cudaGraphExec_t exec, freeing;
  cudaGraphNode_t node;
  void* memory;
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&memory, sizeof(int), first);
  cudaMemsetAsync(memory, 0, sizeof(int), first);
  cudaStreamEndCapture(first, &graph);
  cudaGraphCreate(&other, 0);
  EXPECT(cudaGraphClone(&unused, graph) == cudaErrorNotSupported);
  EXPECT(cudaGraphAddChildGraphNode(&node, other, nullptr, 0, graph) == cudaErrorNotSupported);
  EXPECT(cudaGraphInstantiate(&exec, graph) == cudaSuccess);
  EXPECT(cudaGraphInstantiate(&freeing, graph) == cudaErrorNotSupported);

  EXPECT(cudaFree(memory) == cudaErrorInvalidValue);
  EXPECT(cudaGraphLaunch(exec, first) == cudaSuccess);
  EXPECT(cudaGraphLaunch(exec, first) == cudaErrorInvalidValue);
  cudaStreamSynchronize(first);
  EXPECT(cudaFree(memory) == cudaSuccess);
  EXPECT(cudaFree(memory) == cudaErrorInvalidValue);
  EXPECT(cudaGraphLaunch(exec, first) == cudaSuccess);

  cudaGraphAddMemFreeNode(&node, other, nullptr, 0, memory);
  cudaGraphNode_t again;
  EXPECT(cudaGraphAddMemFreeNode(&again, other, &node, 1, memory) == cudaErrorInvalidValue);
  cudaGraphInstantiate(&freeing, other);
  EXPECT(cudaGraphLaunch(freeing, first) == cudaSuccess);
  EXPECT(cudaGraphLaunch(freeing, first) == cudaErrorInvalidValue);

  cudaStreamSynchronize(first);
  cudaGraphExecDestroy(exec);
  cudaGraphInstantiate(&exec, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch);
  for (int i = 0; i < 2; ++i) EXPECT(cudaGraphLaunch(exec, first) == cudaSuccess);
  cudaStreamSynchronize(first);
  cudaGetLastError();
}

template <class Mistake>
cudaError_t end_of_capture_with(Mistake mistake) {
  cudaGraph_t graph;
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  mistake();
  const cudaError_t error = cudaStreamEndCapture(first, &graph);
  cudaGetLastError();
  return error;
}

void broken_captures() {
  const auto wait = [] { EXPECT(cudaStreamSynchronize(first) == cudaErrorStreamCaptureUnsupported); };
  const auto allocate = [] {
    void* memory;
    EXPECT(cudaMalloc(&memory, 4) == cudaErrorStreamCaptureUnsupported);
  };
  const auto use_default_stream = [] {
    append<<<1, 1>>>(number, 1);
    EXPECT(cudaGetLastError() == cudaErrorStreamCaptureImplicit);
  };
  const auto fork = [] {
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event);
    append<<<1, 1, 0, second>>>(number, 1);
  };
  EXPECT(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal) == cudaErrorStreamCaptureUnsupported);
  EXPECT(end_of_capture_with(wait) == cudaErrorStreamCaptureInvalidated);
  EXPECT(end_of_capture_with(allocate) == cudaErrorStreamCaptureInvalidated);
  EXPECT(end_of_capture_with(use_default_stream) == cudaErrorStreamCaptureInvalidated);
  EXPECT(end_of_capture_with(fork) == cudaErrorStreamCaptureUnjoined);
}

void graph_built_by_hand() {
  int *value, digit = 2;
  cudaMalloc(&value, sizeof(int));
  void* arguments[] = {&value, &digit};
  const cudaKernelNodeParams launch{reinterpret_cast<void*>(append), 1, 1, 0, arguments, nullptr};
  const cudaMemsetParams fill{value, 0, 300, sizeof(int), 1, 1};

  // The nodes are added in another order than they run in.
  cudaGraph_t graph, outer;
  cudaGraphNode_t set, kernel, copy, child;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddKernelNode(&kernel, graph, nullptr, 0, &launch);
  cudaGraphAddMemcpyNode1D(&copy, graph, &kernel, 1, number, value, sizeof(int), cudaMemcpyDeviceToHost);
  cudaGraphAddMemsetNode(&set, graph, nullptr, 0, &fill);
  cudaGraphAddDependencies(graph, &set, &kernel, nullptr, 1);

  cudaGraphExec_t exec;
  const auto result = [&] {
    cudaGraphLaunch(exec, first);
    return take_number(first);
  };
  cudaGraphInstantiate(&exec, graph);
  EXPECT(result() == 3002);
  digit = 5;
  cudaGraphExecKernelNodeSetParams(exec, kernel, &launch);
  EXPECT(result() == 3005);
  cudaGraphNodeSetEnabled(exec, kernel, 0);
  EXPECT(result() == 300);

  const cudaHostNodeParams call{append_9, number};
  cudaGraphNode_t host;
  cudaGraphCreate(&outer, 0);
  cudaGraphAddChildGraphNode(&child, outer, nullptr, 0, graph);
  cudaGraphAddHostNode(&host, outer, &child, 1, &call);
  cudaGraphClone(&graph, outer);
  cudaGraphInstantiate(&exec, graph);
  EXPECT(result() == 30029);
}

int main() {
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaEventCreate(&event);
  cudaMallocHost(&number, sizeof(int));
  *number = 0;
  wrong_handles();
  printing();
  order();
  timing();
  polling();
  host_threads();
  captured_graph();
  graph_with_memory();
  memory_nodes();
  memory_that_outlives_its_graph();
  graph_built_by_hand();
  EXPECT(cudaGetLastError() == cudaSuccess);
  broken_captures();
  return verdict();
}
