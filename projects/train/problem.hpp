// A rung is one step of training. Once all are right, the last trains the network, and they are checked
// again.
#pragma once

#include <ladder/tensor/sequence.cuh>

#include "data.hpp"
#include "network.hpp"

class Training : public ladder::Problem {
 public:
  Network network{};
  SequenceGraph graph;

  static ladder::Description describe();
  explicit Training(const ladder::Case& chosen);

  ladder::Work work() const override;
  ladder::Facts input() const override;
  ladder::Facts answer() const override;
  std::string remarks() const override;
  std::vector<ladder::Panel> panels() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;
  std::vector<ladder::Baseline> baselines() override;
  void write_output(const std::string& path) const override;
  bool play(const ladder::RunRung& run_rung) override;

 private:
  void lay_out_layers(unsigned hidden);
  std::vector<size_t> places_of_unpadded() const;
  std::vector<float> first_parameters(const ladder::Case& chosen) const;
  void load_batch(const Examples& examples, const std::function<size_t()>& next_example);
  size_t next_for_training();
  double accuracy_on_held_out(const ladder::RunRung& run_rung);

  DataSet data_;
  Optimiser start_{};  // as it was before the step
  uint64_t seed_;
  size_t steps_, examples_taken_ = 0;
  std::vector<size_t> order_;  // of this pass through the examples
  std::vector<double> losses_;
  std::optional<double> accuracy_;
};

// It is in check.cpp.
ladder::Mistake find_mistake_in_step(const Network& network, const Optimiser& start);
