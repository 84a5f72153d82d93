// The division rounds down, to a grid of no blocks.
__global__ void number(int* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = i;
}

int main() {
  const int count = 100, block = 256;
  int* out;
  cudaMalloc(&out, count * sizeof(int));
  number<<<count / block, block>>>(out, count);  // finding: launch
  cudaDeviceSynchronize();
}
