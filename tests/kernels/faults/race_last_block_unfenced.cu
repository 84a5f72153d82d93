// With no __threadfence, the last block may see a block's ticket before its partial sum. It hardly ever does.
__global__ void sum_blocks(volatile int* partials, unsigned* finished, int* total) {
  if (threadIdx.x != 0) return;
  partials[blockIdx.x] = blockIdx.x + 1;  // finding: race
  if (atomicAdd(finished, 1) != gridDim.x - 1) return;
  int sum = 0;
  for (unsigned block = 0; block < gridDim.x; ++block) sum += partials[block];  // finding: race
  *total = sum;
}

int main() {
  int* partials;
  cudaMalloc(&partials, 8 * sizeof(int));
  cudaMemset(partials, 0, 8 * sizeof(int));
  unsigned* finished;
  cudaMalloc(&finished, sizeof(unsigned));
  cudaMemset(finished, 0, sizeof(unsigned));
  int* total;
  cudaMalloc(&total, sizeof(int));
  sum_blocks<<<8, 32>>>(partials, finished, total);
  cudaDeviceSynchronize();
}
