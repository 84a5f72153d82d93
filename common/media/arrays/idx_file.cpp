// An IDX file is two zeros, the elements' type, the number of axes, each extent in 4 bytes, and then the
// elements. All its numbers are big-endian.
#include <algorithm>
#include <cmath>
#include <ladder/files.hpp>
#include <ladder/idx_file.hpp>
#include <map>

#include "element_types.hpp"

namespace ladder {
namespace {

constexpr size_t most_idx_bytes = two_to_the(30);

Tensor parse_idx(std::string& file) {
  if (file.starts_with("\x1f\x8b")) throw UsageError("it is compressed; unpack it with gunzip");
  static const std::map<char, const char*> types{{8, "uint8"},  {9, "int8"},     {11, "int16"},
                                                 {12, "int32"}, {13, "float32"}, {14, "float64"}};
  if (file.size() < 4 || file[0] != 0 || file[1] != 0 || !types.contains(file[2]) || file[3] == 0)
    throw UsageError("this is neither an IDX file, as MNIST's are, nor a .npy file");
  const ElementType& type = *find_element_type(types.at(file[2]));
  const size_t start = 4 + 4 * size_t{static_cast<uint8_t>(file[3])};
  if (file.size() < start) throw UsageError("its header is cut short");
  Size shape;
  for (size_t at = 4; at < start; at += 4) {
    size_t& extent = shape.extents.emplace_back();
    for (const char byte : file.substr(at, 4)) extent = extent << 8 | static_cast<uint8_t>(byte);
  }
  const std::span<char> elements = std::span(file).subspan(start);
  type.require_whole(shape, elements.size());
  type.reverse_each(elements);
  std::vector<float> values(shape.count());
  type.convert(elements.data(), values);
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
    throw UsageError("it has a value that is not finite");
  return {shape, std::move(values)};
}

}  // namespace

Tensor load_idx_or_npy(const std::string& path) {
  std::string file = read_file(path, most_idx_bytes);
  if (file.starts_with("\x93NUMPY") || file.starts_with("PK")) return load_npy(path, {.converts = true});
  Tensor tensor = naming_file(path, [&] { return parse_idx(file); });
  note_input({path, FileKind::other, "an array of shape " + tuple_of(tensor.shape)});
  return tensor;
}

}  // namespace ladder
