// Thread 0 has no left neighbour. It throws away what it reads, so the output is right.
__global__ void differences(const int* in, int* out) {
  const int i = threadIdx.x;
  const int left = in[i - 1];  // finding: out_of_bounds
  out[i] = i == 0 ? in[i] : in[i] - left;
}

int main() {
  int* in;
  cudaMalloc(&in, 128 * sizeof(int));
  cudaMemset(in, 0, 128 * sizeof(int));
  int* out;
  cudaMalloc(&out, 128 * sizeof(int));
  differences<<<1, 128>>>(in, out);
  cudaDeviceSynchronize();
}
