#include "problem.hpp"

using namespace ladder;

namespace {

constexpr size_t most_columns = two_to_the(24);  // A float counts this far exactly.

std::string name_of(const Case& c) {
  return c.size.text() + (c.text("--norm") == "rms" ? "-rms" : "") +
         (c.text("--pass") == "forward" ? "" : "-" + c.text("--pass"));
}

}  // namespace

Description LayerNorm::describe() {
  const Settings rms{{"--norm", "rms"}}, residual{{"--pass", "residual"}}, backward{{"--pass", "backward"}};
  std::vector<Case> awkward{{{1, 1}}, {{3, 8}}, {{5, 33}}, {{2, 4104}}, {{3, 520}, {{"--values", "offset"}}}};
  for (const char* pass : {"forward", "residual", "backward"}) {
    awkward.push_back({{9, 72}, {{"--pass", pass}}});
    awkward.push_back({{3, 1032}, {{"--pass", pass}, {"--norm", "rms"}}});
    awkward.push_back({{2, 67}, {{"--pass", pass}, {"--norm", "rms"}}});
    if (on_gpu) awkward.push_back({{70001, 16}, {{"--pass", pass}}});
  }
  awkward.push_back({{131, 8}, backward});
  const Size usual{131072, 768};
  return {
      .name = "layernorm",
      .title = "Layer norm",
      .standard = {{usual}, {{32768, 8192}}, {usual, rms}, {usual, residual}, {usual, backward}},
      .most_on_cpu = two_to_the(17),
      .awkward = awkward,
      .footprint = {.device_bytes = 4 * sizeof(bf16)},
      .options =
          {Option::choice("--norm", "Layer norm, or RMS norm", {"layer", "rms"}),
           Option::choice("--pass",
                          "Compute the norm (forward), an addition and then the norm (residual), or the "
                          "norm's gradients (backward)",
                          {"forward", "residual", "backward"}),
           Option::choice("--values", "The generated values lie around 0 (normal) or near 1,000 (offset)",
                          {"normal", "offset"}),
           Option::file("--gain", "A .npy file with a gain for each column (with --input, ones by default)"),
           Option::file("--bias", "A .npy file with a bias for each column (with --input, zeros by default)")
               .only_with("--norm", "layer"),
           Option::file("--residual", "A .npy file of values to add to the input x")
               .only_with("--pass", "residual"),
           Option::file("--gradient", "A .npy file of the gradient with respect to the output y")
               .only_with("--pass", "backward"),
           Option::array_output("--sum", "Write x plus the residual as a .npy file")
               .only_with("--pass", "residual"),
           Option::array_output("--gain-gradient", "Write the gain's gradient as a .npy file")
               .only_with("--pass", "backward"),
           Option::array_output("--bias-gradient", "Write the bias's gradient as a .npy file")
               .only_with("--pass", "backward")
               .only_with("--norm", "layer")},
      .input_help = "A .npy file of float32, which is rounded to bf16. The rows run along its last axis.",
      .output_help = "Where to write y, or in the backward pass x's gradient, as a .npy file",
      .naming = {name_of, {"--norm", "--pass"}},
      .explained = {32, 1024},
      .case_for_output = [](const Showing&) {
        return Case{{100, 768}};
      }};
}

void LayerNorm::read_inputs(const Case& chosen) {
  const bool is_offset = chosen.text("--values") == "offset", is_generated = chosen.is_generated();
  if (is_generated) {
    shape_ = chosen.size;
    x_ = Values(Random(chosen.seed), is_offset ? 1000 : 0.5, 1);
  } else {
    if (is_offset) throw UsageError("--values is for generated values, and not for an --input");
    Tensor file = load_npy(chosen.input_file, {"(..., columns)"});
    shape_ = file.shape;
    x_ = Values(std::move(file.values));
  }
  const size_t columns = shape_.extents.back();
  if (columns > most_columns) throw UsageError("a row may have at most 2^24 columns");

  uint64_t stream = 0;
  const auto given = [&](const char* option, const TensorForm& form, float mean, float deviation) {
    const Values noise(Random(chosen.seed, ++stream), mean, deviation);
    return chosen.has(option) ? Values(load_npy(chosen.text(option), form).values) : noise;
  };
  const TensorForm of_columns{tuple_of({columns}), {columns}},
      like_x{tuple_of(shape_) + ", as x is", shape_.extents};
  gain_ = given("--gain", of_columns, 1, is_generated ? 0.25 : 0);
  bias_ = given("--bias", of_columns, 0, is_generated ? 0.25 : 0);
  addend_ = given("--residual", like_x, 0, 1);
  y_gradient_ = given("--gradient", like_x, 0, 1);

  const std::string& pass = chosen.text("--pass");
  const std::string second_input = pass == "residual" ? "--residual" : "--gradient";
  if (!is_generated && pass != "forward" && !chosen.has(second_input))
    throw UsageError("with an --input, --pass " + pass + " needs " + second_input + " FILE");
}

LayerNorm::LayerNorm(const Case& chosen) {
  read_inputs(chosen);
  const size_t count = shape_.count(), columns = shape_.extents.back();
  layer.rows = count / columns;
  layer.columns = columns;
  layer.is_rms = chosen.text("--norm") == "rms";
  layer.x = x_.upload(buffers, "x", count);
  layer.gain = gain_.upload(buffers, "gain", columns);
  if (chosen.text("--pass") == "backward") {
    gradients.y = y_gradient_.upload(buffers, "gradients.y", count);
    gradients.x = output<bf16>("gradients.x", count);
    gradients.gain = output<float>("gradients.gain", columns);
    if (!layer.is_rms) gradients.bias = output<float>("gradients.bias", columns);
  } else {
    if (!layer.is_rms) layer.bias = bias_.upload(buffers, "bias", columns);
    layer.y = output<bf16>("y", count);
  }
  if (chosen.text("--pass") == "residual")
    residual = {addend_.upload(buffers, "residual.addend", count), output<bf16>("residual.sum", count)};

  if (is_predicted()) return;
  rows_.resize(layer.rows);
  const auto solve = [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) rows_[row] = solve_row(row);
  };
  in_parallel(layer.rows, solve, 50 * columns);
  if (gradients.x) solve_columns(chosen.is_generated() && !chosen.has("--gradient"));
}

Facts LayerNorm::input() const {
  return {{"rows", static_cast<long long>(layer.rows)}, {"columns", static_cast<long long>(layer.columns)}};
}

void LayerNorm::write_output(const std::string& path) const {
  save_device_array(path, layer.y ? layer.y : gradients.x, shape_);
}

void LayerNorm::write_own_output(const std::string& option, const std::string& path) const {
  if (option == "--sum") return save_device_array(path, residual.sum, shape_);
  save_device_array(path, option == "--gain-gradient" ? gradients.gain : gradients.bias, {layer.columns});
}
