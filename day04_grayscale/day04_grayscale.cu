// Day 4: converts a colour image to gray, with a two-dimensional grid and then without one.
#include <algorithm>
#include <cmath>
#include <ladder/baselines/npp_gray.hpp>
#include <ladder/problems/picture.hpp>

// ---- The problem ----

struct Grayscale : ladder::Problem {
  static constexpr double red_weight = 0.2126, green_weight = 0.7152, blue_weight = 0.0722;

  ladder::Image picture;  // This copy of the image is on the host.
  size_t width = picture.width, height = picture.height;
  const uint8_t* rgb;  // The input has three bytes a pixel, row after row, whatever the file held.
  uint8_t* gray;

  static ladder::Description describe() {
    return {.name = "grayscale",
            .title = "RGB to gray",
            .standard = {{{16384, 16384}}},
            .most_on_cpu = 1 << 24,
            .awkward = ladder::awkward_shapes(),
            .footprint = {.device_bytes = 4, .host_bytes = 6},
            .input_help = ladder::picture_help,
            .output_help = "Where to write the gray image. The file's ending chooses PNG, JPEG, BMP or PGM."};
  }

  explicit Grayscale(const ladder::Case& chosen) : picture(ladder::picture_of(chosen)) {
    rgb = buffers.input("rgb", ladder::rgb_rows_of(picture, 3 * width));
    gray = output<uint8_t>("gray", width * height);
  }

  ladder::Mistake find_mistake(ladder::Kind kind) const override {
    const auto reference = [this](size_t pixel) {
      const double exact = red_weight * picture.sample(pixel, 0) + green_weight * picture.sample(pixel, 1) +
                           blue_weight * picture.sample(pixel, 2);
      return std::lround(exact + 1e-9);  // A half rounds up, even if the double fell just short of it.
    };
    // NPP works in floats and documents no rounding. Our kernels are exact.
    const ladder::Tolerance tolerance{.absolute = kind == ladder::Kind::library ? 1.0 : 0.0};
    return ladder::compare("gray", gray, width * height, reference, tolerance);
  }

  ladder::Work work() const override { return {.bytes = 4 * width * height, .items = width * height}; }
  ladder::Facts input() const override { return ladder::facts_of(picture); }
  ladder::Facts answer() const override {
    return {
        {"mean_gray", ladder::sum_of<double>(gray, width * height) / static_cast<double>(width * height)}};
  }
  std::vector<ladder::Baseline> baselines() override {
    return {ladder::npp_gray(rgb, gray, width, height, {red_weight, green_weight, blue_weight})};
  }
  void write_output(const std::string& path) const override {
    ladder::save_image(path, {width, height, 1, ladder::download(gray, width * height), picture.alpha});
  }
};

// ---- The solutions ----

// Returns the gray level by Rec. 709's weights, rounded to nearest. The weights are whole ten-thousandths
// that add up to one, so white stays 255 and every machine gives the same image.
__device__ uint8_t luma(const uint8_t* pixel) {
  return (2126u * pixel[0] + 7152u * pixel[1] + 722u * pixel[2] + 5000) / 10000;
}

// x runs along a row, so the 32 threads of a warp take 32 pixels that lie side by side in memory.
__global__ void gray_one_pixel(const uint8_t* rgb, uint8_t* gray, size_t width, size_t height) {
  // practice: Write each pixel's luma. Both images lie row after row, with three bytes a pixel in `rgb` and
  //   one in `gray`. Blocks and grid have two dimensions: the grid covers the width, but may fall short of
  //   the height.
  // budget one_pixel: requests 4, sectors 10
  const size_t column = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (column >= width) return;
  // This loops only if the image is taller than a grid can be.
  for (size_t row = blockIdx.y * blockDim.y + threadIdx.y; row < height; row += gridDim.y * blockDim.y) {
    const size_t pixel = row * width + column;
    gray[pixel] = luma(rgb + 3 * pixel);
  }
  // end practice
}

// No load is 3 bytes wide, but 8 pixels are exactly three 8-byte loads and one 8-byte store.
// alignas promises the alignment that lets the compiler copy these structs that way.
constexpr int group = 8;
struct alignas(group) RgbGroup {
  uint8_t bytes[3 * group];
};
struct alignas(group) GrayGroup {
  uint8_t bytes[group];
};

// No pixel needs its neighbours, so rows do not matter: the image is one long line.
__global__ void gray_eight_pixels(const uint8_t* rgb, uint8_t* gray, size_t pixels) {
  // practice: There is a thread for every `group` pixels. Load them as one RgbGroup and store one GrayGroup;
  //   take singly any at the end that do not fill a group.
  // budget eight_pixels: requests 0.5
  const size_t first = group * (size_t{blockIdx.x} * blockDim.x + threadIdx.x);
  if (first + group <= pixels) {
    const RgbGroup colors = *reinterpret_cast<const RgbGroup*>(rgb + 3 * first);
    GrayGroup levels;
    for (int i = 0; i < group; ++i) levels.bytes[i] = luma(colors.bytes + 3 * i);
    *reinterpret_cast<GrayGroup*>(gray + first) = levels;
  } else {
    for (size_t pixel = first; pixel < pixels; ++pixel) gray[pixel] = luma(rgb + 3 * pixel);
  }
  // end practice
}

int main(int argc, char** argv) {
  ladder::Exercise<Grayscale> exercise(argc, argv);
  exercise.rung("one_pixel", ladder::whole_warp_blocks, [](Grayscale& image, unsigned threads) {
    constexpr unsigned tallest_grid = 65535;  // CUDA's limit in y and z
    const dim3 block(32, threads / 32);
    const dim3 grid(ladder::blocks_for(image.width, block.x),
                    std::min(ladder::blocks_for(image.height, block.y), tallest_grid));
    gray_one_pixel<<<grid, block>>>(image.rgb, image.gray, image.width, image.height);
  });
  exercise.rung("eight_pixels", ladder::any_blocks, [](Grayscale& image, unsigned block) {
    const size_t pixels = image.width * image.height;
    gray_eight_pixels<<<ladder::blocks_for(pixels, group * block), block>>>(image.rgb, image.gray, pixels);
  });
  return exercise.run();
}
