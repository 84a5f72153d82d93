// Lane 0 meets the lanes that read last, and not lane 1, which read first. A detector that remembers only a
// word's last readers sees nothing wrong.
__global__ void reuse_slot(int* out) {
  __shared__ int slot;
  if (threadIdx.x == 0) slot = 1;
  __syncthreads();
  out[threadIdx.x] = slot;  // finding: race
  if (threadIdx.x != 1) __syncwarp(~2u);
  if (threadIdx.x == 0) slot = 2;  // finding: race
  __syncthreads();
  out[32 + threadIdx.x] = slot;
}

int main() {
  int* out;
  cudaMalloc(&out, 64 * sizeof(int));
  reuse_slot<<<1, 32>>>(out);
  cudaDeviceSynchronize();
}
