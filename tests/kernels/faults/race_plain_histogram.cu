// Many threads add to each bin, and none atomically.
__global__ void count_last_digits(int* bins) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  bins[i % 10] += 1;  // finding: race
}

int main() {
  int* bins;
  cudaMalloc(&bins, 10 * sizeof(int));
  cudaMemset(bins, 0, 10 * sizeof(int));
  count_last_digits<<<2, 128>>>(bins);
  cudaDeviceSynchronize();
}
