#include "problem.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ladder/baselines/ceilings.hpp>
#include <ladder/files.hpp>
#include <ladder/npy_file.hpp>

using namespace ladder;

namespace {

// The simulator gets a smaller network, so that it too learns in seconds.
constexpr size_t standard_batch = 8192, batch_on_cpu = 128,
                 usual_batch = on_gpu ? standard_batch : batch_on_cpu;
constexpr long long usual_hidden = on_gpu ? 1024 : 96, usual_steps = on_gpu ? 300 : 200;
constexpr size_t most_batch = two_to_the(20), most_drawn = 60'000, most_held_out = on_gpu ? 10'000 : 1'000;

Case briefly(size_t batch, const char* hidden, const char* steps) {
  return {{batch}, {{"--hidden", hidden}, {"--steps", steps}}};
}

Option with_input(const char* name, const char* help) {
  Option option = Option::file(name, help);
  option.needs_input = true;
  return option;
}

// The host holds the examples, and copies of the step's arrays in floats while it checks them.
Footprint footprint_for(size_t batch, size_t features, size_t hidden) {
  if (batch > most_batch) throw UsageError("a batch has at most 2^20 examples");
  const auto parameters = static_cast<double>((features + hidden) * hidden);
  const auto activations = static_cast<double>(batch * (features + 4 * hidden));
  return {28 * parameters + 2 * activations, 40 * parameters + 8 * activations};
}

Sweep sweep_of_batches() {
  Sweep sweep{.at_each_block = {{batch_on_cpu}}, .blocks = {}, .times_against = "examples in a batch"};
  for (size_t batch = 32; batch <= standard_batch; batch *= 4)
    sweep.sizes.push_back({{batch}, {{"--steps", "0"}}});
  return sweep;
}

}  // namespace

Description Training::describe() {
  std::vector<Case> awkward{briefly(1, "8", "2"), briefly(131, "24", "0"), briefly(33, "136", "0"),
                            briefly(5, "8", "0")};
  awkward.back().settings["--logits"] = "offset";
  if (on_gpu) awkward.insert(awkward.end(), {briefly(5001, "1000", "3"), briefly(40003, "264", "0")});
  return {
      .name = "train",
      .title = "A step of training",
      .standard = {{{standard_batch}}},
      .most_on_cpu = batch_on_cpu,
      .awkward = awkward,
      .options = {Option::integer("--hidden", "The width of both hidden layers, a multiple of 8",
                                  usual_hidden, 8, 8192),
                  Option::integer("--steps", "The number of training steps", usual_steps, 0, two_to_the(24)),
                  Option::text("--rate", "AdamW's learning rate", "0.001").shown_as("X"),
                  Option::choice("--logits",
                                 "Without --parameters, the classes' scores start near 0 (normal) or near "
                                 "100, where exp() overflows (offset)",
                                 {"normal", "offset"}),
                  with_input("--labels", "A file with the class of each example of --input, numbered from 0"),
                  with_input("--test-input",
                             "The examples on which accuracy is measured (default: a sixth of --input)"),
                  with_input("--test-labels", "A file with the class of each example of --test-input"),
                  Option::file("--parameters", "Start from the parameters that --output wrote to this file")},
      .input_help =
          "The examples: an IDX file such as MNIST's, or a .npy file. --size then sets the number of "
          "examples in a batch.",
      .output_help =
          "Where to write the trained parameters, as a .npy file: each layer's weights, and then its biases",
      .score = {"items", "M examples/s", 1e6},
      .naming = {[](const Case& c) { return std::to_string(c.size.count()); }},
      .footprint_of = [](const Case& c) { return footprint_for(c.size.count(), 784, c.integer("--hidden")); },
      .forecasts = false,
      .explained = {32},
      .explained_settings = {{"--hidden", "8"}},
      .sweep = sweep_of_batches(),
      .input_takes_size = true,
      .has_ceiling = false};  // It is that of the tensor cores.
}

Training::Training(const Case& chosen) : seed_(chosen.seed), steps_(chosen.integer("--steps")) {
  const unsigned hidden = chosen.integer("--hidden");
  if (hidden != in_whole_chunks(hidden)) throw UsageError("--hidden must be a multiple of 8");
  const auto rate = static_cast<float>(chosen.real("--rate", 0, 0.1));
  size_t batch = chosen.size.extent(0);
  if (chosen.is_generated()) {
    const size_t needed = is_predicted() ? 1 : batch * std::max<size_t>(steps_, 1);
    data_ = drawn_digits(std::min(needed, most_drawn),
                         steps_ > 2 ? most_held_out : std::min(batch, most_held_out), seed_);
  } else {
    data_ = data_in_files(chosen);
    if (batch == 0) batch = std::min(usual_batch, data_.training.count());
    require_memory(chosen.input_file, footprint_for(batch, data_.features, hidden));
  }
  network.batch = batch, network.classes = data_.classes;
  lay_out_layers(hidden);
  load_batch(data_.training, [&] { return next_for_training(); });

  // Each of the optimiser's arrays is updated in place, and has an input that holds it as it was before.
  Optimiser& optimiser = network.optimiser;
  start_.rate = optimiser.rate = rate, start_.count = optimiser.count;
  const auto make = [&]<class T>(T* Optimiser::*array, const std::string& name,
                                 const std::vector<T>& values) {
    start_.*array = const_cast<T*>(buffers.input((name + "_at_start").c_str(), values));
    optimiser.*array = buffers.in_place<T>(name.c_str(), start_.*array);
  };
  const std::vector<float> parameters = first_parameters(chosen), zeros(parameters.size());
  make(&Optimiser::parameters, "parameters", parameters);
  make(&Optimiser::means, "means", zeros);
  make(&Optimiser::squares, "squares", zeros);
  make(&Optimiser::rounded, "rounded", std::vector<bf16>(parameters.begin(), parameters.end()));
  make(&Optimiser::steps, "steps", std::vector{0u});
}

// The biases come first, and then the weights.
void Training::lay_out_layers(unsigned hidden) {
  const size_t batch = network.batch;
  const unsigned widths[] = {static_cast<unsigned>(in_whole_chunks(data_.features)), hidden, hidden,
                             static_cast<unsigned>(in_whole_chunks(data_.classes))};
  unsigned first_bias = 0, &first_weight = network.optimiser.count = widths[1] + widths[2] + widths[3];
  const bf16* in = buffers.input("inputs", std::vector<bf16>(batch * widths[0]));
  for (int i = 0; i < layer_count; ++i) {
    const unsigned inputs = widths[i], outputs = widths[i + 1];
    auto* delta = buffers.output<bf16>(("delta_" + std::to_string(i)).c_str(), batch * outputs);
    network.layers[i] = {inputs, outputs, first_weight, first_bias, in, delta};
    first_bias += outputs, first_weight += outputs * inputs;
    if (i < last_layer)
      in = network.hidden[i] = buffers.output<bf16>(("hidden_" + std::to_string(i)).c_str(), batch * outputs);
  }
  network.labels = buffers.input("labels", std::vector<int>(batch));
  network.logits = buffers.output<float>("logits", batch * widths[3]);
  network.losses = buffers.output<float>("losses", batch);
}

// A file has no padding, and its order is PyTorch's. This gives each of its values a place among the
// parameters.
std::vector<size_t> Training::places_of_unpadded() const {
  std::vector<size_t> places;
  for (int i = 0; i < layer_count; ++i) {
    const Dense& layer = network.layers[i];
    const size_t inputs = i == 0 ? data_.features : layer.inputs,
                 outputs = i == last_layer ? data_.classes : layer.outputs;
    for (size_t j = 0; j < outputs * inputs; ++j)
      places.push_back(layer.first_weight + j / inputs * layer.inputs + j % inputs);
    for (size_t j = 0; j < outputs; ++j) places.push_back(layer.first_bias + j);
  }
  return places;
}

// Weights of up to sqrt(6 / inputs) keep the activations' size from one ReLU layer to the next. The last
// layer's are smaller, so that the first guesses are nearly even.
std::vector<float> Training::first_parameters(const Case& chosen) const {
  const std::vector<size_t> places = places_of_unpadded();
  std::vector<float> parameters(network.optimiser.count);
  if (chosen.has("--parameters")) {
    const std::string& path = chosen.text("--parameters");
    const std::string form = tuple_of({places.size()}) + " for " + std::to_string(data_.features) +
                             " inputs, --hidden " + chosen.text("--hidden") + " and " +
                             std::to_string(data_.classes) + " classes";
    const Tensor file = load_npy(path, {form, {places.size()}, -1e4, 1e4});
    note_input({path, FileKind::array, plural(places.size(), "parameter")});  // --output may then replace it.
    for (size_t i = 0; i < places.size(); ++i) parameters[places[i]] = file.values[i];
    return parameters;
  }
  const Random random(seed_);
  for (const size_t place : places) {
    for (int i = 0; i < layer_count; ++i) {
      const Dense& layer = network.layers[i];
      const float most = std::sqrt((i == last_layer ? 1.0f : 6.0f) / static_cast<float>(layer.inputs));
      if (place >= layer.first_weight) parameters[place] = most * random.signed_unit(place);
    }
  }
  if (chosen.text("--logits") == "offset")
    std::fill_n(&parameters[network.layers[last_layer].first_bias], data_.classes, 100.0f);
  return parameters;
}

// Each pass through the examples, or *epoch*, has an order of its own.
size_t Training::next_for_training() {
  const size_t count = data_.training.count();
  if (examples_taken_ % count == 0) order_ = shuffled(count, Random(seed_, 1 + examples_taken_ / count));
  return order_[examples_taken_++ % count];
}

void Training::load_batch(const Examples& examples, const std::function<size_t()>& next_example) {
  const size_t pitch = network.layers[0].inputs;
  Examples batch;
  batch.rows.reserve(network.batch * pitch);
  while (batch.count() < network.batch) {
    const size_t example = next_example();
    const bf16* row = &examples.rows[example * pitch];
    batch.rows.insert(batch.rows.end(), row, row + pitch);
    batch.labels.push_back(examples.labels[example]);
  }
  buffers.overwrite_input(network.layers[0].in, batch.rows.data());
  buffers.overwrite_input(network.labels, batch.labels.data());
}

// A step's logits come before its update, and the update is undone.
double Training::accuracy_on_held_out(const RunRung& run_rung) {
  const Examples& examples = data_.held_out;
  const size_t pitch = network.layers[last_layer].outputs;
  size_t right = 0;
  for (size_t first = 0; first < examples.count(); first += network.batch) {
    size_t next = first;
    load_batch(examples, [&] { return next++ % examples.count(); });
    buffers.restore_starts();
    run_rung();
    const std::vector<float> logits = download(network.logits, network.batch * pitch);
    for (size_t i = 0; i < std::min<size_t>(network.batch, examples.count() - first); ++i) {
      const float* own = &logits[i * pitch];
      right += std::max_element(own, own + network.classes) - own == examples.labels[first + i];
    }
  }
  return static_cast<double>(right) / static_cast<double>(examples.count());
}

// The first step has been run and checked.
bool Training::play(const RunRung& run_rung) {
  if (accuracy_) return false;
  for (size_t step = 0; step < steps_; ++step) {
    if (step > 0) load_batch(data_.training, [&] { return next_for_training(); }), run_rung();
    losses_.push_back(sum_of<double>(network.losses, network.batch) / network.batch);
  }
  if (steps_ > 0) buffers.advance_starts();
  accuracy_ = accuracy_on_held_out(run_rung);
  load_batch(data_.training, [&] { return next_for_training(); });
  return true;
}

// Forward and for its gradient, each weight meets each example. Past the first layer, it does so for a delta
// too.
Work Training::work() const {
  const size_t batch = network.batch, hidden = network.layers[1].outputs;
  const size_t in_first = data_.features * hidden, in_others = (hidden + data_.classes) * hidden;
  return {.bytes = batch * data_.features * sizeof(bf16) + sizeof(float) * 6 * (in_first + in_others),
          .flops = batch * (4 * in_first + 6 * in_others),
          .items = batch};
}

Facts Training::input() const {
  return {{"batch", network.batch},
          {"features", data_.features},
          {"hidden", network.layers[1].outputs},
          {"classes", data_.classes},
          {"divided_by", data_.divisor},
          {"examples", static_cast<long long>(data_.training.count())},
          {"held_out", static_cast<long long>(data_.held_out.count())}};
}

Facts Training::answer() const {
  if (!accuracy_) return {{"loss", sum_of<double>(network.losses, network.batch) / network.batch}};
  if (losses_.empty()) return {{"accuracy", *accuracy_}};
  return {{"first_loss", losses_.front()}, {"last_loss", losses_.back()}, {"accuracy", *accuracy_}};
}

std::string Training::remarks() const {
  if (!accuracy_) return "";
  char line[128];
  std::snprintf(line, sizeof line,
                "  After %s it is right for %.1f%% of %zu examples that it did not train on.\n",
                plural(steps_, "step").c_str(), 100 * *accuracy_, data_.held_out.count());
  return line;
}

// A long run has a point for each of 1,000 stretches, at its mean.
std::vector<Panel> Training::panels() const {
  if (losses_.size() < 2) return {};
  Panel panel{"step", "cross-entropy", {}, {{"loss of the batch", {}}}};
  const size_t stretch = blocks_for(losses_.size(), 1000);
  for (size_t first = 0; first + stretch <= losses_.size(); first += stretch) {
    panel.x.push_back(static_cast<double>(first + 1));
    double& mean = panel.curves[0].second.emplace_back();
    for (size_t i = first; i < first + stretch; ++i) mean += losses_[i] / static_cast<double>(stretch);
  }
  return {panel};
}

Mistake Training::find_mistake(Kind) const { return find_mistake_in_step(network, start_); }

std::vector<Baseline> Training::baselines() { return {tensor_ceiling()}; }

void Training::write_output(const std::string& path) const {
  const std::vector<float> parameters = download(start_.parameters, start_.count);
  std::vector<float> values;
  for (const size_t place : places_of_unpadded()) values.push_back(parameters[place]);
  save_npy(path, {{values.size()}, values});
}
