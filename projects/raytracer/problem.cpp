#include "problem.hpp"

#include <algorithm>
#include <cmath>
#include <ladder/image.hpp>

#include "reference.hpp"
#include "tree.hpp"

using namespace ladder;

namespace {

constexpr size_t usual_samples = 64, most_checked_paths = two_to_the(17);

Lens lens_for(const Case& chosen) {
  const std::vector<size_t>& extents = chosen.size.extents;
  if (std::max(extents[0], extents[1]) > two_to_the(14) || extents[2] > two_to_the(14))
    throw UsageError("size " + chosen.size.text() + ": the limit is 2^14 pixels each way, and 2^14 samples");
  require_picture_name(chosen.output_file, false);
  return make_lens(static_cast<int>(extents[0]), static_cast<int>(extents[1]), static_cast<int>(extents[2]),
                   chosen.seed);
}

double channel_of(Vector3 color, size_t channel) { return std::array{color.x, color.y, color.z}[channel]; }

}  // namespace

Description Render::describe() {
  const Settings furnace{{"--scene", "furnace"}}, ground{{"--scene", "ground"}};
  return {
      .name = "raytracer",
      .title = "A path tracer",
      .standard = {{{1920, 1080, usual_samples}}},
      .most_on_cpu = two_to_the(20),
      .awkward =
          {{{1, 1, 1}}, {{1, 33, 2}}, {{33, 1, 3}}, {{31, 17, 5}}, {{9, 5, 4}, furnace}, {{7, 5, 3}, ground}},
      .options = {Option::choice("--scene",
                                 "The scene: small spheres around three large ones (weekend), the same in "
                                 "white (furnace), or only the ground",
                                 {"weekend", "furnace", "ground"})},
      .output_help = "Where to write the image. The file's ending chooses PNG, JPEG, BMP or PNM.",
      .score = Score::items("samples"),
      .naming = {[](const Case& c) { return c.text("--scene") + "-" + c.size.text(); }, {"--scene"}},
      .footprint_of =
          [](const Case& c) {
            return Footprint{sizeof(Vector3), 3 * sizeof(Vector3)}.times(c.size.extents[0] *
                                                                         c.size.extents[1]);
          },
      .forecasts = !on_gpu,  // a trial has too few pixels to fill a GPU
      .explained = {8, 8, 12},
      .sweep = {.sizes = {{{240, 135, usual_samples}},
                          {{480, 270, usual_samples}},
                          {{960, 540, usual_samples}},
                          {{1920, 1080, usual_samples}}},
                .at_each_block = {{960, 540, usual_samples}},
                .blocks = {32, 64, 128, 256, 512}},
      .steps = {usual_samples, "WIDTHxHEIGHT", "samples"},
      .case_for_output =
          [](const std::string&) {
            return Case{on_gpu ? Size{1920, 1080, 256} : Size{384, 216, 12}};
          },
      .has_ceiling = false};
}

Render::Render(const Case& chosen)
    : lens(lens_for(chosen)), scene_(make_scene(chosen.text("--scene"), chosen.seed)) {
  const Tree tree = make_tree(scene_.spheres);
  world = {buffers.input("spheres", scene_.spheres),
           buffers.input("surfaces", scene_.surfaces),
           static_cast<int>(scene_.spheres.size()),
           buffers.input("nodes", tree.nodes),
           tree.root,
           scene_.nadir,
           scene_.zenith};
  pixels = buffers.output<Vector3>("pixels", pixel_count());

  expected_.resize(std::min(pixel_count(), most_checked_paths / lens.samples));
  const auto trace = [&, random = Random(chosen.seed, 2)](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const size_t first = i * pixel_count() / expected_.size(),
                   next = (i + 1) * pixel_count() / expected_.size();
      const auto pixel = static_cast<int>(first + random.bits(i) % (next - first));
      expected_[i] = {pixel, trace_pixel(scene_, lens, pixel)};
    }
  };
  in_parallel(expected_.size(), trace, 1000 * lens.samples);

  if (expected_.size() < pixel_count()) return;
  for (const auto& [pixel, color] : expected_)
    plain_.push_back(
        {static_cast<float>(color[0]), static_cast<float>(color[1]), static_cast<float>(color[2])});
}

// The plain kernel runs only once a rung is about to, since an image may be too large for any of them.
void Render::rehearse(const RunRung&) {
  if (!plain_.empty()) return;
  trace_plainly(world, lens, pixels);
  check(cudaGetLastError());
  plain_ = download(pixels, pixel_count());
}

Work Render::work() const {
  return {.bytes = pixel_count() * sizeof(Vector3), .items = pixel_count() * lens.samples};
}

Facts Render::input() const {
  return {
      {"width", lens.width}, {"height", lens.height}, {"samples", lens.samples}, {"spheres", world.count}};
}

Facts Render::answer() const {
  double red = 0, green = 0, blue = 0;
  for (const Vector3 color : download(pixels, pixel_count())) {
    red += color.x;
    green += color.y;
    blue += color.z;
  }
  const auto count = static_cast<double>(pixel_count());
  return {{"mean_red", red / count}, {"mean_green", green / count}, {"mean_blue", blue / count}};
}

// Each bounce magnifies rounding errors, so now and then a correct path goes another way than the
// reference's. The mean error therefore has a tight limit, and each pixel a looser one.
Mistake Render::find_mistake(Kind) const {
  const std::vector<Vector3> got = download(pixels, pixel_count());
  for (size_t at = 0; at < 3 * got.size(); ++at) {
    const double light = channel_of(got[at / 3], at % 3);
    if (light >= 0 && light <= 1.001) continue;
    return "pixels[" + std::to_string(at / 3) + "]: expected from 0 to the sky's 1, got " +
           std::to_string(light);
  }

  double total = 0, worst = -1;
  std::string example;
  for (const auto& [pixel, color] : expected_) {
    for (size_t channel = 0; channel < 3; ++channel) {
      const double light = channel_of(got[pixel], channel), error = std::abs(light - color[channel]);
      total += error / 3;
      if (error > worst) example = describe_difference("pixels", pixel, color[channel], light);
      worst = std::max(worst, error);
    }
  }
  const auto count = static_cast<double>(expected_.size());
  const double allowed = 0.0003 + 2 / (count * lens.samples);  // a small image may have two such paths
  if (total / count <= allowed) return find_wrong_pixel(got);
  return example + "; the mean error is " + std::to_string(total / count) + ", past " +
         std::to_string(allowed);
}

// A pixel that is far from the plain image's is traced on the host. It may be that far off only if enough
// of its paths are unstable, since each carries at most one sample's share of the light.
Mistake Render::find_wrong_pixel(const std::vector<Vector3>& got) const {
  constexpr double tolerance = 0.05;
  const auto mistake_at = [&](size_t pixel) -> Mistake {
    const Vector3 gap = got[pixel] - plain_[pixel];
    if (std::max({std::abs(gap.x), std::abs(gap.y), std::abs(gap.z)}) <= tolerance) return std::nullopt;
    const std::array<double, 3> color = trace_pixel(scene_, lens, static_cast<int>(pixel));
    const auto error_in = [&](size_t channel) {
      return std::abs(channel_of(got[pixel], channel) - color[channel]);
    };
    const size_t worst = std::ranges::max({0, 1, 2}, {}, error_in);
    const int strays = static_cast<int>(std::ceil((error_in(worst) - tolerance) * lens.samples));
    if (has_unstable_paths(scene_, lens, static_cast<int>(pixel), strays)) return std::nullopt;
    return describe_difference("pixels", pixel, color[worst], channel_of(got[pixel], worst)) +
           ", which no rounding explains";
  };
  const size_t wrong = first_in_parallel(plain_.size(), [&](size_t pixel, size_t end) {
    while (pixel < end && !mistake_at(pixel)) ++pixel;
    return pixel;
  });
  return wrong < plain_.size() ? mistake_at(wrong) : std::nullopt;
}

// Applies gamma correction, because a screen's brightness is roughly the square of the value that it is
// given.
void Render::write_output(const std::string& path) const {
  const std::vector<Vector3> colors = download(pixels, pixel_count());
  Image image{static_cast<size_t>(lens.width), static_cast<size_t>(lens.height), 3,
              std::vector<uint8_t>(3 * colors.size())};
  for (size_t at = 0; at < image.color.size(); ++at)
    image.color[at] = std::lround(255 * std::sqrt(std::min(channel_of(colors[at / 3], at % 3), 1.0)));
  save_image(path, image);
}
