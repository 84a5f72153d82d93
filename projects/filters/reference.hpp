// The filters on the host. Each gives a sample for every byte of the result, with no padding.
#pragma once

#include <ladder/image.hpp>

constexpr int radius = 7, taps = 2 * radius + 1;

struct Weights {
  float of[taps];
};

// How much of red, green and blue is in gray, out of 256.
constexpr unsigned red_share = 77, green_share = 150, blue_share = 29;

Weights gaussian_weights(double sigma);

std::vector<float> blurred(const ladder::Image& picture, const Weights& weights);  // not rounded
std::vector<float> edges_of(const ladder::Image& picture);
std::vector<float> sharpened(const ladder::Image& picture);
std::vector<float> mixed(const ladder::Image& first, const ladder::Image& second, unsigned mix);
