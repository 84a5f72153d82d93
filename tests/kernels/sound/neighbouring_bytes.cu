// Threads of different warps and blocks write bytes of one word, in shared memory and in a pitched picture.
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include <stdint.h>

#include <iostream>
#include <vector>

const int TILE = 7;

__global__ void invert(const uint8_t* in, size_t inPitch, uint8_t* out, size_t outPitch, int width,
                       int height) {
  __shared__ uint8_t tile[TILE][TILE];
  int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
  bool inside = x < width && y < height;
  if (inside) tile[threadIdx.x][threadIdx.y] = in[y * inPitch + x];
  if (inside) out[y * outPitch + x] = 255 - tile[threadIdx.x][threadIdx.y];
}

int main() {
  const int width = 45, height = 19;
  std::vector<uint8_t> picture(width * height), inverted(width * height);
  for (size_t i = 0; i < picture.size(); ++i) picture[i] = i * 7 % 256;

  uint8_t *d_in, *d_out;
  size_t inPitch, outPitch;
  cudaMallocPitch(&d_in, &inPitch, width, height);
  cudaMallocPitch((void**)&d_out, &outPitch, width, height);
  cudaMemcpy2D(d_in, inPitch, picture.data(), width, width, height, cudaMemcpyHostToDevice);
  dim3 block(TILE, TILE), grid((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
  invert<<<grid, block>>>(d_in, inPitch, d_out, outPitch, width, height);
  cudaMemcpy2D(inverted.data(), width, d_out, outPitch, width, height, cudaMemcpyDeviceToHost);

  int wrong = 0;
  for (size_t i = 0; i < picture.size(); ++i) wrong += picture[i] + inverted[i] != 255;
  std::cout << wrong << " wrong pixels\n";
  return wrong != 0;
}
