#pragma once

#include <array>
#include <cstdint>
#include <ladder/problem.hpp>

namespace ladder {

// The shape of an RGB image whose rows begin `stride` pixels apart. A gray result has the same stride.
struct Rows {
  int width, height, stride;
};

#ifdef LADDER_WITH_NPP
// nppiNot, which flips every byte.
Baseline npp_invert(const uint8_t* in, uint8_t* out, size_t row_bytes, size_t height);
// nppiFilterBoxBorder on RGB, and its form for large windows. Both repeat the edge pixels outwards.
Baseline npp_blur(const uint8_t* in, uint8_t* out, size_t width, size_t height, size_t pitch, int radius);
Baseline npp_blur_advanced(const uint8_t* in, uint8_t* out, size_t width, size_t height, size_t pitch,
                           int radius);
// The separable nppiFilterGaussAdvancedBorder, with weights that are on the device.
Baseline npp_gauss(const uint8_t* in, uint8_t* out, Rows rows, const float* weights, int taps);
// The same blur as nppiFilterRowBorder32f and then nppiFilterColumnBorder32f, with bytes between them.
Baseline npp_two_passes(const uint8_t* in, uint8_t* out, Rows rows, const float* weights, int taps);
// Makes three NPP calls: RGB to gray with `weights`, gray to |gx| + |gy| in 16 bits, and that to bytes.
Baseline npp_sobel(const uint8_t* in, uint8_t* out, Rows rows, std::array<float, 3> weights);
Baseline npp_sharpen(const uint8_t* in, uint8_t* out, Rows rows);
// nppiAlphaCompC. The mix is the second image's share, out of 255.
Baseline npp_crossfade(const uint8_t* first, const uint8_t* second, uint8_t* out, Rows rows, int mix);
#else
constexpr MissingLibrary npp_invert = without_library("npp"), npp_blur = npp_invert, npp_gauss = npp_invert,
                         npp_sobel = npp_invert, npp_sharpen = npp_invert, npp_crossfade = npp_invert,
                         npp_blur_advanced = without_library("npp_advanced"),
                         npp_two_passes = without_library("npp_two_passes");
#endif

}  // namespace ladder
