#include "problem.hpp"

#include <algorithm>
#include <cmath>
#include <ladder/baselines/ceilings.hpp>

using namespace ladder;

namespace {

constexpr size_t usual_context = 1024, most_tokens = two_to_the(20), most_layers = 128;

// A size is batch x length x layers x heads x vocabulary. The published model of 124M weights has these
// three.
Case of_124m(size_t batch, size_t length, const char* mode) {
  return {{batch, length, 12, 12, 50257}, {{"--mode", mode}}};
}

bool is_decoding(const Case& c) { return c.text("--mode") == "decode"; }

std::string name_of_case(const Case& c) {
  const std::vector<size_t>& extents = c.size.extents;
  std::string name = c.text("--mode") + "-" + (is_decoding(c) ? "" : std::to_string(extents[0]) + "x");
  name += std::to_string(extents[1]);
  if (c.size == of_124m(extents[0], extents[1], "").size) return name;
  return name + "-of-" + Size{extents[2], extents[3], extents[4]}.text();
}

ModelShape shape_of(const Case& c) {
  const std::vector<size_t>& extents = c.size.extents;
  if (is_decoding(c) && extents[0] != 1)
    throw UsageError(
        "decoding takes a batch of 1, as in --size 1x256x12x12x50257; --mode prefill allows a larger batch");
  if (std::max({extents[0], extents[1], extents[4]}) > most_tokens || extents[0] * extents[1] > most_tokens ||
      extents[2] > most_layers || extents[3] > most_heads)
    throw UsageError("the limits are 2^20 tokens in a batch, 128 layers, 32 heads, and a vocabulary of 2^20");
  const auto narrowed = [](size_t extent) { return static_cast<unsigned>(extent); };
  return {narrowed(extents[2]), narrowed(extents[3]), narrowed(extents[4]),
          narrowed(std::max(usual_context, extents[1] + 1))};
}

// The host keeps the weights in floats, and what its reference has worked out for two sequences.
Footprint footprint_of(const ModelShape& shape, size_t batch, size_t capacity) {
  const size_t row = size_t{shape.layers} * shape.width(), cache = 2 * row * batch * capacity * sizeof(fp16);
  const size_t shared = shape.vector_elements() * sizeof(float);
  return {static_cast<double>(shared + shape.matrix_elements() * sizeof(fp16) + 2 * cache +
                              batch * shape.vocabulary * sizeof(float)),
          static_cast<double>(shared + (shape.matrix_elements() + 6 * row * capacity) * sizeof(float))};
}

Sampling sampling_of(const Case& c, unsigned vocabulary) {
  const bool has_top_k = c.has("--top-k");
  const double temperature = c.has("--temperature") ? c.real("--temperature", 0, 100) : has_top_k ? 1 : 0;
  const long long top_k = has_top_k ? std::min<long long>(c.integer("--top-k"), vocabulary) : vocabulary;
  return {static_cast<float>(temperature), static_cast<unsigned>(top_k), c.seed};
}

Option count_with_no_default(const char* name, const char* help) {
  Option option = Option::integer(name, help, 0, 1, most_tokens);
  option.preset.clear();
  return option;
}

Sweep sweep_of_contexts() {
  Sweep sweep{.at_each_block = of_124m(1, 256, "decode"), .blocks = {}, .times_against = "tokens in context"};
  for (const size_t length : {15, 63, 255, 1023}) sweep.sizes.push_back(of_124m(1, length, "decode"));
  return sweep;
}

}  // namespace

Description Gpt2::describe() {
  const auto prefill = [](Size size) { return Case{std::move(size), {{"--mode", "prefill"}}}; };
  std::vector<Case> awkward{{{1, 1, 1, 1, 257}},
                            {{1, 5, 2, 3, 301}, {{"--temperature", "2"}, {"--top-k", "40"}}},
                            {{1, 270, 1, 1, 1031}},
                            prefill({1, 3, 1, 1, 50}),
                            prefill({3, 1, 1, 1, 130}),
                            prefill({2, 67, 2, 1, 131}),
                            {{1, 131, 1, 2, 33}, {{"--mode", "prefill"}, {"--temperature", "0.7"}}}};
  if (on_gpu)
    awkward.insert(awkward.end(),
                   {{{1, 1023, 2, 25, 5003}}, {{1, 77, 1, 32, 999}}, prefill({5, 333, 2, 25, 5003})});
  return {
      .name = "gpt2",
      .title = "GPT-2",
      .standard = {of_124m(1, 256, "decode"), of_124m(8, 1024, "prefill")},
      .most_on_cpu = two_to_the(20),
      .awkward = awkward,
      .options =
          {Option::input_text("--prompt", "Continue this text, with the published weights")
               .only_with("--mode", "decode")
               .for_last_rung(),
           Option::text(
               "--model",
               "The model for --prompt: a Hugging Face id, or a folder (default openai-community/gpt2)")
               .shown_as("ID|DIR"),
           count_with_no_default("--tokens", "Add at most this many tokens to --prompt (default 32)"),
           Option::text("--temperature",
                        "Choose each token at random (see --seed), with probabilities softmax(logits / X). 0 "
                        "takes the likeliest token (default 0, or 1 with --top-k)")
               .shown_as("X"),
           count_with_no_default("--top-k", "Sample from only the N likeliest tokens"),
           Option::choice(
               "--mode",
               "Compute one token after LENGTH cached tokens (decode), or LENGTH tokens at once (prefill)",
               {"decode", "prefill"})},
      .score = {"items", "tokens/s", 1},
      .naming = {name_of_case, {"--mode"}},
      .footprint_of =
          [](const Case& c) { return footprint_of(shape_of(c), c.size.extent(0), c.size.extent(1) + 1); },
      .forecasts = false,
      .explained = {1, 8, 1, 1, 64},
      .sweep = sweep_of_contexts(),
      .steps = {.size_form = "BATCHxLENGTHxLAYERSxHEADSxVOCABULARY"},
      .has_ceiling = false};  // It depends on the mode.
}

Gpt2::Gpt2(const Case& chosen) {
  if (chosen.has("--prompt")) {
    const std::vector<size_t> published = open_model(chosen);
    ModelShape shape = shape_of({{1, 1, published[0], published[1], published[2]}, chosen.settings});
    shape.context = published[3];
    step.sampling = sampling_of(chosen, shape.vocabulary);
    read_prompt(chosen, shape.context);
    require_memory(model_name_, footprint_of(shape, 1, step.cache.capacity));
    weights_ = published_weights(shape, fetch_weights());  // They come last, once all else has proved right.
  } else {
    generate_case(chosen);
  }
  model = {weights_.shape,
           buffers.input<fp16>("matrices", weights_.matrices.size(),
                               [&](size_t i) { return __float2half(weights_.matrices[i]); }),
           buffers.input("vectors", weights_.vectors)};
  step.tokens = buffers.input("tokens", tokens_);
  step.cached_on_device = buffers.input("cached", std::vector{step.cached});
  step.logits = buffers.output<float>("logits", size_t{step.batch} * model.vocabulary);
  step.next_tokens = buffers.output<int>("next_tokens", step.batch);

  // The host is slow, so of a large batch it works out only the first sequence and the last.
  const bool is_large = Gpt2::work().flops > two_to_the(36);
  for (unsigned sequence = 0; sequence < step.batch && !is_predicted(); ++sequence) {
    if (!is_large || sequence == 0 || sequence + 1 == step.batch)
      references_.emplace(sequence, weights_.model());
  }
  bring_references_up_to_date();
  make_cache();
}

void Gpt2::generate_case(const Case& chosen) {
  for (const char* option : {"--model", "--tokens"}) {
    if (chosen.has(option)) throw UsageError(std::string(option) + " goes with --prompt");
  }
  const ModelShape shape = shape_of(chosen);
  step.sampling = sampling_of(chosen, shape.vocabulary);
  step.batch = chosen.size.extent(0);
  step.cached = is_decoding(chosen) ? chosen.size.extent(1) : 0;
  step.fresh = is_decoding(chosen) ? 1 : chosen.size.extent(1);
  step.cache.capacity = step.cached + step.fresh;
  weights_ = random_weights(shape, chosen.seed);
  const Random random(chosen.seed);
  for (size_t i = 0; i < size_t{step.batch} * step.cache.capacity; ++i)
    tokens_.push_back(random.between(0, static_cast<int>(shape.vocabulary) - 1, i));
}

// The cache starts with the reference's keys and values for the cached tokens, and with NaN in its other
// rows.
void Gpt2::make_cache() {
  Cache& cache = step.cache;
  cache.batch = step.batch, cache.width = model.width();
  const size_t count = size_t{2} * model.layers * cache.batch * cache.capacity * cache.width;
  if (step.cached == 0 && prompt_.empty()) {
    cache.elements = buffers.output<fp16>("cache", count);
    return;
  }
  const fp16* start = buffers.input<fp16>("cache_at_start", count, [&](size_t i) {
    const size_t position = i / cache.width % cache.capacity, array = i / cache.width / cache.capacity;
    if (position >= step.cached || is_predicted()) return __float2half(position >= step.cached ? NAN : 0);
    return __float2half(references_.at(0).cached(array / 2, array % 2, position)[i % cache.width]);
  });
  cache.elements = buffers.in_place("cache", start);
}

void Gpt2::bring_references_up_to_date() {
  for (auto& [sequence, reference] : references_) {
    const std::span<const int> own(&tokens_[size_t{sequence} * step.cache.capacity],
                                   step.cached + step.fresh);
    reference.extend(own.subspan(reference.length()));
  }
}

Model<float> Gpt2::model_in_floats() {
  if (!floats_) {
    const size_t bytes = weights_.matrices.size() * sizeof(float);
    try {
      floats_ = allocate_device(bytes);
    } catch (const UsageError&) {
      throw Skip("the weights do not fit in memory as floats");
    }
    check(cudaMemcpy(floats_.get(), weights_.matrices.data(), bytes, cudaMemcpyHostToDevice));
  }
  return {weights_.shape, static_cast<const float*>(floats_.get()), model.vectors};
}

// Every weight is read once, in 16 bits, and each row of the cache is read or written.
Work Gpt2::work() const {
  const size_t width = model.width(), rows = size_t{step.batch} * step.fresh,
               length = step.cached + step.fresh;
  const size_t in_layers = model.matrix_elements() - model.vocabulary * width;
  const size_t keys_seen = step.cached + (step.fresh + 1) / 2;  // on average
  return {.bytes = (model.matrix_elements() + 2 * width * model.layers * step.batch * length) * sizeof(fp16),
          .flops = 2 * rows * (in_layers + 2 * width * model.layers * keys_seen) +
                   2 * width * model.vocabulary * step.batch,
          .items = rows};
}

Facts Gpt2::input() const {
  Facts facts{{"layers", model.layers}, {"heads", model.heads},  {"vocabulary", model.vocabulary},
              {"batch", step.batch},    {"cached", step.cached}, {"fresh", step.fresh}};
  if (prompt_.empty()) return facts;
  return {{"model", model_name_}, facts[0], facts[1], facts[2], {"prompt_tokens", prompt_tokens_}};
}

Facts Gpt2::answer() const {
  if (!new_tokens_.empty()) return {{"tokens", new_tokens_}, {"text", text_}};
  const std::vector<int> chosen = download(step.next_tokens, step.batch);
  return {{"tokens", std::vector<long long>(chosen.begin(), chosen.end())}};
}

std::vector<Baseline> Gpt2::baselines() {
  if (!prompt_.empty()) return {};
  return {step.fresh == 1 ? copy_ceiling(work().bytes) : tensor_ceiling()};
}
