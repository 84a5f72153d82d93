// __syncthreads orders one block, but each thread reads what the next block writes.
__global__ void fill_and_rotate(int* values, int* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = i + 1;  // finding: race
  __syncthreads();
  out[i] = values[(i + blockDim.x) % count];  // finding: race
}

int main() {
  int* values;
  cudaMalloc(&values, 256 * sizeof(int));
  cudaMemset(values, 0, 256 * sizeof(int));
  int* out;
  cudaMalloc(&out, 256 * sizeof(int));
  fill_and_rotate<<<4, 64>>>(values, out, 256);
  cudaDeviceSynchronize();
}
