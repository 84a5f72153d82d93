// A filter on an RGB image. Past an edge, the pixel on the edge repeats.
#pragma once

#include <ladder/problems/picture.hpp>
#include <ladder/reel.hpp>

#include "reference.hpp"

// Rows begin `stride` pixels apart, which is a multiple of 16. What lies past a row's end means nothing.
struct Pictures {
  const uint8_t* in;
  uint8_t* out;  // RGB too, but for Sobel's edges, which are a byte each
  int width, height, stride;

  __host__ __device__ size_t pixel_at(int x, int y) const { return static_cast<size_t>(y) * stride + x; }
  __host__ __device__ size_t bytes() const { return 3 * pixel_at(0, height); }
};

class Filter : public ladder::Problem {
 public:
  static constexpr double usual_sigma = 2.5;

  Pictures pictures;

  // For the Gaussian.
  double sigma;
  Weights weights;
  const float* device_weights = nullptr;
  float* between_passes = nullptr;  // room for a float for each byte of the image

  // For the crossfade.
  const uint8_t* second = nullptr;
  unsigned mix;  // the second image's share, out of 255

  static ladder::Description describe();
  explicit Filter(const ladder::Case& chosen);

  ladder::Work work() const override;
  ladder::Facts input() const override;
  ladder::Facts answer() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;
  std::vector<ladder::Baseline> baselines() override;
  bool play(const ladder::RunRung& run_rung) override;
  void write_output(const std::string& path) const override;

 private:
  const uint8_t* upload(const char* name, const ladder::Image& picture);
  ladder::Image result() const;
  size_t channels_out() const { return name_ == "sobel" ? 1 : 3; }

  std::string name_;
  int frames_;  // of the GIF, if there is to be one
  ladder::Image picture_;
  bool is_gray_;
  std::vector<float> expected_;
  ladder::Reel reel_;
};
