// An instrument, with a step for each sample of its sound. The state is two planes of floats: each spot's
// displacement, and its velocity. For air they are the potential and the pressure.
#pragma once

#include <ladder/simulation.hpp>

#include "instrument.hpp"

// What the kernels need of an instrument.
struct Body {
  int width, cells;
  const Spot* spots;
  Medium medium;
  int microphone;
};

class Drum : public ladder::SimulationOf<float> {
 public:
  const Instrument instrument;
  Body body;
  float* samples;  // one for each step
  int* counter;    // room for a rung's own use

  std::vector<float> sound;  // all that advance() has made, if `listens`
  bool listens;

  static ladder::Description describe();
  explicit Drum(const ladder::Case& chosen);

  ladder::Work work() const override;
  ladder::Facts input() const override;
  ladder::Facts answer() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;
  void write_output(const std::string& path) const override;

  void advance(int count, const ladder::RunRung& run_rung) override;
  void draw(const ladder::Canvas& canvas) const override;  // in picture.cu

 private:
  Drum(const ladder::Case& chosen, Instrument made);

  void solve(ladder::Patch& patch) const override;
  double tolerance() const override;
  bool must_play() const override { return listens || Simulation::must_play(); }

  mutable std::vector<double> expected_samples_;
};
