// One thread fetches a value for the block, and the others do not wait for it.
__global__ void scale(const float* factor, float* values) {
  __shared__ float shared_factor;
  if (threadIdx.x == 0) shared_factor = *factor;  // finding: race
  values[threadIdx.x] *= shared_factor;           // finding: race
}

int main() {
  float *factor, *values;
  cudaMalloc(&factor, sizeof(float));
  cudaMalloc(&values, 128 * sizeof(float));
  cudaMemset(factor, 0, sizeof(float));
  cudaMemset(values, 0, 128 * sizeof(float));
  scale<<<1, 128>>>(factor, values);
  cudaDeviceSynchronize();
}
