// The last thread reads one past `first`, where a card may well have put `second`.
__global__ void add_next(int* out) {
  __shared__ int first[64], second[64];
  first[threadIdx.x] = second[threadIdx.x] = threadIdx.x;
  __syncthreads();
  const int next = first[threadIdx.x + 1];  // finding: out_of_bounds
  out[threadIdx.x] = next + second[63 - threadIdx.x];
}

int main() {
  int* out;
  cudaMalloc(&out, 64 * sizeof(int));
  add_next<<<1, 64>>>(out);
  cudaDeviceSynchronize();
}
