#include "problem.hpp"

#include <algorithm>
#include <cmath>
#include <ladder/baselines/ceilings.hpp>

using namespace ladder;

namespace {

constexpr int usual_side = 3, most_side = 16;
// The kernels count pixels, and the weights of a filter, in ints.
constexpr size_t most_pixels = two_to_the(30), most_extent = two_to_the(22);

struct Shape {
  size_t images, height, width, channels, filters;
  size_t side, stride, padding;

  size_t out_extent(size_t extent) const {
    return (std::max(extent + 2 * padding, side) - side) / stride + 1;
  }
  size_t pixels() const { return images * height * width; }
  size_t out_pixels() const { return images * out_extent(height) * out_extent(width); }
  size_t terms() const { return side * side * channels; }
};

Shape shape_of(const Size& size, const Case& chosen) {
  const auto option = [&](const char* name) { return static_cast<size_t>(chosen.integer(name)); };
  return {size.extent(0), size.extent(1),   size.extent(2),     size.extent(3),
          size.extent(4), option("--side"), option("--stride"), option("--padding")};
}

void require_within_limits(const Shape& shape) {
  if (std::min(shape.height, shape.width) + 2 * shape.padding < shape.side)
    throw UsageError("the filters are larger than the image with its padding");
  if (std::max({shape.images, shape.height, shape.width, shape.channels, shape.filters}) > most_extent ||
      std::max(shape.pixels(), shape.out_pixels()) > most_pixels) {
    throw UsageError(
        "each dimension may be at most 2^22, and the input and the output may each have 2^30 pixels");
  }
}

Footprint footprint_of(const Case& chosen) {
  const Shape shape = shape_of(chosen.size, chosen);
  const double inputs = 1.0 * shape.pixels() * shape.channels + 1.0 * shape.terms() * shape.filters;
  const double outputs = 1.0 * shape.out_pixels() * shape.filters;
  return {(inputs + outputs) * sizeof(bf16), inputs * sizeof(float) + outputs * sizeof(Expected)};
}

void solve_pixel(const Layer& layer, const std::vector<float>& in, const std::vector<float>& weights,
                 size_t pixel, std::span<Expected> out) {
  const size_t channels = layer.channels(), terms = layer.weights.columns;
  for (int tap = 0; tap < layer.side * layer.side; ++tap) {
    const int source = layer.pixel_under(layer.window_of(pixel), tap / layer.side, tap % layer.side);
    for (size_t filter = 0; source >= 0 && filter < out.size(); ++filter) {
      double sum = 0, magnitude = 0;
      for (size_t i = 0; i < channels; ++i) {
        const double term = double{in[source * channels + i]} * weights[filter * terms + tap * channels + i];
        sum += term, magnitude += std::abs(term);
      }
      // A product of two bf16 values is exact in a float. Each addition rounds, or on tensor cores cuts bits
      // off.
      out[filter].value += sum;
      out[filter].error += magnitude * 2 * float_rounding * terms;
    }
  }
}

Case with_filters(Size size, int side, int stride, int padding) {
  return {std::move(size),
          {{"--side", std::to_string(side)},
           {"--stride", std::to_string(stride)},
           {"--padding", std::to_string(padding)}}};
}

}  // namespace

Description Convolution::describe() {
  std::vector<Case> awkward{{{1, 1, 1, 1, 1}},
                            {{2, 5, 3, 3, 5}},
                            {{1, 9, 17, 8, 8}},
                            {{1, 3, 3, 72, 136}},
                            with_filters({19, 2, 3, 16, 8}, 1, 1, 0),
                            with_filters({1, 11, 12, 3, 33}, 7, 2, 3),
                            with_filters({2, 9, 7, 8, 16}, 2, 3, 0),
                            with_filters({1, 2, 2, 5, 8}, 3, 1, 4)};
  if (on_gpu) awkward.push_back({{40, 37, 29, 136, 200}});  // Each of Hopper's blocks then has several tiles.
  return {
      .name = "convolution",
      .title = "A convolution layer",
      .standard = {{{64, 56, 56, 128, 128}}},
      .most_on_cpu = two_to_the(22),
      .awkward = awkward,
      .options =
          {Option::integer("--side", "A generated filter's height and width", usual_side, 1, most_side),
           Option::integer("--stride", "The distance in pixels from one position of the filter to the next",
                           1, 1, 64),
           Option::integer("--padding", "The width in pixels of the border of zeros around each image", 1, 0,
                           64),
           Option::file("--weights",
                        "The filters for --input, as a .npy file of shape (filters, side, side, channels)")},
      .input_help = "A .npy file of float32, of shape (images, height, width, channels)",
      .output_help = "Where to write the output, as a .npy file of shape (images, height, width, filters)",
      .score = Score::flops(),
      .footprint_of = footprint_of,
      .explained = {1, 8, 16, 64, 32},
      .steps = {.size_form = "IMAGESxHEIGHTxWIDTHxCHANNELSxFILTERS"},
      .case_for_output =
          [](const Showing&) {
            return Case{{1, 16, 16, 8, 8}};
          },
      .has_ceiling = false};  // It has its own.
}

Convolution::Convolution(const Case& chosen) {
  if (chosen.is_generated() == chosen.has("--weights"))
    throw UsageError("give both --input and --weights, or neither");
  Shape shape{};
  Values in(Random(chosen.seed), 0, 1), weights(Random(chosen.seed, 1), 0, 0.05f);
  if (chosen.is_generated()) {
    shape = shape_of(chosen.size, chosen);
  } else {
    Tensor images = load_npy(chosen.input_file, {"(images, height, width, channels)", {0, 0, 0, 0}});
    const size_t channels = images.shape.extent(3);
    Tensor filters =
        load_npy(chosen.text("--weights"),
                 {"(filters, side, side, " + std::to_string(channels) +
                      "). Both files need their channels last; from PyTorch, save x.permute(0, 2, 3, 1)",
                  {0, 0, 0, channels}});
    images.shape.extents.push_back(filters.shape.extent(0));
    shape = shape_of(images.shape, chosen);
    if (shape.side != usual_side && shape.side != filters.shape.extent(1))
      throw UsageError("--side differs from the size of the filters in --weights");
    shape.side = filters.shape.extent(1);
    if (filters.shape.extent(2) != shape.side || shape.side > most_side)
      throw UsageError(chosen.text("--weights") + ": the filters must be square, and at most 16 x 16");
    in = Values(std::move(images.values));
    weights = Values(std::move(filters.values));
  }
  require_within_limits(shape);

  layer.images = shape.images, layer.height = shape.height, layer.width = shape.width;
  layer.side = shape.side, layer.stride = shape.stride, layer.padding = shape.padding;
  layer.out_height = shape.out_extent(shape.height), layer.out_width = shape.out_extent(shape.width);
  const size_t in_count = shape.pixels() * shape.channels, weight_count = shape.filters * shape.terms();
  layer.in = {in.upload(buffers, "in", in_count), shape.pixels(), shape.channels};
  layer.weights = {weights.upload(buffers, "weights", weight_count), shape.filters, shape.terms()};
  layer.out = {output<bf16>("out", shape.out_pixels() * shape.filters), shape.out_pixels(), shape.filters};
  flops = 2 * shape.out_pixels() * weight_count;

  const std::vector<float> host_in = in.all_in_bf16(in_count),
                           host_weights = weights.all_in_bf16(weight_count);
  const auto largest = [](const std::vector<float>& values) {
    const auto [least, most] = std::ranges::minmax(values);
    return double{std::max(-least, most)};
  };
  reference_ = RowReference(
      shape.out_pixels(), shape.filters, 2 * weight_count,
      2 * largest(host_in) * largest(host_weights) * shape.terms(),
      [&](size_t pixel, std::span<Expected> out) { solve_pixel(layer, host_in, host_weights, pixel, out); });
}

Size Convolution::out_shape() const {
  return {static_cast<size_t>(layer.images), static_cast<size_t>(layer.out_height),
          static_cast<size_t>(layer.out_width), layer.out.columns};
}

Facts Convolution::input() const {
  return {{"height", layer.height},      {"width", layer.width},   {"channels", layer.channels()},
          {"side", layer.side},          {"stride", layer.stride}, {"padding", layer.padding},
          {"output", out_shape().text()}};
}

Mistake Convolution::find_mistake(Kind) const { return reference_.find_mistake("out", layer.out.elements); }

std::vector<Baseline> Convolution::baselines() { return {tensor_ceiling()}; }

void Convolution::write_output(const std::string& path) const {
  save_device_array(path, layer.out.elements, out_shape());
}
