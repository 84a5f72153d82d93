// Lanes trade values with no __syncwarp. A card usually keeps them in step, and gives the right output.
__global__ void swap_neighbours(int* out) {
  __shared__ int slots[32];
  slots[threadIdx.x] = threadIdx.x;           // finding: race
  out[threadIdx.x] = slots[threadIdx.x ^ 1];  // finding: race
}

int main() {
  int* out;
  cudaMalloc(&out, 32 * sizeof(int));
  swap_neighbours<<<1, 32>>>(out);
  cudaDeviceSynchronize();
}
