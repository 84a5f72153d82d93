// A float4 must lie at a multiple of 16 bytes, and the input starts one float past one.
__global__ void sum_fours(const float* in, float* out) {
  const float4 four = reinterpret_cast<const float4*>(in)[threadIdx.x];  // finding: misaligned
  out[threadIdx.x] = four.x + four.y + four.z + four.w;
}

int main() {
  float* in;
  cudaMalloc(&in, 256 * sizeof(float));
  cudaMemset(in, 0, 256 * sizeof(float));
  float* out;
  cudaMalloc(&out, 32 * sizeof(float));
  sum_fours<<<1, 32>>>(in + 1, out);
  cudaDeviceSynchronize();
}
