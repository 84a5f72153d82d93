// The first block clears the total while the others may already be adding to it.
__global__ void count_threads(int* total) {
  if (blockIdx.x == 0 && threadIdx.x == 0) *total = 0;  // finding: race
  __syncthreads();
  atomicAdd(total, 1);  // finding: race
}

int main() {
  int* total;
  cudaMalloc(&total, sizeof(int));
  cudaMemset(total, 0, sizeof(int));
  count_threads<<<4, 64>>>(total);
  cudaDeviceSynchronize();
}
