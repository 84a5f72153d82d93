// More than 48 KiB of shared memory must first be asked for with cudaFuncSetAttribute.
__global__ void stage(int* out) {
  extern __shared__ int slots[];
  slots[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = slots[63 - threadIdx.x];
}

int main() {
  int* out;
  cudaMalloc(&out, 64 * sizeof(int));
  stage<<<1, 64, 64 * 1024>>>(out);  // finding: launch
  cudaDeviceSynchronize();
}
