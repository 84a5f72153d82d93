// The two warps wait at different barriers. A card lets one stand for the other, and gives the right output.
__global__ void trade_halves(int* out) {
  __shared__ int slots[64];
  slots[threadIdx.x] = threadIdx.x;
  if (threadIdx.x < 32) {
    __syncthreads();  // finding: barrier
    out[threadIdx.x] = slots[threadIdx.x + 32];
  } else {
    __syncthreads();  // finding: barrier
    out[threadIdx.x] = -slots[threadIdx.x - 32];
  }
}

int main() {
  int* out;
  cudaMalloc(&out, 64 * sizeof(int));
  trade_halves<<<1, 64>>>(out);
  cudaDeviceSynchronize();
}
