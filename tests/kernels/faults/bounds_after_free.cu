// The input is freed before the launch. A card usually still has it mapped, and gives the right output.
__global__ void copy(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x];  // finding: out_of_bounds
}

int main() {
  int* in;
  cudaMalloc(&in, 64 * sizeof(int));
  cudaMemset(in, 0, 64 * sizeof(int));
  int* out;
  cudaMalloc(&out, 64 * sizeof(int));
  cudaFree(in);
  copy<<<1, 64>>>(in, out);
  cudaDeviceSynchronize();
}
