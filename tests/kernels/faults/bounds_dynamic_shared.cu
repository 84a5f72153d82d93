// The launch gives the size of its shared memory in elements, not in bytes.
__global__ void stage(int* out) {
  extern __shared__ int slots[];
  slots[threadIdx.x] = threadIdx.x;  // finding: out_of_bounds
  __syncthreads();
  if (threadIdx.x < 16) out[threadIdx.x] = slots[15 - threadIdx.x];
}

int main() {
  int* out;
  cudaMalloc(&out, 64 * sizeof(int));
  stage<<<1, 64, 64>>>(out);
  cudaDeviceSynchronize();
}
