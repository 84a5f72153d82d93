#include "data.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <ladder/errors.hpp>
#include <ladder/idx_file.hpp>
#include <ladder/parallel.hpp>
#include <numeric>
#include <span>
#include <string_view>

using namespace ladder;

namespace {

// ---- Drawn digits ----

constexpr size_t digit_side = 28, digit_pixels = digit_side * digit_side;

// A digit is one stroke of a pen, through points that each have an x and then a y, from 0 to 8.
constexpr std::string_view strokes[] = {
    "40 21 14 27 48 67 74 61 40", "32 40 48",    "21 40 61 63 18 78",
    "21 40 61 63 34 65 67 48 27", "75 15 50 58", "70 30 23 54 65 67 48 27",
    "60 32 25 27 48 67 65 44 25", "10 70 38",    "44 22 40 62 26 28 58 66 44",
    "63 44 23 21 40 61 63 58"};

void draw_digit(int digit, const Random& random, bf16* pixels) {
  size_t drawn = 0;
  const auto within = [&](float most) { return most * random.signed_unit(drawn++); };
  const float width = 1.9f + within(0.5f), height = 2.1f + within(0.3f), slant = within(0.7f),
              tilt = within(0.4f);
  const float left = 13.5f + within(3), top = 13.5f + within(2.5f), pen = 1.5f + within(0.5f);
  std::vector<float> xs, ys;
  const std::string_view points = strokes[digit];
  for (size_t i = 0; i < points.size(); i += 3) {
    const float x = static_cast<float>(points[i] - '4') + within(0.7f);
    const float y = static_cast<float>(points[i + 1] - '4') + within(0.7f);
    xs.push_back(left + width * x + slant * y), ys.push_back(top + height * y + tilt * x);
  }
  for (size_t pixel = 0; pixel < digit_pixels; ++pixel) {
    const size_t row = pixel / digit_side, column = pixel % digit_side;
    float nearest = INFINITY;  // the squared distance to the stroke
    for (size_t i = 1; i < xs.size(); ++i) {
      const float x = static_cast<float>(column) - xs[i - 1], y = static_cast<float>(row) - ys[i - 1];
      const float dx = xs[i] - xs[i - 1], dy = ys[i] - ys[i - 1];
      const float along = std::clamp((x * dx + y * dy) / (dx * dx + dy * dy + 1e-6f), 0.0f, 1.0f);
      nearest = std::min(nearest, (x - along * dx) * (x - along * dx) + (y - along * dy) * (y - along * dy));
    }
    const float ink = std::clamp(pen - std::sqrt(nearest), 0.0f, 1.0f);
    pixels[pixel] = __float2bfloat16(std::clamp(ink + within(0.2f), 0.0f, 1.0f));
  }
}

Examples draw_digits(size_t count, uint64_t seed, uint64_t first_stream) {
  Examples examples{std::vector<bf16>(count * digit_pixels), std::vector<int>(count)};
  const auto draw_range = [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      examples.labels[i] = static_cast<int>(i % std::size(strokes));
      draw_digit(examples.labels[i], Random(seed, first_stream + i), &examples.rows[i * digit_pixels]);
    }
  };
  in_parallel(count, draw_range, 100 * digit_pixels);
  return examples;
}

// ---- Files ----

constexpr size_t most_features = two_to_the(16), most_classes = 256;

struct Labelled {
  Tensor inputs, labels;

  size_t count() const { return labels.values.size(); }
  size_t features() const { return inputs.values.size() / count(); }
  float largest_magnitude() const {
    const auto [least, most] = std::ranges::minmax(inputs.values);
    return std::max({-least, most, 1e-30f});
  }
};

// MNIST's labels lie beside its images, under a name that follows from theirs.
std::string labels_for(const std::string& inputs, const Case& chosen, const std::string& option) {
  if (chosen.has(option)) return chosen.text(option);
  std::filesystem::path path(inputs);
  std::string name = path.filename().string();
  const size_t word = name.find("images"), axes = name.find("idx3");
  if (word != name.npos && axes != name.npos) {
    name.replace(word, 6, "labels").replace(axes, 4, "idx1");
    if (std::filesystem::exists(path.replace_filename(name))) return path.string();
  }
  throw UsageError(inputs + " needs " + option + " FILE, with a class for each example");
}

Labelled load_labelled(const std::string& path, const Case& chosen, const std::string& option) {
  Tensor inputs = load_idx_or_npy(path);
  if (inputs.shape.extents.size() < 2)
    throw UsageError(path + ": its shape is " + tuple_of(inputs.shape) +
                     ", and must have a row or an image for each example");
  const std::string labels_path = labels_for(path, chosen, option);
  Labelled file{std::move(inputs), load_idx_or_npy(labels_path)};
  const size_t count = file.inputs.shape.rows();
  if (file.count() != count || file.labels.shape.rows() != count) {
    throw UsageError(labels_path + ": its shape is " + tuple_of(file.labels.shape) + ", and must be " +
                     tuple_of({count}) + ", with a class for each example of " + path);
  }
  const auto is_class = [](float label) {
    return label >= 0 && label < most_classes && label == std::floor(label);
  };
  if (!std::ranges::all_of(file.labels.values, is_class))
    throw UsageError(labels_path + ": a class must be a whole number from 0 to 255");
  if (file.features() > most_features) throw UsageError(path + ": an example may have at most 65,536 values");
  return file;
}

Examples examples_of(const Labelled& file, std::span<const size_t> which, float largest) {
  const size_t features = file.features(), pitch = in_whole_chunks(features);
  Examples examples{std::vector(which.size() * pitch, __float2bfloat16(0)), {}};
  for (const size_t example : which) {
    bf16* row = &examples.rows[examples.count() * pitch];
    for (size_t i = 0; i < features; ++i)
      row[i] = __float2bfloat16(file.inputs.values[example * features + i] / largest);
    examples.labels.push_back(static_cast<int>(file.labels.values[example]));
  }
  return examples;
}

}  // namespace

DataSet drawn_digits(size_t for_training, size_t held_out, uint64_t seed) {
  return {digit_pixels, std::size(strokes), draw_digits(for_training, seed, two_to_the(32)),
          draw_digits(held_out, seed, two_to_the(33))};
}

DataSet data_in_files(const Case& chosen) {
  const Labelled file = load_labelled(chosen.input_file, chosen, "--labels");
  // Pixels from 0 to 255 and from 0 to 1 then come to the same.
  const float largest = file.largest_magnitude();
  // The split ignores --seed. Otherwise saved parameters could be judged on examples that they had trained
  // on.
  const std::vector<size_t> order = shuffled(file.count(), Random(0));

  DataSet data{.features = static_cast<unsigned>(file.features()), .divisor = largest};
  if (chosen.has("--test-input")) {
    const std::string& path = chosen.text("--test-input");
    const Labelled test = load_labelled(path, chosen, "--test-labels");
    if (test.features() != file.features()) {
      throw UsageError(path + ": its examples have " + std::to_string(test.features()) +
                       " values, and those of --input " + std::to_string(file.features()));
    }
    if (std::abs(std::log2(test.largest_magnitude() / largest)) > 6) {
      throw UsageError(path + ": its values reach " + std::to_string(test.largest_magnitude()) +
                       ", and those of --input " + std::to_string(largest) + "; scale both alike");
    }
    data.training = examples_of(file, order, largest);
    data.held_out = examples_of(test, shuffled(test.count(), Random(0)), largest);
  } else {
    if (chosen.has("--test-labels")) throw UsageError("--test-labels goes with --test-input");
    if (file.count() < 6)
      throw UsageError(chosen.input_file +
                       ": it needs at least 6 examples, because a sixth of them are kept for testing");
    data.held_out = examples_of(file, std::span(order).first(file.count() / 6), largest);
    data.training = examples_of(file, std::span(order).subspan(file.count() / 6), largest);
  }
  data.classes = 1 + std::max(std::ranges::max(data.training.labels), std::ranges::max(data.held_out.labels));
  if (std::ranges::min(file.labels.values) == std::ranges::max(file.labels.values))
    throw UsageError(chosen.input_file +
                     ": all its examples have the same class, so there is nothing to learn");
  return data;
}

std::vector<size_t> shuffled(size_t count, const Random& random) {
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (size_t i = 1; i < count; ++i) std::swap(order[i], order[random.between<size_t>(0, i, i)]);
  return order;
}
