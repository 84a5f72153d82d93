// The host fills managed memory with -1, which must not be taken for memory that nothing has written.
#include <cuda_profiler_api.h>

#include <iostream>

using namespace std;

__managed__ int unclaimed;

__global__ void claimThirds(int* owners, int n) {
  int i = threadIdx.x + blockIdx.x * blockDim.x;
  if (i >= n) return;
  if (owners[i] == -1 && i % 3 == 0) owners[i] = i;
  if (owners[i] == -1) atomicAdd(&unclaimed, 1);
}

int main() {
  const int n = 900;
  int* owners;
  cudaMallocManaged(&owners, n * sizeof(int), cudaMemAttachGlobal);
  for (int i = 0; i < n; i++) owners[i] = -1;
  unclaimed = 0;

  int minGrid, block;
  cudaOccupancyMaxPotentialBlockSize(&minGrid, &block, claimThirds, 0, 256);
  cudaProfilerStart();
  claimThirds<<<(n + block - 1) / block, block>>>(owners, n);
  cudaDeviceSynchronize();
  cudaProfilerStop();

  int wrong = unclaimed != n / 3 * 2;
  for (int i = 0; i < n; i++) wrong += owners[i] != (i % 3 == 0 ? i : -1);
  cout << "Errors: " << wrong << endl;
  cudaFree(owners);
  return min(wrong, 1);
}
