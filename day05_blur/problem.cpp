#include "problem.hpp"

#include <cstring>
#include <ladder/baselines/npp_filters.hpp>

using namespace ladder;

namespace {

constexpr size_t longest_side = two_to_the(29);  // so that an int counts a row's bytes

size_t pitch_for(size_t width) { return (3 * width + 15) / 16 * 16; }

Footprint footprint_of(const Case& c) {
  const auto pixels = static_cast<double>(c.size.count());
  const double padded_bytes =
      static_cast<double>(pitch_for(c.size.columns())) * static_cast<double>(c.size.rows());
  const double table_bytes = 12 * (pixels + static_cast<double>(c.size.rows() + c.size.columns()));
  return {2 * padded_bytes + sizeof(ushort4) * pixels, 9 * pixels + table_bytes + padded_bytes};
}

const Case& within_limits(const Case& c) {
  if (!c.is_generated() || std::max(c.size.rows(), c.size.columns()) <= longest_side) return c;
  throw UsageError("--size " + c.size.text() + ": a side is at most 2^29");
}

}  // namespace

Description Blur::describe() {
  const auto with_radius = [](const Size& size, int radius) {
    return Case{size, {{"--radius", std::to_string(radius)}}};
  };
  return {
      .name = "blur",
      .title = "Box blur of RGB",
      .standard = {with_radius({8192, 8192}, 7), with_radius({8192, 8192}, 1)},
      .most_on_cpu = two_to_the(20),
      .awkward = {{{1, 1}},
                  {{1, 33}},
                  {{33, 1}},
                  {{9, 32}},
                  {{31, 67}},
                  with_radius({31, 67}, 0),
                  with_radius({2, 2}, 1),
                  with_radius({131, 35}, 1),
                  with_radius({3, 2731}, 2),
                  with_radius({1031, 2}, 2),
                  with_radius({5, 200}, 31),
                  with_radius({3, 300}, largest_radius),
                  with_radius({300, 3}, largest_radius)},
      .options = {Option::integer("--radius", "Pixels from the window's centre to its edge", 7, 0,
                                  largest_radius)},
      .input_help = picture_help,
      .output_help = "Where to write the blurred picture: PNG, or by its ending JPEG, BMP or PNM",
      .naming = {[](const Case& c) { return c.size.text() + "-r" + std::to_string(c.integer("--radius")); },
                 {"--radius"}},
      .footprint_of = footprint_of,
      .forecasts = false};  // at a large radius the trial itself would take minutes
}

Blur::Blur(const Case& chosen) : picture_(picture_of(within_limits(chosen))), box_sums_(picture_) {
  const size_t width = picture_.width, height = picture_.height, pitch = pitch_for(width);
  const auto padded_byte = [&](size_t i) {
    const size_t y = i / pitch, byte = i % pitch;
    return byte < 3 * width ? picture_.sample(y * width + byte / 3, byte % 3) : 0;
  };
  pictures = {.in = buffers.input<uint8_t>("in", pitch * height, padded_byte),
              .out = buffers.output<uint8_t>("out", pitch * height),
              .width = static_cast<int>(width),
              .height = static_cast<int>(height),
              .radius = static_cast<int>(chosen.integer("--radius")),
              .pitch = pitch};
  column_sums = buffers.output<ushort4>("column_sums", picture_.pixels());
  expected_ = box_sums_.blurred(pictures.radius, BoxSums::Border::cut);
}

void Blur::skip_if_boxes_take_minutes() const {
  constexpr double most_additions = on_gpu ? 1e13 : 2e10;  // under a minute on a small card, or on two cores
  const int side = 2 * pictures.radius + 1;
  const double box = std::min(side, pictures.width) * std::min(side, pictures.height);
  if (box * static_cast<double>(picture_.pixels()) > most_additions)
    throw Skip("would take too long at this radius");
}

Image Blur::result() const {
  Image image{picture_.width, picture_.height, 3, download(pictures.out, pictures.pitch * picture_.height),
              picture_.alpha};
  const size_t row_bytes = 3 * image.width;
  for (size_t y = 0; y < image.height; ++y) {
    std::memmove(&image.color[y * row_bytes], &image.color[y * pictures.pitch], row_bytes);
  }
  image.color.resize(row_bytes * image.height);
  return image;
}

Work Blur::work() const { return {.bytes = 6 * picture_.pixels(), .items = picture_.pixels()}; }

Facts Blur::input() const {
  Facts facts = facts_of(picture_);
  facts.emplace_back("radius", static_cast<long long>(pictures.radius));
  return facts;
}

Facts Blur::answer() const { return mean_color(result()); }

Mistake Blur::find_mistake(Kind kind) const {
  const auto compare_with = [&](const std::vector<uint8_t>& expected, Tolerance tolerance) {
    const auto expected_at = [&](size_t i) { return expected[i]; };
    return compare("out", result().color.data(), expected.size(), expected_at, tolerance);
  };
  if (kind != Kind::library) return compare_with(expected_, {});
  // NPP has its own borders, and documents no rounding.
  if (expected_of_npp_.empty())
    expected_of_npp_ = box_sums_.blurred(pictures.radius, BoxSums::Border::repeated);
  return compare_with(expected_of_npp_, {.absolute = 1});
}

std::vector<Baseline> Blur::baselines() {
  const auto [in, out, width, height, radius, pitch] = pictures;
  return {npp_blur(in, out, width, height, pitch, radius),
          npp_blur_advanced(in, out, width, height, pitch, radius)};
}

void Blur::write_output(const std::string& path) const {
  Image image = result();
  if (picture_.channels == 1) {  // gray stays gray
    for (size_t pixel = 0; pixel < image.pixels(); ++pixel) image.color[pixel] = image.color[3 * pixel];
    image.color.resize(image.pixels());
    image.channels = 1;
  }
  save_image(path, image);
}
