#include "problem.hpp"

#include <algorithm>
#include <ladder/film.hpp>
#include <ladder/problems/picture.hpp>

using namespace ladder;

namespace {

constexpr int usual_frames = 80, frames_each_second = 20;
const std::vector<std::string> shader_names{"scene", "ripples", "mine"};

// With an input and no size, the frame has the photo's size. For a GIF, it is reduced to the size that the
// GIF would keep.
std::pair<int, int> size_of(const Case& chosen, const Image& photo) {
  size_t width = chosen.size.extents[0], height = chosen.size.extents[1];
  if (width == 0) {
    const size_t factor = is_named_gif(chosen.output_file) ? Reel::shrinkage(photo) : 1;
    width = (photo.width - 1) / factor + 1;
    height = (photo.height - 1) / factor + 1;
  }
  if (std::max(width, height) <= two_to_the(14)) return {width, height};
  throw UsageError("size " + Size{width, height}.text() + ": the limit is 2^14 pixels each way");
}

int greatest_difference(unsigned a, unsigned b) {
  int greatest = 0;
  for (int shift = 0; shift < 24; shift += 8)
    greatest =
        std::max(greatest, std::abs(static_cast<int>(a >> shift & 255) - static_cast<int>(b >> shift & 255)));
  return greatest;
}

}  // namespace

Description Shading::describe() {
  const Settings ripples{{"--shader", "ripples"}}, mine{{"--shader", "mine"}};
  return {
      .name = "shader",
      .title = "A shader",
      .standard = {{{3840, 2160}}, {{3840, 2160}, ripples}},
      .most_on_cpu = two_to_the(20),
      .awkward = {{{1, 1}}, {{1, 33}}, {{33, 1}}, {{41, 23}}, {{67, 9}, ripples}, {{9, 5}, mine}},
      .footprint = {sizeof(unsigned), 4 * sizeof(unsigned)},
      .options = {Option::choice("--shader", "The name of the .cuh file that holds the shader", shader_names),
                  Option::text("--time", "The time of the frame, or of a GIF's first frame, in seconds", "1"),
                  Option::integer("--frames", "The number of frames in a GIF, at 20 a second", usual_frames,
                                  1, 500)},
      .input_help = "An image for the shader to read: PNG, JPEG, BMP or PNM",
      .output_help =
          "Where to write the frame. The file's ending chooses PNG, JPEG, BMP or PNM. A .gif holds an "
          "animation.",
      .score = Score::items("pixels"),
      .naming = {[](const Case& c) { return c.text("--shader") + "-" + c.size.text(); },
                 {"--shader", "--frames"}},
      .forecasts = false,
      .explained = {128, 72},
      .steps = {.size_form = "WIDTHxHEIGHT"},
      .case_for_output =
          [](const std::string& path) {
            return Case{is_named_gif(path) ? Size{400, 224} : Size{1280, 720}};
          },
      .input_takes_size = true,
      .has_ceiling = false};
}

Shading::Shading(const Case& chosen)
    : shader(static_cast<Shader>(std::ranges::find(shader_names, chosen.text("--shader")) -
                                 shader_names.begin())),
      frames_(gif_frames(chosen, usual_frames)) {
  const Image photo =
      chosen.is_generated() ? generate_picture(640, 360, chosen.seed) : load_image(chosen.input_file);
  const auto [width, height] = size_of(chosen, photo);
  frame = {.width = width,
           .height = height,
           .corner = {-1.0f * width / height, 1},
           .pixel_size = 2.0f / height,
           .time = static_cast<float>(chosen.real("--time", -1e6, 1e6))};
  frame.photo = {buffers.input<uint8_t>("photo", 3 * photo.pixels(),
                                        [&](size_t i) { return photo.sample(i / 3, i % 3); }),
                 static_cast<int>(photo.width), static_cast<int>(photo.height)};
  frame.pixels = buffers.output<unsigned>("pixels", pixel_count());
  draw_plainly(shader, frame);
  expected_ = download(frame.pixels, pixel_count());
}

Image Shading::result() const { return image_of_words(download(frame.pixels, pixel_count()), frame.width); }

Work Shading::work() const { return {.bytes = pixel_count() * sizeof(unsigned), .items = pixel_count()}; }

Facts Shading::input() const {
  return {{"width", frame.width}, {"height", frame.height}, {"time", double{frame.time}}};
}

Facts Shading::answer() const { return mean_color(result()); }

// The compiler may round the same shader differently in two kernels, and at an outline that can change a
// pixel altogether. So one in a thousand may be off, as long as it has been written.
Mistake Shading::find_mistake(Kind) const {
  const std::vector<unsigned> got = download(frame.pixels, pixel_count());
  size_t excuses = got.size() / 1000;
  for (size_t pixel = 0; pixel < got.size(); ++pixel) {
    const bool is_written = got[pixel] >> 24 == 0;
    if (is_written && (greatest_difference(got[pixel], expected_[pixel]) <= 1 || excuses-- > 0)) continue;
    return describe_difference("pixels", pixel, 0LL + expected_[pixel], 0LL + got[pixel]) +
           (is_written ? "" : " (never written?)");
  }
  return std::nullopt;
}

bool Shading::play(const RunRung& run_rung) {
  const float start = frame.time;
  for (int i = 0; i < frames_; ++i) {
    frame.time = start + static_cast<float>(i) / frames_each_second;
    run_rung();
    reel_.add(result());
  }
  frame.time = start;
  return frames_ > 0;
}

void Shading::write_output(const std::string& path) const {
  if (frames_ > 0) return reel_.save(path);
  save_image(path, result());
}
