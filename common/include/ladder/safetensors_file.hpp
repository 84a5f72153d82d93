// The .safetensors files in which models' weights are published. A model may be larger than the host's
// memory, so its tensors are read one at a time.
#pragma once

#include <ladder/size.hpp>
#include <map>
#include <string>
#include <vector>

namespace ladder {

struct StoredTensor {
  std::string path, type;
  Size shape;
  size_t first_byte, bytes;
};

// Returns the file's tensors by name. A file that is damaged or cut short is refused.
std::map<std::string, StoredTensor> list_safetensors(const std::string& path);

// Returns the values in row-major order. They may be stored as floats of any width.
std::vector<float> read_tensor(const StoredTensor& tensor);

}  // namespace ladder
