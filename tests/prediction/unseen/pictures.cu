// Kernels over pictures and volumes: colour conversion, convolutions, medians, heat flow and a fractal.
#include "../kernels/timed.cuh"

// The argument is the size of a block, so that each size has a name of its own.
template <int threads>
__global__ void rgb_to_grey(const unsigned char* rgb, unsigned char* grey, int pixels) {
  int i = blockIdx.x * threads + threadIdx.x;
  if (i < pixels) grey[i] = 0.299f * rgb[3 * i] + 0.587f * rgb[3 * i + 1] + 0.114f * rgb[3 * i + 2];
}

__global__ void gamma_correct(const uchar4* in, uchar4* out, float gamma, int pixels) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= pixels) return;
  uchar4 pixel = in[i];
  pixel.x = 255.0f * powf(pixel.x / 255.0f, gamma);
  pixel.y = 255.0f * powf(pixel.y / 255.0f, gamma);
  pixel.z = 255.0f * powf(pixel.z / 255.0f, gamma);
  out[i] = pixel;
}

__global__ void convolve_direct(const float* in, const float* weights, float* out, int width, int height,
                                int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float sum = 0.0f;
  for (int dy = -radius; dy <= radius; dy++) {
    for (int dx = -radius; dx <= radius; dx++) {
      if (x + dx >= 0 && x + dx < width && y + dy >= 0 && y + dy < height) {
        sum += in[(y + dy) * width + x + dx] * weights[(dy + radius) * (2 * radius + 1) + dx + radius];
      }
    }
  }
  out[y * width + x] = sum;
}

template <int radius>
__global__ void convolve_tiled(const float* __restrict__ in, const float* __restrict__ weights,
                               float* __restrict__ out, int width, int height) {
  constexpr int side = 16 + 2 * radius, taps = 2 * radius + 1;
  __shared__ float tile[side][side];
  for (int k = threadIdx.y * 16 + threadIdx.x; k < side * side; k += 256) {
    int x = blockIdx.x * 16 + k % side - radius;
    int y = blockIdx.y * 16 + k / side - radius;
    tile[k / side][k % side] = x >= 0 && x < width && y >= 0 && y < height ? in[y * width + x] : 0.0f;
  }
  __syncthreads();
  float sum = 0.0f;
  for (int j = 0; j < taps; j++) {
    for (int i = 0; i < taps; i++) sum += tile[threadIdx.y + j][threadIdx.x + i] * weights[j * taps + i];
  }
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = sum;
}

template <int side>
__global__ void median_filter(const unsigned char* in, unsigned char* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  unsigned char window[side * side];
  for (int j = 0; j < side; j++) {
    for (int i = 0; i < side; i++) {
      int row = min(max(y + j - side / 2, 0), height - 1);
      int col = min(max(x + i - side / 2, 0), width - 1);
      window[j * side + i] = in[row * width + col];
    }
  }
  for (int sorted = 1; sorted < side * side; sorted++) {
    unsigned char value = window[sorted];
    int place = sorted;
    while (place > 0 && window[place - 1] > value) {
      window[place] = window[place - 1];
      place--;
    }
    window[place] = value;
  }
  out[y * width + x] = window[side * side / 2];
}

__global__ void heat_thread_per_cell(const float* now, float* next, size_t side, float rate) {
  size_t x = blockIdx.x * blockDim.x + threadIdx.x;
  size_t y = blockIdx.y * blockDim.y + threadIdx.y;
  size_t z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x == 0 || y == 0 || z == 0 || x >= side - 1 || y >= side - 1 || z >= side - 1) return;
  size_t plane = side * side, i = z * plane + y * side + x;
  float around = now[i - 1] + now[i + 1] + now[i - side] + now[i + side] + now[i - plane] + now[i + plane];
  next[i] = now[i] + rate * (around - 6.0f * now[i]);
}

// A thread walks up its column, so that it loads each of the column's cells only once.
__global__ void heat_thread_per_column(const float* __restrict__ now, float* __restrict__ next, int side,
                                       float rate) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x == 0 || y == 0 || x >= side - 1 || y >= side - 1) return;
  int plane = side * side;
  float below = now[y * side + x], here = now[plane + y * side + x];
  for (int z = 1; z < side - 1; z++) {
    int i = z * plane + y * side + x;
    float above = now[i + plane];
    float around = now[i - 1] + now[i + 1] + now[i - side] + now[i + side] + below + above;
    next[i] = here + rate * (around - 6.0f * here);
    below = here;
    here = above;
  }
}

__global__ void julia_set(unsigned char* out, int width, int height, int limit) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float re = 3.2f * x / width - 1.6f, im = 1.8f * y / height - 0.9f;
  int steps = 0;
  while (steps < limit && re * re + im * im < 4.0f) {
    float next_re = re * re - im * im - 0.8f;
    im = 2.0f * re * im + 0.156f;
    re = next_re;
    steps++;
  }
  out[y * width + x] = steps;
}

int main() {
  const int width = 3840, height = 2160, pixels = width * height;
  const unsigned* words = random_words(pixels);
  const auto* bytes = reinterpret_cast<const unsigned char*>(words);
  const auto* colours = reinterpret_cast<const uchar4*>(words);
  unsigned char* grey = zeros<unsigned char>(pixels);
  uchar4* corrected = zeros<uchar4>(pixels);
  TIMED(rgb_to_grey<32><<<pixels / 32, 32>>>(bytes, grey, pixels));
  TIMED(rgb_to_grey<256><<<pixels / 256, 256>>>(bytes, grey, pixels));
  TIMED(gamma_correct<<<pixels / 256, 256>>>(colours, corrected, 2.2f, pixels));

  const float* in = random_floats(n);
  const float* weights = random_floats(7 * 7);
  float* out = zeros<float>(n);
  const dim3 square(16, 16), squares(width / 16, height / 16);
  TIMED(convolve_direct<<<squares, square>>>(in, weights, out, width, height, 3));
  TIMED(convolve_tiled<3><<<squares, square>>>(in, weights, out, width, height));

  TIMED(median_filter<3><<<squares, square>>>(bytes, grey, width, height));
  TIMED(median_filter<5><<<squares, square>>>(bytes, grey, width, height));

  TIMED(heat_thread_per_cell<<<dim3(32, 32, 32), dim3(8, 8, 8)>>>(in, out, 256, 0.1f));
  TIMED(heat_thread_per_column<<<dim3(8, 32), dim3(32, 8)>>>(in, out, 256, 0.1f));

  TIMED(julia_set<<<squares, square>>>(grey, width, height, 255));
  return finish();
}
