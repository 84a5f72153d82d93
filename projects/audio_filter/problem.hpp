// A filter of finite impulse response on each channel of a sound. It is centred, so it delays nothing.
#pragma once

#include <ladder/baselines/cufft_fir.hpp>
#include <ladder/exercise.hpp>
#include <ladder/sound.hpp>

using ladder::Fir;

class SoundFilter : public ladder::Problem {
 public:
  static constexpr size_t most_taps = 4095;

  Fir fir;

  static ladder::Description describe();
  explicit SoundFilter(const ladder::Case& chosen);

  ladder::Work work() const override;
  ladder::Facts input() const override;
  ladder::Facts answer() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;
  std::vector<ladder::Baseline> baselines() override;
  std::string remarks() const override { return remarks_; }
  std::vector<ladder::Panel> panels() const override;
  void write_output(const std::string& path) const override;

 private:
  std::vector<float> result(size_t channel) const;

  ladder::Sound sound_;
  std::vector<std::vector<float>> expected_;  // by channel
  double loudest_sum_;                        // the largest output that such loud samples allow
  bool is_charted_;
  std::string remarks_;
};
