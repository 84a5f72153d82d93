// Level-by-level BFS. Threads reach a vertex and raise the flag together, but all store the same value.
#include <cuda_runtime.h>

#include <iostream>
#include <vector>

using namespace std;

__global__ void expand(const int* offsets, const int* neighbours, int* levels, int* changed, int n,
                       int level) {
  int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= n || levels[v] != level) return;
  for (int e = offsets[v]; e < offsets[v + 1]; e++) {
    if (levels[neighbours[e]] == -1) {
      levels[neighbours[e]] = level + 1;
      *changed = 1;
    }
  }
}

int* upload(const vector<int>& values) {
  int* copy;
  cudaMalloc((void**)&copy, values.size() * sizeof(int));
  cudaMemcpy(copy, values.data(), values.size() * sizeof(int), cudaMemcpyHostToDevice);
  return copy;
}

int main() {
  const int side = 12, n = side * side;  // a lattice whose edges go right and down
  vector<int> offsets{0}, neighbours, levels(n, -1);
  for (int v = 0; v < n; v++) {
    if (v % side + 1 < side) neighbours.push_back(v + 1);
    if (v + side < n) neighbours.push_back(v + side);
    offsets.push_back(neighbours.size());
  }
  levels[0] = 0;
  int *d_offsets = upload(offsets), *d_neighbours = upload(neighbours), *d_levels = upload(levels);
  int* d_changed = upload({0});

  for (int level = 0, changed = 1; changed && level < n; level++) {
    cudaMemset(d_changed, 0, sizeof(int));
    expand<<<(n + 63) / 64, 64>>>(d_offsets, d_neighbours, d_levels, d_changed, n, level);
    cudaMemcpy(&changed, d_changed, sizeof(int), cudaMemcpyDeviceToHost);
  }

  cudaMemcpy(levels.data(), d_levels, n * sizeof(int), cudaMemcpyDeviceToHost);
  for (int v = 0; v < n; v++) {
    if (levels[v] != v / side + v % side) {
      cerr << "wrong level at " << v << endl;
      return 1;
    }
  }
  cout << "passed" << endl;
}
