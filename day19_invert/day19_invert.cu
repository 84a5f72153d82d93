// Day 19: an image's negative, with its transparency kept. First pixel by pixel, then as plain words.
#include <ladder/baselines/npp_filters.hpp>
#include <ladder/problems/picture.hpp>

// ---- The problem ----

struct Invert : ladder::Problem {
  ladder::Image picture;  // This copy of the image is on the host.
  size_t pixels = picture.pixels();
  unsigned channels;  // Gray, gray and alpha, RGB or RGBA have 1 to 4 bytes a pixel, with alpha last.
  const uint8_t* in;
  uint8_t* out;

  static ladder::Description describe() {
    std::vector<ladder::Case> awkward = ladder::awkward_shapes();
    for (const char* channels : {"1", "2", "4"}) awkward.push_back({{31, 67}, {{"--channels", channels}}});
    return {.name = "invert",
            .title = "Negative of an image",
            .standard = {{{16384, 16384}}},
            .most_on_cpu = 1 << 22,
            .awkward = awkward,
            .footprint = {.device_bytes = 8, .host_bytes = 12},
            .options = {ladder::Option::integer("--channels",
                                                "A generated image's channels; 2 and 4 have alpha", 3, 1, 4)},
            .input_help = ladder::picture_help,
            .output_help = "Where to write the result. The file's ending chooses PNG, JPEG, BMP or PNM."};
  }

  explicit Invert(const ladder::Case& chosen) : picture(ladder::picture_of(chosen)) {
    const long long wanted = chosen.integer("--channels");
    if (chosen.is_generated()) {
      if (wanted % 2 == 0) picture.alpha.assign(picture.color.rbegin(), picture.color.rbegin() + pixels);
      picture.channels = wanted < 3 ? 1 : 3;
      picture.color.resize(picture.channels * pixels);
    } else if (wanted != 3) {
      throw ladder::UsageError("--channels excludes --input, because the file sets the channels");
    }
    channels = picture.channels + !picture.alpha.empty();
    in = buffers.input("in", ladder::interleaved(picture));
    out = output<uint8_t>("out", channels * pixels);
  }

  ladder::Mistake find_mistake(ladder::Kind) const override {
    return ladder::compare("out", out, channels * pixels, [this](size_t i) {
      const size_t pixel = i / channels, channel = i % channels;
      return channel == picture.channels ? picture.alpha[pixel] : 255 - picture.sample(pixel, channel);
    });
  }

  ladder::Work work() const override { return {.bytes = 2 * pixels * channels, .items = pixels}; }
  ladder::Facts input() const override { return ladder::facts_of(picture); }
  ladder::Facts answer() const override { return ladder::mean_color(result()); }
  std::vector<ladder::Baseline> baselines() override {
    if (picture.alpha.empty()) return {ladder::npp_invert(in, out, channels * picture.width, picture.height)};
    return {ladder::Baseline::missing("npp", ladder::Kind::library,
                                      "NPP cannot invert colour and copy alpha in one call")};
  }
  void write_output(const std::string& path) const override { ladder::save_image(path, result()); }

 private:
  ladder::Image result() const {
    const std::vector<uint8_t> bytes = ladder::download(out, channels * pixels);
    return ladder::from_interleaved(picture.width, picture.height, channels, bytes.data());
  }
};

// ---- The solutions ----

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

// 255 - v flips v's eight bits, so one XOR inverts whichever bytes of a word the mask selects. Pixels with
// alpha are 2 or 4 bytes, so alpha is in the same places in every word. A word's first byte is its lowest.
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
  // practice: There is a thread for every Piece<words> of the image. Move it whole, and invert the bytes of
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
