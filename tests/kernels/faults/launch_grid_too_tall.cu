// A grid is at most 65,535 blocks tall.
__global__ void number_rows(int* out) { out[blockIdx.y] = blockIdx.y; }

int main() {
  const int rows = 70000;
  int* out;
  cudaMalloc(&out, rows * sizeof(int));
  number_rows<<<dim3(1, rows), 1>>>(out);  // finding: launch
  cudaDeviceSynchronize();
}
