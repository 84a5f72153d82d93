#include "problem.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <ladder/baselines/npp_filters.hpp>
#include <ladder/film.hpp>
#include <numbers>

using namespace ladder;

namespace {

constexpr int usual_frames = 40;

size_t stride_for(size_t width) { return (width + 15) / 16 * 16; }

Footprint footprint_of(const Case& c) {
  const Size padded{c.size.rows(), stride_for(c.size.columns())};
  return Footprint{3 * (2 + sizeof(float)), 3 * (3 + 2 * sizeof(float))}.times(padded.count());
}

// Refuses an option that would change nothing, since it is probably a mistake.
const Case& consistent(const Case& chosen) {
  const std::string& filter = chosen.text("--filter");
  const bool moves = is_named_gif(chosen.output_file);
  if (moves && filter != "crossfade")
    throw UsageError(chosen.output_file + ": a GIF is for --filter crossfade");
  if (moves && chosen.has("--mix"))
    throw UsageError("--mix is for a still image; a GIF fades to the second image and back");
  if (filter == "crossfade" && chosen.is_generated() == chosen.has("--second"))
    throw UsageError("a crossfade takes both --input and --second, or neither");
  if (chosen.is_generated() && std::max(chosen.size.rows(), chosen.size.columns()) > two_to_the(28))
    throw UsageError("--size " + chosen.size.text() + ": a side is at most 2^28");
  return chosen;
}

// With no file, the second image is the first one's bytes reversed, which turns it over and swaps red with
// blue.
Image second_picture(const Case& chosen, const Image& first) {
  if (chosen.is_generated())
    return {first.width, first.height, 3, {first.color.rbegin(), first.color.rend()}};
  Image second = load_image(chosen.text("--second"));
  if (second.width == first.width && second.height == first.height) return second;
  throw UsageError(chosen.text("--second") + " is " + Size{second.width, second.height}.text() +
                   " pixels, but " + chosen.input_file + " is " + Size{first.width, first.height}.text());
}

std::vector<Case> awkward_cases() {
  std::vector<Case> cases{{{18, 21}, {{"--sigma", "9"}}}, {{2, 310}, {{"--sigma", "9"}}}};
  for (const char* filter : {"gauss", "sobel", "sharpen", "crossfade"}) {
    for (const Size& size : {Size{1, 1}, {1, 33}, {33, 1}, {9, 32}, {17, 6}, {3, 155}, {2, 1031}})
      cases.push_back({size, {{"--filter", filter}}});
  }
  return cases;
}

}  // namespace

Description Filter::describe() {
  const auto large = [](const char* filter) { return Case{{8192, 8192}, {{"--filter", filter}}}; };
  const auto name_of = [](const Case& c) {
    return c.size.text() + "-" + c.text("--filter") +
           (c.text("--filter") == "gauss" ? std::to_string(taps) : "");
  };
  return {.name = "filters",
          .title = "Filters on RGB",
          .standard = {large("gauss"), large("sobel"), large("sharpen"), large("crossfade")},
          .most_on_cpu = two_to_the(20),
          .awkward = awkward_cases(),
          .options = {Option::choice("--filter", "The filter to apply",
                                     {"gauss", "sobel", "sharpen", "crossfade"}),
                      Option::text("--sigma", "The Gaussian's standard deviation in pixels (default 2.5)")
                          .only_with("--filter", "gauss"),
                      Option::file("--second", "The image to fade to, of the same size as --input")
                          .only_with("--filter", "crossfade"),
                      Option::text("--mix", "The second image's weight, from 0 to 1 (default 0.4)")
                          .only_with("--filter", "crossfade"),
                      Option::integer("--frames", "The number of frames in a crossfade's GIF", usual_frames,
                                      2, 500)},
          .input_help = picture_help,
          .output_help =
              "Where to write the result. The file's ending chooses PNG, JPEG, BMP or PNM. A .gif holds a "
              "whole crossfade.",
          .naming = {name_of, {"--filter", "--frames"}},
          .footprint_of = footprint_of,
          .forecasts = false,  // the trial would be a blur, whatever the filter
          .explained = {32, 144},
          .case_for_output = [](const std::string&) {
            return Case{{360, 640}};
          }};
}

Filter::Filter(const Case& chosen)
    : sigma(chosen.has("--sigma") ? chosen.real("--sigma", 0.1, 100) : usual_sigma),
      weights(gaussian_weights(sigma)),
      mix(std::lround(255 * (chosen.has("--mix") ? chosen.real("--mix", 0, 1) : 0.4))),
      name_(chosen.text("--filter")),
      frames_(gif_frames(chosen, usual_frames)),
      picture_(picture_of(consistent(chosen))),
      is_gray_(picture_.channels == 1) {
  pictures = {.width = static_cast<int>(picture_.width),
              .height = static_cast<int>(picture_.height),
              .stride = static_cast<int>(stride_for(picture_.width))};
  pictures.in = upload("in", picture_);
  pictures.out = buffers.output<uint8_t>("out", pictures.bytes() / 3 * channels_out());
  if (name_ == "gauss") {
    device_weights = buffers.input("weights", std::vector(weights.of, weights.of + taps));
    between_passes = buffers.output<float>("between_passes", pictures.bytes());
    expected_ = blurred(picture_, weights);
  } else if (name_ == "crossfade") {
    const Image other = second_picture(chosen, picture_);
    second = upload("second", other);
    expected_ = mixed(picture_, other, mix);
    is_gray_ &= other.channels == 1;
  } else {
    expected_ = name_ == "sobel" ? edges_of(picture_) : sharpened(picture_);
  }
}

// The padding is rubbish, so that a kernel which takes it for pixels is wrong.
const uint8_t* Filter::upload(const char* name, const Image& picture) {
  return buffers.input<uint8_t>(name, pictures.bytes(), [&, stride = pictures.stride](size_t i) -> uint8_t {
    const size_t y = i / 3 / stride, x = i / 3 % stride;
    return x < picture.width ? picture.sample(y * picture.width + x, i % 3) : 101 * i;
  });
}

Image Filter::result() const {
  const size_t channels = channels_out(), row_bytes = channels * picture_.width;
  Image image{picture_.width, picture_.height, channels,
              download(pictures.out, pictures.bytes() / 3 * channels)};
  for (int y = 0; y < pictures.height; ++y)
    std::memmove(&image.color[y * row_bytes], &image.color[channels * pictures.pixel_at(0, y)], row_bytes);
  image.color.resize(row_bytes * image.height);
  return image;
}

Work Filter::work() const {
  return {.bytes = (3 + (second ? 3 : 0) + channels_out()) * picture_.pixels(), .items = picture_.pixels()};
}

Facts Filter::input() const { return facts_of(picture_); }

Facts Filter::answer() const { return mean_color(result()); }

// NPP documents no rounding. Each of its roundings may be a level off, and Sobel's masks add up six such.
Mistake Filter::find_mistake(Kind kind) const {
  const double rounding = name_ == "gauss" ? 0.5 + 0x1p-10 : 0, npp = name_ == "sobel" ? 6 : 2;
  const std::vector<uint8_t> got = result().color;
  const size_t wrong = first_in_parallel(got.size(), [&](size_t i, size_t end) {
    const Tolerance tolerance{kind == Kind::library ? npp : rounding};
    while (i < end && tolerance.allows(expected_[i], got[i])) ++i;
    return i;
  });
  if (wrong == got.size()) return std::nullopt;
  return describe_difference("out", wrong, expected_[wrong], static_cast<double>(got[wrong]));
}

std::vector<Baseline> Filter::baselines() {
  const auto [in, out, width, height, stride] = pictures;
  const Rows rows{width, height, stride};
  if (name_ == "gauss")
    return {npp_gauss(in, out, rows, device_weights, taps),
            npp_two_passes(in, out, rows, device_weights, taps)};
  if (name_ == "sharpen") return {npp_sharpen(in, out, rows)};
  if (name_ == "crossfade") return {npp_crossfade(in, second, out, rows, static_cast<int>(mix))};
  return {
      npp_sobel(in, out, rows, std::array{red_share / 256.0f, green_share / 256.0f, blue_share / 256.0f})};
}

// The crossfade goes to the second image and back, so that the GIF loops.
bool Filter::play(const RunRung& run_rung) {
  const unsigned checked_mix = mix;
  for (int frame = 0; frame < frames_; ++frame) {
    mix = std::lround(127.5 * (1 - std::cos(2 * std::numbers::pi * frame / frames_)));
    run_rung();
    reel_.add(result());
  }
  mix = checked_mix;
  return frames_ > 0;
}

void Filter::write_output(const std::string& path) const {
  if (frames_ > 0) return reel_.save(path);
  Image image = result();
  image.alpha = picture_.alpha;
  if (is_gray_) image = first_channel_of(std::move(image));
  save_image(path, image);
}
