// Threads past the end of the input leave their slots unwritten, and the sum takes those in too.
__global__ void sum(const int* in, int* total, unsigned count) {
  __shared__ int slots[64];
  if (threadIdx.x < count) slots[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x != 0) return;
  int sum = 0;
  for (int k = 0; k < 64; ++k) sum += slots[k];  // finding: uninitialized
  *total = sum;
}

int main() {
  int* in;
  cudaMalloc(&in, 50 * sizeof(int));
  cudaMemset(in, 0, 50 * sizeof(int));
  int* total;
  cudaMalloc(&total, sizeof(int));
  sum<<<1, 64>>>(in, total, 50);
  cudaDeviceSynchronize();
}
