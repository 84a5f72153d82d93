// Reads and writes at addresses that come from the data.
#include "timed.cuh"

template <int log_size>
__global__ void gather(const unsigned* indices, const float* table, float* out) {
  const int i = thread_number();
  out[i] = table[indices[i] % (1 << log_size)];
}

template <int log_size>
__global__ void scatter(const unsigned* indices, float* table) {
  const int i = thread_number();
  table[indices[i] % (1 << log_size)] = i;
}

// A warp looks up one row of an embedding.
__global__ void gather_rows(const unsigned* indices, const float* table, float* out) {
  const int i = thread_number();
  out[i] = table[indices[i / 32] % (1 << 21) * 32 + i % 32];
}

__constant__ float constant_table[1024];

__global__ void gather_constant(const unsigned* indices, float* out) {
  const int i = thread_number();
  out[i] = constant_table[indices[i] % 256];
}

__global__ void follow_links(const unsigned* links, unsigned* out, int steps) {
  unsigned at = thread_number();
  for (int step = 0; step < steps; ++step) at = links[at] % n;
  out[thread_number()] = at;
}

__global__ void binary_search(const unsigned* sorted, int count, const unsigned* keys, unsigned* out) {
  const unsigned key = keys[thread_number()];
  int low = 0, high = count;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (sorted[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  out[thread_number()] = low;
}

int main() {
  const unsigned* indices = random_words(n);
  const unsigned* sorted = filled<unsigned>(1 << 20, [](size_t i) { return i << 12; });
  float *table = random_floats(4 * n), *out = zeros<float>(n);
  unsigned* found = zeros<unsigned>(n);
  TIMED(gather<10><<<grid, block>>>(indices, table, out));
  TIMED(gather<17><<<grid, block>>>(indices, table, out));
  TIMED(gather<21><<<grid, block>>>(indices, table, out));
  TIMED(gather<24><<<grid, block>>>(indices, table, out));
  TIMED(gather<26><<<grid, block>>>(indices, table, out));
  TIMED(scatter<20><<<grid, block>>>(indices, table));
  TIMED(scatter<26><<<grid, block>>>(indices, table));
  TIMED(gather_rows<<<grid, block>>>(indices, table, out));
  TIMED(gather_constant<<<grid, block>>>(indices, out));
  TIMED(follow_links<<<16, block>>>(indices, found, 200));
  TIMED(binary_search<<<grid / 4, block>>>(sorted, 1 << 20, indices, found));
  return finish();
}
