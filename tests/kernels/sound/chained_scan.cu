// Each block waits for the one before it, on a volatile flag that a fence has put after the data.
constexpr int blocks = 8;

__global__ void chain(unsigned* tickets, volatile int* is_ready, volatile int* totals) {
  if (threadIdx.x != 0) return;
  const unsigned place = atomicAdd(tickets, 1);  // so that whoever is waited for has started
  int before = 0;
  if (place > 0) {
    while (is_ready[place - 1] == 0) {
    }
    __threadfence();
    before = totals[place - 1];
  }
  totals[place] = before + place + 1;
  __threadfence();
  is_ready[place] = 1;
}

int main() {
  unsigned* tickets;
  int *is_ready, *totals, last = 0;
  cudaMalloc(&tickets, sizeof(unsigned));
  cudaMalloc(&is_ready, blocks * sizeof(int));
  cudaMalloc(&totals, blocks * sizeof(int));
  cudaMemset(tickets, 0, sizeof(unsigned));
  cudaMemset(is_ready, 0, blocks * sizeof(int));
  chain<<<blocks, 32>>>(tickets, is_ready, totals);
  cudaMemcpy(&last, totals + blocks - 1, sizeof last, cudaMemcpyDeviceToHost);
  return last != blocks * (blocks + 1) / 2;
}
