// The kernel is handed a global array that is not __device__.
float host_values[32] = {1, 2, 3};

__global__ void copy(const float* in, float* out) {
  out[threadIdx.x] = in[threadIdx.x];  // finding: out_of_bounds
}

int main() {
  float* out;
  cudaMalloc(&out, 32 * sizeof(float));
  copy<<<1, 32>>>(host_values, out);
  cudaDeviceSynchronize();
}
