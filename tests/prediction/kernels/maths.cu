// Arithmetic and maths functions, repeated until they outweigh the memory's traffic.
#include "timed.cuh"

#define ITERATE(name, T, step)                                    \
  __global__ void name(const float* in, float* out, int rounds) { \
    const T start = in[thread_number()];                          \
    T x = start;                                                  \
    for (int round = 0; round < rounds; ++round) x = (step);      \
    out[thread_number()] = x;                                     \
  }

ITERATE(polynomial, float, 0.25f * x * x + 0.5f * start)
ITERATE(polynomial_in_doubles, float, 0.25 * x * x + 0.5 * start)
ITERATE(sine, float, sinf(x) + start)
ITERATE(fast_sine, float, __sinf(x) + start)
ITERATE(sine_of_doubles, double, sin(x) + start)
ITERATE(sigmoid, float, 1 / (1 + expf(start - x)))
ITERATE(power, float, powf(x + start, 0.4f))
ITERATE(logarithm_and_root, float, logf(2 + x) + sqrtf(x + start))
ITERATE(gelu, float, start + 0.25f * x * (1 + tanhf(0.8f * (x + 0.045f * x * x * x))))
ITERATE(newton_in_doubles, double, 0.5 * (x + (start + 1) / (x + 1)))

__global__ void remainders(const unsigned* in, unsigned* out, unsigned modulus, int rounds) {
  unsigned x = in[thread_number()];
  for (int round = 0; round < rounds; ++round) x = (x * x + 7) % (modulus + round);
  out[thread_number()] = x;
}

__global__ void mandelbrot(unsigned* out, int side, int limit) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  const float cx = 3.0f * column / side - 2, cy = 3.0f * row / side - 1.5f;
  float x = 0, y = 0;
  int steps = 0;
  for (; steps < limit && x * x + y * y < 4; ++steps) {
    const float next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
  }
  out[row * side + column] = steps;
}

template <int lanes_together>
__global__ void two_branches(const float* in, float* out, int rounds) {
  float x = in[thread_number()];
  if (threadIdx.x / lanes_together % 2 == 0)
    for (int round = 0; round < rounds; ++round) x = cosf(x);
  else
    for (int round = 0; round < rounds; ++round) x = expf(-x);
  out[thread_number()] = x;
}

int main() {
  constexpr int blocks = grid / 4, rounds = 64;
  const float* in = random_floats(n / 4);
  const unsigned* words = random_words(n / 4);
  float* out = zeros<float>(n / 4);
  unsigned* counts = zeros<unsigned>(n / 4);
  TIMED(polynomial<<<blocks, block>>>(in, out, 4 * rounds));
  TIMED(polynomial_in_doubles<<<blocks, block>>>(in, out, 4 * rounds));
  TIMED(sine<<<blocks, block>>>(in, out, rounds));
  TIMED(fast_sine<<<blocks, block>>>(in, out, rounds));
  TIMED(sine_of_doubles<<<blocks, block>>>(in, out, rounds));
  TIMED(sigmoid<<<blocks, block>>>(in, out, rounds));
  TIMED(power<<<blocks, block>>>(in, out, rounds));
  TIMED(logarithm_and_root<<<blocks, block>>>(in, out, rounds));
  TIMED(gelu<<<blocks, block>>>(in, out, rounds));
  TIMED(newton_in_doubles<<<blocks, block>>>(in, out, rounds));
  TIMED(remainders<<<blocks, block>>>(words, counts, 10007, rounds));
  TIMED(mandelbrot<<<dim3(128, 128), dim3(16, 16)>>>(counts, 2048, 500));
  TIMED(two_branches<1><<<blocks, block>>>(in, out, rounds));
  TIMED(two_branches<32><<<blocks, block>>>(in, out, rounds));
  return finish();
}
