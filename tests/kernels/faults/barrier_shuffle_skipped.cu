// The last warp's idle lanes skip the shuffles, although the mask names them.
__global__ void sum_warps(const int* in, int* total, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) {
    int sum = in[index];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);  // finding: barrier
    if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
  }
}

int main() {
  int *in, *total;
  cudaMalloc(&in, 100 * sizeof(int));
  cudaMalloc(&total, sizeof(int));
  cudaMemset(in, 0, 100 * sizeof(int));
  cudaMemset(total, 0, sizeof(int));
  sum_warps<<<1, 128>>>(in, total, 100);
  cudaDeviceSynchronize();
}
