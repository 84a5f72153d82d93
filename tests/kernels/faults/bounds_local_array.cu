// Every fifth thread reads one past its own array.
__global__ void pick_square(int* out, int count) {
  int squares[4];
  for (int k = 0; k < count; ++k) squares[k] = k * k;
  out[threadIdx.x] = squares[threadIdx.x % (count + 1)];  // finding: out_of_bounds
}

int main() {
  int* out;
  cudaMalloc(&out, 32 * sizeof(int));
  pick_square<<<1, 32>>>(out, 4);
  cudaDeviceSynchronize();
}
