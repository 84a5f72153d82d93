#include "problem.hpp"

#include <algorithm>
#include <ladder/baselines/ceilings.hpp>

using namespace ladder;

namespace {

// A grid's y holds 65,535 blocks, and the TMA counts rows in an int.
constexpr size_t most_heads = 65535, most_rows = two_to_the(30);
// With larger values, a float's rounding of a score would change its exp() by several times.
constexpr float largest_value = 256;

constexpr size_t usual_width = 64;

struct HostArrays {
  std::vector<float> q, k, v;
  bool is_noise;
};

void solve_query(const Heads& heads, const HostArrays& host, size_t row, std::span<Expected> out) {
  const size_t width = heads.width, first_key = row / heads.queries * heads.keys;
  std::vector<double> weights(heads.keys_seen_by(row % heads.queries));
  double largest_terms = 0;
  for (size_t key = 0; key < weights.size(); ++key) {
    double score = 0, terms = 0;
    for (size_t i = 0; i < width; ++i) {
      const double term = double{host.q[row * width + i]} * host.k[(first_key + key) * width + i];
      score += term, terms += std::abs(term);
    }
    weights[key] = score / std::sqrt(width);
    largest_terms = std::max(largest_terms, terms / std::sqrt(width));
  }
  const double most = std::ranges::max(weights);
  double sum = 0;
  for (double& weight : weights) sum += weight = std::exp(weight - most);

  // The tensor cores take each weight rounded to bf16. A score's error in floats becomes a relative error of
  // its weight and of the sum. The sums over the keys are rounded too.
  const double relative_error = bf16_rounding + 2 * float_rounding *
                                                    (static_cast<double>(width) * largest_terms +
                                                     roundings_in_sum(weights.size(), host.is_noise));
  for (size_t key = 0; key < weights.size(); ++key) {
    for (size_t i = 0; i < width; ++i) {
      const double value = host.v[(first_key + key) * width + i], term = weights[key] / sum * value;
      out[i].value += term;
      out[i].error +=
          std::abs(term) * relative_error + std::abs(value) * 0x1p-126;  // A tiny weight becomes 0.
    }
  }
}

Case of_mode(Size size, const char* mode, const char* scores = "normal") {
  return {std::move(size), {{"--mode", mode}, {"--scores", scores}}};
}

Sweep sweep_of_lengths() {
  Sweep sweep{
      .at_each_block = {{1, 8, 1024, 128}}, .blocks = {}, .times_against = "length", .shows_memory = true};
  for (size_t length = 256; length <= 32768; length *= 2) sweep.sizes.push_back({{1, 8, length, 128}});
  return sweep;
}

}  // namespace

Description Attention::describe() {
  std::vector<Case> awkward{{{1, 1, 1, 64}},
                            of_mode({1, 2, 3, 128}, "causal"),
                            of_mode({2, 3, 17, 64}, "full", "sharp"),
                            of_mode({1, 1, 70, 64}, "causal", "sharp"),
                            of_mode({1, 1, 129, 128}, "full", "sharp"),
                            of_mode({1, 1, 257, 64}, "causal"),
                            of_mode({1, 1, 1, 128}, "decode"),
                            of_mode({1, 5, 300, 64}, "decode", "sharp"),
                            of_mode({1, 1, 1100, 128}, "decode", "sharp")};
  if (on_gpu)
    awkward.insert(awkward.end(), {of_mode({3, 50, 700, 128}, "causal", "sharp"),
                                   {{3, 50, 700, 64}},
                                   of_mode({2, 20, 9001, 128}, "decode", "sharp")});
  return {
      .name = "attention",
      .title = "Attention",
      .standard = {{{4, 16, 4096, 128}},
                   of_mode({4, 16, 4096, 128}, "causal"),
                   of_mode({8, 12, 1024, 64}, "causal"),
                   of_mode({1, 16, 65536, 128}, "decode")},
      .most_on_cpu = two_to_the(15),
      .awkward = awkward,
      .footprint = {.device_bytes = 4 * sizeof(bf16), .host_bytes = 3 * sizeof(float) + sizeof(Expected)},
      .options = {Option::choice("--mode",
                                 "Each query sees all keys (full) or no later keys (causal), or only the "
                                 "last query is computed (decode)",
                                 {"full", "causal", "decode"}),
                  Option::choice("--scores",
                                 "The generated scores have a standard deviation of 1 (normal) or 16 (sharp)",
                                 {"normal", "sharp"})},
      .input_help =
          "A .npy file of np.stack([q, k, v]) in float32, each of shape (batch, heads, length, width)",
      .output_help = "Where to write the output, as a .npy file in the shape of q",
      .score = Score::flops(),
      .naming = {[](const Case& c) {
                   return c.size.text() + (c.text("--mode") == "full" ? "" : "-" + c.text("--mode"));
                 },
                 {"--mode"}},
      .explained = {1, 1, 128, 64},
      .sweep = sweep_of_lengths(),
      .steps = {usual_width, "BATCHxHEADSxLENGTH", "width"},
      .case_for_output =
          [](const Showing&) {
            return Case{{1, 2, 100, 64}};
          },
      .has_ceiling = false};  // It depends on the mode.
}

Attention::Attention(const Case& chosen) : shape_(chosen.size), mode_(chosen.text("--mode")) {
  const bool is_sharp = chosen.text("--scores") == "sharp";
  Values stacked(Random(chosen.seed), 0, is_sharp ? 4 : 1);
  if (!chosen.is_generated()) {
    if (is_sharp) throw UsageError("--scores is for generated scores, and not for an --input");
    Tensor file = load_npy(chosen.input_file, {"(3, batch, heads, length, width), from np.stack([q, k, v])",
                                               {3, 0, 0, 0, 0},
                                               -largest_value,
                                               largest_value});
    shape_.extents.assign(file.shape.extents.begin() + 1, file.shape.extents.end());
    stacked = Values(std::move(file.values));
    const size_t asked_for = chosen.size.extents.back();
    if (asked_for != usual_width && asked_for != shape_.extent(3))
      throw UsageError("--width differs from the width of the --input");
  }
  const size_t count = shape_.extent(0) * shape_.extent(1), keys = shape_.extent(2), width = shape_.extent(3);
  if (width != 64 && width != 128)
    throw UsageError("the width is " + std::to_string(width) + ", and must be 64 or 128");
  if (count > most_heads || count * keys > most_rows)
    throw UsageError("batch x heads may be at most 65,535, and batch x heads x length at most 2^30");
  const size_t queries = mode_ == "decode" ? 1 : keys;
  heads.count = count, heads.queries = queries, heads.keys = keys, heads.width = width;
  heads.is_causal = mode_ == "causal";
  heads.scale = 1 / std::sqrt(width);
  flops = 4 * count * queries * keys * width / (heads.is_causal ? 2 : 1);

  // Takes the last `rows` rows of each head, from q, k or v.
  const auto take = [&](size_t which, size_t rows) {
    std::vector<float> values(count * rows * width);
    in_parallel(values.size(), [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        const size_t head = which * count + i / (rows * width);
        values[i] = stacked.in_bf16(((head + 1) * keys - rows) * width + i % (rows * width));
      }
    });
    return values;
  };
  const auto upload = [&](const char* name, const std::vector<float>& values) {
    return buffers.input<bf16>(name, values.size(), [&](size_t i) { return __float2bfloat16(values[i]); });
  };
  const HostArrays host{take(0, queries), take(1, keys), take(2, keys), chosen.is_generated()};
  heads.q = upload("q", host.q), heads.k = upload("k", host.k), heads.v = upload("v", host.v);
  heads.out = output<bf16>("out", host.q.size());

  const auto [least, most] = std::ranges::minmax(host.v);
  reference_ =
      RowReference(count * queries, width, 4 * keys * width, (1 + 2 * bf16_rounding) * std::max(-least, most),
                   [&](size_t row, std::span<Expected> out) { solve_query(heads, host, row, out); });
}

Facts Attention::input() const {
  return {{"heads", heads.count}, {"queries", heads.queries}, {"keys", heads.keys}, {"width", heads.width}};
}

Mistake Attention::find_mistake(Kind) const { return reference_.find_mistake("out", heads.out); }

// One query uses each key and value once, so decoding is bound by memory.
std::vector<Baseline> Attention::baselines() {
  return {mode_ == "decode" ? copy_ceiling(work().bytes) : tensor_ceiling()};
}

void Attention::write_output(const std::string& path) const {
  save_device_array(path, heads.out, {shape_.extent(0), shape_.extent(1), heads.queries, heads.width});
}
