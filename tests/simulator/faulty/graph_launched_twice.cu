// The graph allocates and nothing frees, so CUDA refuses its second launch.
__global__ void mark(int* scratch) { *scratch = 1; }
int main() {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  int* scratch;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&scratch, sizeof(int), stream);
  mark<<<1, 1, 0, stream>>>(scratch);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&exec, graph);
  cudaGraphLaunch(exec, stream);
  cudaGraphLaunch(exec, stream);  // finding: launch
  cudaStreamSynchronize(stream);
}
