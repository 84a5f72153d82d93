// One kernel does both running sums, so only the input and output images cross the memory bus.
// It treats a row as bytes, not pixels: a byte's neighbours of the same colour are 3 bytes away.
#pragma once

#include "pixels.cuh"

constexpr int run = 16;          // bytes of a row for each thread
constexpr int band_height = 32;  // rows for each block; measured: 16 and 64 are no better
constexpr int largest_fused_radius = 31;

// A thread's 16 column sums, two to a register. Neither half can overflow, so one addition serves both.
struct ColumnSums {
  unsigned pairs[run / 2];

  // __byte_perm builds a word from the bytes that its hex digits name, where 4 is a zero byte.
  // So 0x4140 widens bytes 0 and 1 to 16 bits each, and 0x4342 bytes 2 and 3.
  __device__ void add(uint4 bytes, int sign) {
    const unsigned words[] = {bytes.x, bytes.y, bytes.z, bytes.w};
    for (int i = 0; i < 4; ++i) {
      pairs[2 * i] += sign * __byte_perm(words[i], 0, 0x4140);
      pairs[2 * i + 1] += sign * __byte_perm(words[i], 0, 0x4342);
    }
  }
};

// In shared memory the threads' sums lie in a line. Padding after each thread's sums spreads the lanes over
// all the banks (day 10). The padding is two black pixels, so a loop that adds pixels need not skip it.
constexpr int slots = run + 6;

// Returns a byte's slot in shared memory, with both counted from the thread's own first. The shift, which
// rounds down, counts the paddings in between: -1 for a byte of the previous thread, and 1 for the next.
__device__ inline int slot(int byte) { return byte + (slots - run) * (byte >> 4); }

// Returns how many threads at each end of a block only supply their neighbours with sums.
__host__ __device__ constexpr int halo_threads(int radius) { return (3 * radius + run - 1) / run; }

// Computes the sums of 16 windows: the first pixel's in full, and each later one from the pixel before it.
__device__ inline void slide_along_row(const uint16_t* own, int radius, unsigned (&sums)[run]) {
  const int reach = 3 * radius;
  for (int i = 0; i < 3; ++i) sums[i] = 0;
  for (int pixel = slot(-reach); pixel < slot(reach + 2); pixel += 3) {
    for (int i = 0; i < 3; ++i) sums[i] += own[pixel + i];
  }
  for (int i = 3; i < run; ++i) sums[i] = sums[i - 3] + own[slot(i + reach)] - own[slot(i - 3 - reach)];
}

// A division takes some twenty instructions, so this multiplies by reciprocals.
class Divider {
 public:
  // `first` is the thread's first byte in a row. Only near an edge do its boxes differ in width.
  __device__ Divider(int first, int radius, int width) {
    const bool is_near_edge = first < 3 * radius || first + run > 3 * (width - radius);
    for (float& reciprocal : per_column_) reciprocal = 1.0f / (2 * radius + 1);
    if (!is_near_edge) return;
    for (int i = 0; i < run; ++i)  // A column far outside the image has no pixels in its span.
      per_column_[i] = 1.0f / max(Span((first + i) / 3, radius, width).count(), 1);
  }

  // Adding 0.25 to each sum moves its mean away from a rounding tie, by more than the floats' errors up to
  // the largest radius. Floats from 2^23 on are whole numbers, so adding 2^23 rounds the mean, and leaves
  // it in the lowest byte.
  __device__ uint4 means_of(const unsigned (&sums)[run], int rows) const {
    const float per_row = 1.0f / rows;
    const auto mean = [&](int i) {
      return __float_as_uint(fmaf(fmaf(sums[i], per_row, 0.25f * per_row), per_column_[i], 0x1p23f));
    };
    const auto two = [&](int i) { return __byte_perm(mean(i), mean(i + 1), 0x40); };
    const auto four = [&](int i) { return __byte_perm(two(i), two(i + 2), 0x5410); };
    return make_uint4(four(0), four(4), four(8), four(12));
  }

 private:
  float per_column_[run];
};

__global__ void blur_fused(Pictures p, Tiles tiles) {
  // Two lines of sums are used in turn, so one barrier for each row is enough.
  extern __shared__ unsigned lines[];
  const int thread = threadIdx.x, halo = halo_threads(p.radius);
  const int first = static_cast<int>(tiles.left()) + run * (thread - halo);
  const int top = tiles.top(), bottom = min(top + band_height, p.height);
  const bool is_in_row = first >= 0 && first < 3 * p.width;
  const bool writes = is_in_row && thread >= halo && thread + halo < static_cast<int>(blockDim.x);
  const auto own_sums = [&](int y) { return lines + (y % 2 * blockDim.x + thread) * (slots / 2); };
  const auto read = [&](int y) {
    const bool is_inside = is_in_row && y >= 0 && y < p.height;
    return is_inside ? *reinterpret_cast<const uint4*>(p.in + y * p.pitch + first) : uint4{};
  };

  const Divider divider(first, p.radius, p.width);
  for (int i = run / 2; i < slots / 2; ++i) own_sums(0)[i] = own_sums(1)[i] = 0;  // Zero the padding.

  ColumnSums columns{};
  for (int y = top - p.radius; y < top + p.radius; ++y) columns.add(read(y), +1);
  uint4 entering = read(top + p.radius);

  for (int y = top; y < bottom; ++y) {
    columns.add(entering, +1);
    // These two loads are issued early, so that they arrive while this row is worked on.
    if (y + 1 < bottom) entering = read(y + p.radius + 1);
    const uint4 leaving = read(y - p.radius);

    for (int i = 0; i < run / 2; ++i) own_sums(y)[i] = columns.pairs[i];
    __syncthreads();

    if (writes) {
      unsigned sums[run];
      slide_along_row(reinterpret_cast<const uint16_t*>(own_sums(y)), p.radius, sums);
      *reinterpret_cast<uint4*>(p.out + y * p.pitch + first) =
          divider.means_of(sums, Span(y, p.radius, p.height).count());
    }
    columns.add(leaving, -1);
  }
}

inline void launch_fused(const Pictures& p, unsigned block) {
  if (p.radius > largest_fused_radius)
    throw ladder::Skip("its radius is at most " + std::to_string(largest_fused_radius));
  const Tiles tiles(p.height, 3 * p.width, band_height, run * (block - 2 * halo_threads(p.radius)));
  blur_fused<<<tiles.count, block, 2 * block * slots * sizeof(uint16_t)>>>(p, tiles);
}
