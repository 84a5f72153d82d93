// No barrier ends the loop, so a fast thread refills the tile while a slow one still reads it.
__global__ void sum_tiles(const float* in, float* out, int count) {
  __shared__ float tile[64];
  float sum = 0;
  for (int start = 0; start < count; start += 64) {
    tile[threadIdx.x] = in[start + threadIdx.x] + start;  // finding: race
    __syncthreads();
    for (int k = 0; k < 64; ++k) sum += tile[k];  // finding: race
  }
  out[threadIdx.x] = sum;
}

int main() {
  float* in;
  cudaMalloc(&in, 256 * sizeof(float));
  cudaMemset(in, 0, 256 * sizeof(float));
  float* out;
  cudaMalloc(&out, 64 * sizeof(float));
  sum_tiles<<<1, 64>>>(in, out, 256);
  cudaDeviceSynchronize();
}
