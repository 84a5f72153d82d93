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
  std::string shape{};  // in words, such as "(rows, columns)"
  // An extent of 0 stands for any. With no extents, there may be any number of axes.
  std::vector<size_t> extents{};
  float least = -1e9, most = 1e9;  // With these, a sum of squares cannot overflow a float.
  bool converts = false;           // Integers and doubles are then taken too, and rounded to floats.
};

// Writes a shape as NumPy does: (2, 3), or (6,).
inline std::string tuple_of(const Size& shape) {
  std::string extents;
  for (const size_t extent : shape.extents)
    extents.append(extents.empty() ? "" : ", ").append(std::to_string(extent));
  return std::string("(").append(extents).append(shape.extents.size() == 1 ? ",)" : ")");
}

Tensor load_npy(const std::string& path, const TensorForm& form);
void save_npy(const std::string& path, const Tensor& tensor);

}  // namespace ladder
