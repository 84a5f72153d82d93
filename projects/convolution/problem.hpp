// A convolution layer. A pixel of the input has many *channels*. Each *filter* is a small square of weights
// for all of them, and gives one channel of the output:
//
//   out[image][y][x][filter] = the sum over dy, dx and channel of
//       in[image][y * stride - padding + dy][x * stride - padding + dx][channel] *
//       weights[filter][dy][dx][channel]
//
// Outside the image, the input is zero. This order of the axes, with the channels last, is called *NHWC*.
#pragma once

#include <ladder/problems/tensors.hpp>
#include <ladder/tensor/matrix.cuh>

using namespace ladder::tensor;

// The input's pixels under a filter, for one pixel of the output. Its corner may lie outside the image.
struct Window {
  int image, top, left;
};

struct Layer {
  int images, height, width;
  int side, stride, padding;  // A filter has side x side positions, its *taps*.
  int out_height, out_width;
  Matrix<const bf16> in;       // a row of channels for each pixel
  Matrix<const bf16> weights;  // a row for each filter
  Matrix<bf16> out;            // a row for each pixel

  __host__ __device__ int channels() const { return in.columns; }
  __host__ __device__ int filters() const { return weights.rows; }

  __host__ __device__ Window window_of(unsigned pixel) const {
    const int row = pixel / out_width, column = pixel % out_width;
    return {row / out_height, row % out_height * stride - padding, column * stride - padding};
  }

  // Returns the row of `in` that lies under a tap, or -1 outside the images.
  __host__ __device__ int pixel_under(Window window, int dy, int dx) const {
    const int y = window.top + dy, x = window.left + dx;
    const bool is_inside = window.image < images && y >= 0 && y < height && x >= 0 && x < width;
    return is_inside ? (window.image * height + y) * width + x : -1;
  }
};

class Convolution : public ladder::Problem {
 public:
  Layer layer{};

  static ladder::Description describe();
  explicit Convolution(const ladder::Case& chosen);

  ladder::Facts input() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;
  std::vector<ladder::Baseline> baselines() override;
  void write_output(const std::string& path) const override;

 private:
  ladder::Size out_shape() const;

  ladder::RowReference reference_;
};
