// Day 19: a picture's negative, with its transparency kept. First pixel by pixel, then with no pixels at all.
#include "problem.hpp"

__global__ void invert_one_pixel(const uint8_t* in, uint8_t* out, size_t pixels, unsigned channels) {
  // practice: There is a thread for each pixel, and perhaps a few more. A pixel is `channels` bytes. Take
  //   each from 255, but for alpha, which is copied: it is the last byte of a pixel of 2 or 4.
  // budget one_pixel: requests 6
  const size_t pixel = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (pixel >= pixels) return;
  for (unsigned channel = 0; channel < channels; ++channel) {
    const bool is_alpha = channels % 2 == 0 && channel == channels - 1;
    const uint8_t value = in[pixel * channels + channel];
    out[pixel * channels + channel] = is_alpha ? value : 255 - value;
  }
  // end practice
}

// 255 - v flips v's eight bits, so one exclusive or inverts whichever bytes of a word the mask names.
// Pixels with alpha are 2 or 4 bytes, so every word has it in the same places. The first byte is the lowest.
unsigned color_mask(unsigned channels) {
  if (channels == 2) return 0x00ff00ff;
  if (channels == 4) return 0x00ffffff;
  return 0xffffffff;
}

template <int words>
struct alignas(4 * words) Piece {
  unsigned word[words];
};

template <int words>
__global__ void invert_words(const uint8_t* in, uint8_t* out, size_t bytes, unsigned mask) {
  // practice: There is a thread for every Piece<words> of the picture. Move it whole, and invert the bytes of
  //   each word that `mask` names. Take singly any bytes at the end that do not fill a piece.
  // budget one_word: requests 1.5
  // budget four_words: requests 0.4
  const size_t first = 4 * words * (size_t{blockIdx.x} * blockDim.x + threadIdx.x);
  if (first + 4 * words <= bytes) {
    Piece<words> piece = *reinterpret_cast<const Piece<words>*>(in + first);
    for (unsigned& word : piece.word) word ^= mask;
    *reinterpret_cast<Piece<words>*>(out + first) = piece;
  } else {
    for (size_t index = first; index < bytes; ++index) out[index] = in[index] ^ (mask >> 8 * (index % 4));
  }
  // end practice
}

template <int words>
void launch_words(Invert& image, unsigned block) {
  const size_t bytes = image.pixels * image.channels;
  const unsigned grid = ladder::blocks_for(bytes, 4 * words * block);
  invert_words<words><<<grid, block>>>(image.in, image.out, bytes, color_mask(image.channels));
}

int main(int argc, char** argv) {
  ladder::Exercise<Invert> exercise(argc, argv);
  exercise.rung("one_pixel", ladder::any_blocks, [](Invert& image, unsigned block) {
    const unsigned grid = ladder::blocks_for(image.pixels, block);
    invert_one_pixel<<<grid, block>>>(image.in, image.out, image.pixels, image.channels);
  });
  exercise.rung("one_word", ladder::any_blocks, launch_words<1>);
  exercise.rung("four_words", ladder::any_blocks.preferring(1024), launch_words<4>);
  return exercise.run();
}
