// A stencil in place. On an array of ones every thread stores the same value, which does not excuse it.
__global__ void add_right_neighbour(float* values, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index + 1 < count) values[index] = values[index] + values[index + 1];  // finding: race
}

int main() {
  constexpr int count = 512;
  float* values;
  cudaMallocManaged(&values, count * sizeof(float));
  for (int index = 0; index < count; ++index) values[index] = 1;
  add_right_neighbour<<<2, 256>>>(values, count);
  cudaDeviceSynchronize();
}
