// The picture that day 5's kernels work on. problem.cpp loads, checks and saves it.
#pragma once

#include <ladder/problems/picture.hpp>

#include "reference.hpp"

// Three bytes a pixel, whatever the file held. Each row of the input is padded with zeros to a multiple of 16
// bytes, so that all are aligned. What a kernel leaves in the output's padding does not matter.
struct Pictures {
  const uint8_t* in;
  uint8_t* out;
  int width, height, radius;
  size_t pitch;  // bytes from one row to the next
};

class Blur : public ladder::Problem {
 public:
  static constexpr int largest_radius = 128;  // 16 bits then just hold the sum of a window's one column

  Pictures pictures;
  ushort4* column_sums;  // room for one for each pixel

  // For the rungs that add up every box in full.
  void skip_if_boxes_take_minutes() const;

  static ladder::Description describe();
  explicit Blur(const ladder::Case& chosen);

  ladder::Work work() const override;
  ladder::Facts input() const override;
  ladder::Facts answer() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;
  std::vector<ladder::Baseline> baselines() override;
  void write_output(const std::string& path) const override;

 private:
  ladder::Image result() const;

  ladder::Image picture_;
  BoxSums box_sums_;
  std::vector<uint8_t> expected_;
  mutable std::vector<uint8_t> expected_of_npp_;  // made when first needed, since NPP may be absent
};
