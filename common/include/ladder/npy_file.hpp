// NumPy's .npy files, of float32.
#pragma once

#include <ladder/size.hpp>
#include <string>
#include <vector>

namespace ladder {

// The values are in row-major order.
struct Tensor {
  Size shape;
  std::vector<float> values;
};

// What a problem takes. Anything else is refused, with a message that says what was found.
struct TensorForm {
  std::string shape;  // in words, such as "(rows, columns)"
  // An extent of 0 stands for any. With no extents, there may be any number of axes.
  std::vector<size_t> extents{};
  float least = -1e9, most = 1e9;  // With these, a sum of squares cannot overflow a float.
};

Tensor load_npy(const std::string& path, const TensorForm& form);
void save_npy(const std::string& path, const Tensor& tensor);

}  // namespace ladder
