// A .safetensors file is the length of its header in 8 bytes, the header in JSON, and then the elements.
#include <filesystem>
#include <fstream>
#include <ladder/files.hpp>
#include <ladder/safetensors_file.hpp>
#include <nlohmann/json.hpp>

#include "element_types.hpp"

namespace ladder {
namespace {

constexpr uint64_t most_json_bytes = 100'000'000;  // The format sets this limit.

std::string read_bytes(const std::string& path, size_t first, size_t count) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes(count, '\0');
  if (!file.seekg(static_cast<std::streamoff>(first)).read(bytes.data(), static_cast<std::streamsize>(count)))
    throw UsageError(file.is_open() ? "it is cut short; fetch it again" : "it cannot be opened");
  return bytes;
}

std::map<std::string, StoredTensor> parse(const std::string& path) {
  uint64_t length = 0;
  const std::string start = read_bytes(path, 0, sizeof length);
  if (start == "version ") throw UsageError("it only points to the weights; fetch them with git lfs pull");
  start.copy(reinterpret_cast<char*>(&length), sizeof length);
  if (length > most_json_bytes) throw UsageError("this is not a .safetensors file");
  const auto header = nlohmann::json::parse(read_bytes(path, sizeof length, length));
  const size_t data_start = sizeof length + length,
               data_bytes = std::filesystem::file_size(path) - data_start;

  std::map<std::string, StoredTensor> tensors;
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") continue;
    const auto [begin, end] = entry.at("data_offsets").get<std::pair<size_t, size_t>>();
    if (begin > end) throw UsageError("its header is damaged");
    if (end > data_bytes) throw UsageError("it is cut short; fetch it again");
    StoredTensor tensor{path, entry.at("dtype").get<std::string>(), {}, data_start + begin, end - begin};
    entry.at("shape").get_to(tensor.shape.extents);
    tensors.emplace(name, std::move(tensor));
  }
  return tensors;
}

}  // namespace

std::map<std::string, StoredTensor> list_safetensors(const std::string& path) {
  return naming_file(path, [&] {
    try {
      auto tensors = parse(path);
      note_input({path, FileKind::other, plural(tensors.size(), "tensor")});
      return tensors;
    } catch (const nlohmann::json::exception&) {
      throw UsageError("its header is damaged");
    }
  });
}

std::vector<float> read_tensor(const StoredTensor& tensor) {
  static const std::map<std::string, std::string> floats{
      {"F64", "float64"}, {"F32", "float32"}, {"F16", "float16"}, {"BF16", "bfloat16"}};
  return naming_file(tensor.path, [&] {
    if (!floats.contains(tensor.type)) throw UsageError("its weights must be of F64, F32, F16 or BF16");
    const ElementType& type = *find_element_type(floats.at(tensor.type));
    type.require_whole(tensor.shape, tensor.bytes);
    std::vector<float> values(tensor.bytes / type.bytes);
    type.convert(read_bytes(tensor.path, tensor.first_byte, tensor.bytes).data(), values);
    return values;
  });
}

}  // namespace ladder
