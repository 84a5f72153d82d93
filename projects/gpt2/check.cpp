// Holds a rung's logits, its new rows of the cache and its choice of token to the reference.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "problem.hpp"

using namespace ladder;

namespace {

double deviation_of(std::span<const float> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const float value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / count);
}

}  // namespace

// A layer rounds to fp16 about ten times, each by up to 2^-11, and such errors grow as the root of their
// number. The tolerance is four times that, of a row's deviation. Trained weights have a few very large
// activations, and get four times as much again.
Mistake Gpt2::find_mistake_in(unsigned sequence, const Reference& reference) const {
  const double share = (prompt_.empty() ? 4 : 16) * 0x1p-11 * std::sqrt(10.0 * model.layers + 4);
  const auto tolerance_for = [&](std::span<const float> row) {
    return Tolerance{share * std::max(deviation_of(row), 1.0), share / 8};
  };
  const auto compare_row = [&](const std::string& name, const auto* got, std::span<const float> expected) {
    return compare(
        name, got, expected.size(), [&](size_t i) { return expected[i]; }, tolerance_for(expected));
  };
  const unsigned position = step.cached + step.fresh - 1;
  for (unsigned layer = 0; layer < model.layers; ++layer) {
    for (const Cache::Kind kind : {Cache::keys, Cache::values}) {
      const std::string name =
          "layer " + std::to_string(layer) + (kind == Cache::keys ? "'s last key" : "'s last value");
      const fp16* row = step.cache.row_of(layer, kind, sequence, position);
      if (Mistake mistake = compare_row(name, row, reference.cached(layer, kind, position))) return mistake;
    }
  }
  const float* logits = step.logits + size_t{sequence} * model.vocabulary;
  std::vector<float> expected = reference.logits();
  // Most of a trained model's error is a shift of all its logits, which changes no choice.
  if (!prompt_.empty()) {
    const double shift =
        (sum_of<double>(logits, model.vocabulary) - std::accumulate(expected.begin(), expected.end(), 0.0)) /
        model.vocabulary;
    for (float& logit : expected) logit += static_cast<float>(std::clamp(shift, -1.0, 1.0));
  }
  return compare_row("logits[" + std::to_string(sequence) + "]", logits, expected);
}

// Two logits may be closer than their errors. So the choice is judged by the rung's own logits.
Mistake Gpt2::find_wrong_choice(unsigned sequence) const {
  const std::vector<float> logits =
      download(step.logits + size_t{sequence} * model.vocabulary, model.vocabulary);
  const std::string own = "[" + std::to_string(sequence) + "]";
  if (!std::ranges::all_of(logits, [](float logit) { return std::abs(logit) < 1e6; }))
    return "logits" + own + " has a NaN, or a value that was never written";
  const Sampling& sampling = step.sampling;
  std::vector<float> sorted = logits;
  std::ranges::nth_element(sorted, sorted.begin() + sampling.top_k - 1, std::greater());
  std::vector<double> scores(logits.size(), -INFINITY);
  for (unsigned token = 0; token < logits.size(); ++token) {
    if (logits[token] < sorted[sampling.top_k - 1]) continue;
    scores[token] =
        logits[token] + sampling.temperature * sampling.noise(sequence, step.cached + step.fresh, token);
  }
  const long long best = std::ranges::max_element(scores) - scores.begin(),
                  got = download(step.next_tokens + sequence, 1)[0];
  const double slack = sampling.temperature > 0 ? 1e-5 * (sampling.temperature + std::abs(scores[best])) : 0;
  if (got >= 0 && got < std::ssize(scores) && scores[got] >= scores[best] - slack) return std::nullopt;
  return describe_difference("next_tokens", sequence, best, got);
}

Mistake Gpt2::find_mistake(Kind) const {
  for (const auto& [sequence, reference] : references_) {
    if (Mistake mistake = find_mistake_in(sequence, reference)) return mistake;
  }
  for (unsigned sequence = 0; sequence < step.batch; ++sequence) {
    if (Mistake mistake = find_wrong_choice(sequence)) return mistake;
  }
  return std::nullopt;
}
