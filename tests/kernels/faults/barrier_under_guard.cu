// Two warps go round the barrier. A card releases the others when those exit, and gives the right output.
__global__ void reverse_front(int* out, unsigned count) {
  __shared__ int slots[128];
  int value = 0;
  if (threadIdx.x < count) {
    slots[threadIdx.x] = threadIdx.x;
    __syncthreads();  // finding: barrier
    value = slots[count - 1 - threadIdx.x];
  }
  out[threadIdx.x] = value;
}

int main() {
  int* out;
  cudaMalloc(&out, 128 * sizeof(int));
  reverse_front<<<1, 128>>>(out, 64);
  cudaDeviceSynchronize();
}
