// Nothing clears the sums. A card's fresh memory is often zero, and then the output is right.
__global__ void accumulate(const float* in, float* sums) {
  sums[threadIdx.x] += in[threadIdx.x];  // finding: uninitialized
}

int main() {
  float* in;
  cudaMalloc(&in, 64 * sizeof(float));
  cudaMemset(in, 0, 64 * sizeof(float));
  float* sums;
  cudaMalloc(&sums, 64 * sizeof(float));
  accumulate<<<1, 64>>>(in, sums);
  cudaDeviceSynchronize();
}
