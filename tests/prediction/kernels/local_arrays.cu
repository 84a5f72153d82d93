// Arrays of each thread's own. They stay in registers only if every index is known at compile time.
#include "timed.cuh"

template <int bins>
__global__ void own_histogram(const unsigned* in, unsigned* out, int rounds) {
  unsigned counts[bins] = {}, x = in[thread_number()];
  for (int round = 0; round < rounds; ++round) {
    x = x * 1664525 + 1013904223;
    ++counts[(x >> 16) % bins];
  }
  out[thread_number()] = counts[x % bins];
}

template <int length>
__global__ void ring_buffer(const float* in, float* out, int start, int rounds) {
  float ring[length], x = in[thread_number()];
  for (int i = 0; i < length; ++i) ring[i] = x * i;
  for (int round = start; round < rounds; ++round) {
    x = 0.5f * (x + ring[round % length]);
    ring[round % length] = x;
  }
  out[thread_number()] = x;
}

__global__ void insertion_sort(const float* in, float* medians, int length) {
  float values[16];
  for (int i = 0; i < length; ++i) {
    const float value = in[i * gridDim.x * blockDim.x + thread_number()];
    int place = i;
    for (; place > 0 && values[place - 1] > value; --place) values[place] = values[place - 1];
    values[place] = value;
  }
  medians[thread_number()] = values[length / 2];
}

__global__ void sort_in_registers(const float* in, float* medians) {
  float values[16];
#pragma unroll
  for (int i = 0; i < 16; ++i) values[i] = in[i * gridDim.x * blockDim.x + thread_number()];
#pragma unroll
  for (int pass = 0; pass < 16; ++pass) {
#pragma unroll
    for (int i = pass % 2; i < 15; i += 2) {
      const float low = fminf(values[i], values[i + 1]);
      values[i + 1] = fmaxf(values[i], values[i + 1]);
      values[i] = low;
    }
  }
  medians[thread_number()] = values[8];
}

int main() {
  constexpr int blocks = grid / 16, rounds = 256;
  const float* floats = random_floats(n);
  const unsigned* words = random_words(n / 16);
  float* out = zeros<float>(n / 16);
  unsigned* counts = zeros<unsigned>(n / 16);
  TIMED(own_histogram<8><<<blocks, block>>>(words, counts, rounds));
  TIMED(own_histogram<32><<<blocks, block>>>(words, counts, rounds));
  TIMED(own_histogram<256><<<blocks, block>>>(words, counts, rounds));
  TIMED(ring_buffer<16><<<blocks, block>>>(floats, out, 1, rounds));
  TIMED(ring_buffer<128><<<blocks, block>>>(floats, out, 1, rounds));
  TIMED(insertion_sort<<<blocks, block>>>(floats, out, 16));
  TIMED(sort_in_registers<<<blocks, block>>>(floats, out));
  return finish();
}
