// Writing text: from --prompt to tokens, and the loop that adds one token after another. text.py has the
// hub's client and the tokenizer.
#include <algorithm>
#include <ladder/files.hpp>
#include <ladder/script.hpp>

#include "problem.hpp"

using namespace ladder;

namespace {

constexpr const char *script = "projects/gpt2/text.py", *usual_model = "openai-community/gpt2";
constexpr size_t usual_tokens = 32;

std::vector<int> numbers_for(const std::vector<std::string>& question) {
  std::vector<int> numbers;
  for (const std::string& word : ask_script(script, question)) numbers.push_back(std::stoi(word));
  return numbers;
}

}  // namespace

std::vector<size_t> Gpt2::open_model(const Case& chosen) {
  model_name_ = chosen.has("--model") ? chosen.text("--model") : usual_model;
  const std::vector<int> config = numbers_for({"open", model_name_});
  end_of_text_ = config.back();
  return {config.begin(), config.end() - 1};
}

void Gpt2::read_prompt(const Case& chosen, unsigned context) {
  prompt_ = chosen.text("--prompt");
  tokens_wanted_ = chosen.has("--tokens") ? chosen.integer("--tokens") : usual_tokens;
  tokens_ = numbers_for({"encode", prompt_});
  if (tokens_.size() > context) {
    throw UsageError("--prompt has " + plural(tokens_.size(), "token") + ", and the model's context holds " +
                     std::to_string(context));
  }
  prompt_tokens_.assign(tokens_.begin(), tokens_.end());
  step.batch = 1, step.fresh = tokens_.size();
  step.cache.capacity = std::min<size_t>(step.fresh + tokens_wanted_ - 1, context);
  tokens_.resize(step.cache.capacity);
}

std::vector<std::string> Gpt2::fetch_weights() { return ask_script(script, {"weights"}); }

// The prompt's step has been run and checked. Each token that it and later steps choose is the next step's
// input.
bool Gpt2::play(const RunRung& run_rung) {
  if (prompt_.empty() || !new_tokens_.empty()) return false;
  const auto show = [](const std::vector<std::string>& question) {
    stream_text(ask_script(script, question).at(0));
  };
  show({"show", prompt_});
  while (true) {
    const int token = download(step.next_tokens, 1)[0];
    new_tokens_.push_back(token);
    show({"decode", std::to_string(token)});
    if (token == end_of_text_ || step.cached + step.fresh == step.cache.capacity) break;
    step.cached += step.fresh, step.fresh = 1;
    tokens_[step.cached] = token;
    buffers.overwrite_input(step.tokens, tokens_.data());
    buffers.overwrite_input(step.cached_on_device, &step.cached);
    run_rung();
  }
  const std::vector<std::string> ending = ask_script(script, {"end"});
  stream_text(ending.at(0) + "\n\n");
  text_ = ending.at(1);
  buffers.advance_starts();
  bring_references_up_to_date();
  // The last step is then checked too, and through the cache so are all before it.
  return new_tokens_.size() > 1;
}

std::string Gpt2::remarks() const {
  if (new_tokens_.empty() || new_tokens_.size() == tokens_wanted_) return "";
  return new_tokens_.back() == end_of_text_ ? "  The model ended its text.\n"
                                            : "  The model's context is full.\n";
}
