// The other warps do not wait for thread 0 to publish the offset.
__global__ void share_offset(int* out, int value) {
  __shared__ int offset;
  if (threadIdx.x == 0) offset = value;  // finding: race
  __syncwarp();
  out[threadIdx.x] = threadIdx.x + offset;  // finding: race
}

int main() {
  int* out;
  cudaMalloc(&out, 128 * sizeof(int));
  share_offset<<<1, 128>>>(out, 7);
  cudaDeviceSynchronize();
}
