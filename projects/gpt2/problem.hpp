// One step of GPT-2: given some tokens, choose the next. With a prompt, steps follow each other and write
// text.
#pragma once

#include <ladder/tensor/sequence.cuh>
#include <map>

#include "reference.hpp"
#include "weights.hpp"

class Gpt2 : public ladder::Problem {
 public:
  Model<fp16> model{};
  Step step{};
  std::map<unsigned, SequenceGraph> graphs;  // by the step's number of fresh tokens

  // Only the first two rungs want this much memory. So the first call, which is never timed, uploads it.
  Model<float> model_in_floats();

  static ladder::Description describe();
  explicit Gpt2(const ladder::Case& chosen);

  ladder::Work work() const override;
  ladder::Facts input() const override;
  ladder::Facts answer() const override;
  std::string remarks() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;
  std::vector<ladder::Baseline> baselines() override;
  bool play(const ladder::RunRung& run_rung) override;

 private:
  void generate_case(const ladder::Case& chosen);
  void make_cache();
  void bring_references_up_to_date();

  // These are in generate.cpp, with play(). open_model returns the layers, heads, vocabulary and context.
  std::vector<size_t> open_model(const ladder::Case& chosen);
  void read_prompt(const ladder::Case& chosen, unsigned context);
  static std::vector<std::string> fetch_weights();

  // These are in check.cpp.
  ladder::Mistake find_mistake_in(unsigned sequence, const Reference& reference) const;
  ladder::Mistake find_wrong_choice(unsigned sequence) const;

  HostWeights weights_;
  ladder::DeviceMemory floats_;
  std::vector<int> tokens_;
  std::map<unsigned, Reference> references_;  // by sequence

  // These are empty or 0 unless there is a prompt.
  std::string model_name_, prompt_, text_;
  std::vector<long long> prompt_tokens_, new_tokens_;
  size_t tokens_wanted_ = 0;
  int end_of_text_ = 0;
};
