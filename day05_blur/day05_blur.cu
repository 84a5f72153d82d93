// Day 5: a box blur, in which each pixel becomes the mean of the square round it.
// The first two rungs are here, the next two in separable.cuh, and the last two in fused.cuh and
// unrolled.cuh.
#include <ladder/baselines/npp_filters.hpp>
#include <ladder/problems/picture.hpp>

#include "fused.cuh"
#include "pixels.cuh"
#include "reference.hpp"
#include "separable.cuh"
#include "unrolled.cuh"

// ---- The problem ----

struct Blur : ladder::Problem {
  // At this radius, the sum of one column of a window just fits in 16 bits.
  static constexpr int largest_radius = 128;

  Pictures pictures;
  ushort4* column_sums;  // Scratch memory, with one column sum for each pixel.

  static ladder::Description describe() {
    using ladder::Case;
    const auto with_radius = [](const ladder::Size& size, int radius) {
      return Case{size, {{"--radius", std::to_string(radius)}}};
    };
    const auto name_of = [](const Case& c) {
      return c.size.text() + "-r" + std::to_string(c.integer("--radius"));
    };
    const auto footprint_of = [](const Case& c) {
      const double pixels = c.size.count(), rows = c.size.rows(), padded = rows * pitch_for(c.size.columns());
      const double table_bytes = 12 * (pixels + rows + c.size.columns());  // of the reference
      return ladder::Footprint{2 * padded + sizeof(ushort4) * pixels, 9 * pixels + table_bytes + padded};
    };
    return {.name = "blur",
            .title = "Box blur of RGB",
            .standard = {with_radius({8192, 8192}, 7), with_radius({8192, 8192}, 1)},
            .awkward = {with_radius({1, 1}, 7), with_radius({1, 33}, 7), with_radius({33, 1}, 7),
                        with_radius({9, 32}, 7), with_radius({31, 67}, 7), with_radius({31, 67}, 0),
                        with_radius({2, 2}, 1), with_radius({131, 35}, 1), with_radius({3, 2731}, 2),
                        with_radius({1031, 2}, 2), with_radius({5, 200}, 31), with_radius({3, 300}, 128),
                        with_radius({300, 3}, 128)},
            .options = {ladder::Option::integer("--radius", "Average a square of 2N + 1 by 2N + 1 pixels", 7,
                                                0, largest_radius)},
            .input_help = ladder::picture_help,
            .output_help = "Where to write the result. The file's ending chooses PNG, JPEG, BMP or PNM.",
            .naming = {name_of, {"--radius"}},
            .footprint_of = footprint_of,
            .forecasts = false};  // At a large radius the trial itself would take minutes.
  }

  explicit Blur(const ladder::Case& chosen) : picture_(ladder::picture_of(within_limits(chosen))) {
    const size_t pitch = pitch_for(picture_.width);
    pictures = {.in = buffers.input("in", ladder::rgb_rows_of(picture_, pitch)),
                .out = output<uint8_t>("out", pitch * picture_.height),
                .width = static_cast<int>(picture_.width),
                .height = static_cast<int>(picture_.height),
                .radius = static_cast<int>(chosen.integer("--radius")),
                .pitch = pitch};
    column_sums = workspace<ushort4>("column_sums", picture_.pixels());
  }

  // The reference is in reference.cpp. NPP has its own borders, and documents no rounding.
  ladder::Mistake find_mistake(ladder::Kind kind) const override {
    const bool is_npp = kind == ladder::Kind::library;
    std::vector<uint8_t>& want = expected_[is_npp];
    if (want.empty())
      want = BoxSums(picture_).blurred(pictures.radius,
                                       is_npp ? BoxSums::Border::repeated : BoxSums::Border::cut);
    const auto want_at = [&](size_t i) { return want[i]; };
    return ladder::compare("out", result().color.data(), want.size(), want_at,
                           {.absolute = is_npp ? 1.0 : 0.0});
  }

  // The rungs that add up every box in full call this.
  void skip_if_boxes_take_minutes() const {
    constexpr double most_additions =
        ladder::on_gpu ? 1e13 : 2e10;  // The limit is about a minute on a small GPU, or on two CPU cores.
    const int side = 2 * pictures.radius + 1;
    const double box = std::min(side, pictures.width) * std::min(side, pictures.height);
    if (box * picture_.pixels() > most_additions) throw ladder::Skip("would take too long at this radius");
  }

  ladder::Work work() const override { return {.bytes = 6 * picture_.pixels(), .items = picture_.pixels()}; }
  ladder::Facts input() const override {
    ladder::Facts facts = ladder::facts_of(picture_);
    facts.emplace_back("radius", pictures.radius);
    return facts;
  }
  ladder::Facts answer() const override { return ladder::mean_color(result()); }
  std::vector<ladder::Baseline> baselines() override {
    const auto [in, out, width, height, radius, pitch] = pictures;
    return {ladder::npp_blur(in, out, width, height, pitch, radius),
            ladder::npp_blur_advanced(in, out, width, height, pitch, radius)};
  }
  void write_output(const std::string& path) const override {
    ladder::Image image = picture_.channels == 1 ? ladder::first_channel_of(result()) : result();
    image.alpha = picture_.alpha;
    ladder::save_image(path, image);
  }

 private:
  static size_t pitch_for(size_t width) { return (3 * width + 15) / 16 * 16; }

  // An int must be able to count a row's bytes.
  static const ladder::Case& within_limits(const ladder::Case& c) {
    if (!c.is_generated() || std::max(c.size.rows(), c.size.columns()) <= 1 << 29) return c;
    throw ladder::UsageError("--size " + c.size.text() + ": a side is at most 2^29");
  }

  ladder::Image result() const {
    return ladder::from_rgb_rows(ladder::download(pictures.out, pictures.pitch * pictures.height),
                                 pictures.width, pictures.pitch);
  }

  ladder::Image picture_;
  // The expected images for our kernels and for NPP, made on first use.
  mutable std::vector<uint8_t> expected_[2];
};

// ---- The solutions ----

__global__ void blur_direct(Pictures p, Tiles tiles) {
  // practice: Blur one pixel. The block is a two-dimensional tile whose corner is tiles.left(), tiles.top(),
  //   and it may overhang p.width and p.height. The box reaches p.radius pixels each way. pixels.cuh has Span
  //   to cut it at the edges, read_pixel, Sum to add with, and write_mean, which divides.
  // budget direct: requests 680
  const int x = tiles.left() + threadIdx.x, y = tiles.top() + threadIdx.y;
  if (x >= p.width || y >= p.height) return;
  const Span columns(x, p.radius, p.width), rows(y, p.radius, p.height);
  Sum sum{};
  for (int row = rows.first; row <= rows.last; ++row) {
    for (int column = columns.first; column <= columns.last; ++column) sum = sum + read_pixel(p, column, row);
  }
  write_mean(p, x, y, sum);
  // end practice
}

// The block first copies every pixel that it needs, its tile and a halo round that, into shared memory.
// There a pixel is padded to four bytes, so it is one load instead of three.
__global__ void blur_shared_tile(Pictures p, Tiles tiles) {
  // practice: The same blur, adding up from shared memory. The launch provides a uchar4 there (x, y, z and w)
  //   for each pixel of the block's tile and of a halo p.radius wide on every side, which is more pixels than
  //   the block has threads.
  // budget shared_tile: requests 24
  extern __shared__ uchar4 pixels[];  // the launch says how many
  const int width = blockDim.x + 2 * p.radius, height = blockDim.y + 2 * p.radius;
  const int left = tiles.left(), top = tiles.top();
  for (int row = threadIdx.y; row < height; row += blockDim.y) {
    for (int column = threadIdx.x; column < width; column += blockDim.x) {
      const int x = left + column - p.radius, y = top + row - p.radius;
      const Sum pixel = x >= 0 && x < p.width && y >= 0 && y < p.height ? read_pixel(p, x, y) : Sum{};
      pixels[row * width + column] = make_uchar4(pixel.red, pixel.green, pixel.blue, 0);
    }
  }
  __syncthreads();  // wait until the whole block has done its copying

  const int x = left + threadIdx.x, y = top + threadIdx.y;
  if (x >= p.width || y >= p.height) return;
  Sum sum{};
  for (int row = 0; row <= 2 * p.radius; ++row) {
    const uchar4* line = pixels + (threadIdx.y + row) * width + threadIdx.x;
    for (int column = 0; column <= 2 * p.radius; ++column) {
      const uchar4 pixel = line[column];
      sum = sum + Sum{pixel.x, pixel.y, pixel.z};
    }
  }
  write_mean(p, x, y, sum);
  // end practice
}

int main(int argc, char** argv) {
  ladder::Exercise<Blur> exercise(argc, argv);
  exercise.rung("direct", ladder::whole_warp_blocks, [](Blur& blur, unsigned threads) {
    blur.skip_if_boxes_take_minutes();
    const dim3 block(32, threads / 32);
    const Tiles tiles(blur.pictures.height, blur.pictures.width, block.y, block.x);
    blur_direct<<<tiles.count, block>>>(blur.pictures, tiles);
  });
  exercise.rung("shared_tile", ladder::whole_warp_blocks, [](Blur& blur, unsigned threads) {
    blur.skip_if_boxes_take_minutes();
    const dim3 block(32, threads / 32);
    const Tiles tiles(blur.pictures.height, blur.pictures.width, block.y, block.x);
    const int halo = 2 * blur.pictures.radius;
    const size_t bytes = sizeof(uchar4) * (block.x + halo) * (block.y + halo);
    if (bytes > 48 << 10) throw ladder::Skip("at this radius its halo does not fit in shared memory");
    blur_shared_tile<<<tiles.count, block, bytes>>>(blur.pictures, tiles);
  });
  constexpr ladder::Blocks pass_blocks = ladder::power_of_two_blocks.from(32).preferring(128);
  exercise.rung("separable", pass_blocks, [](Blur& blur, unsigned threads) {
    launch_two_passes<false>(blur.pictures, blur.column_sums, threads);
  });
  exercise.rung("running_sums", pass_blocks, [](Blur& blur, unsigned threads) {
    launch_two_passes<true>(blur.pictures, blur.column_sums, threads);
  });
  exercise.rung("fused", ladder::whole_warp_blocks.up_to(512).preferring(64),
                [](Blur& blur, unsigned threads) { launch_fused(blur.pictures, threads); });
  exercise.rung("unrolled", ladder::blocks_of(32),
                [](Blur& blur, unsigned) { launch_unrolled(blur.pictures); });
  return exercise.run();
}
