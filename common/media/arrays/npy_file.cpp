// A .npy file is a signature, a version, a header that is a Python dict, and then the elements.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <ladder/files.hpp>
#include <ladder/npy_file.hpp>
#include <ladder/numbers.hpp>
#include <regex>

#include "element_types.hpp"

namespace ladder {
namespace {

constexpr std::string_view signature = "\x93NUMPY";
constexpr size_t most_bytes = two_to_the(32), most_header_bytes = 4096;

struct Header {
  std::string type;
  bool is_column_major;
  Size shape;
  size_t end;  // The elements start here.
};

Header header_of(std::string_view file) {
  if (file.starts_with("PK"))
    throw UsageError("this is an archive, from np.savez or torch.save; save one array with np.save");
  if (!file.starts_with(signature)) throw UsageError("this is not a .npy file; write one with np.save");
  const auto damaged = [] { return UsageError("its header is damaged or cut short"); };
  if (file.size() < signature.size() + 6) throw damaged();
  const size_t length_bytes = file[signature.size()] == 1 ? 2 : 4,
               start = signature.size() + 2 + length_bytes;
  uint32_t length = 0;
  std::memcpy(&length, &file[start - length_bytes], length_bytes);
  if (length > std::min(file.size() - start, most_header_bytes)) throw damaged();

  const std::string text(file.substr(start, length));
  const auto field = [&](const std::string& name, const std::string& value) {
    std::smatch found;
    if (!std::regex_search(text, found, std::regex(name + R"(['"]\s*:\s*)" + value))) throw damaged();
    return found.str(1);
  };
  Header header{field("descr", R"(['"]?([^'"]*))"),
                field("fortran_order", "(True|False)") == "True",
                {},
                start + length};
  const std::string extents = field("shape", R"(\(([\d, L]*)\))");
  const std::regex digits(R"(\d+)");
  for (std::sregex_iterator extent(extents.begin(), extents.end(), digits), end; extent != end; ++extent)
    header.shape.extents.push_back(parse_integer<size_t>(extent->str()).value_or(SIZE_MAX));
  return header;
}

// Returns NumPy's name for a type such as <f8.
std::string name_of_type(const std::string& type) {
  if (type == "|b1") return "bool";
  constexpr std::pair<char, const char*> kinds[] = {
      {'f', "float"}, {'i', "int"}, {'u', "uint"}, {'c', "complex"}};
  for (const auto& [letter, kind] : kinds) {
    if (type.size() < 3 || type[1] != letter) continue;
    if (const auto bytes = parse_integer<uint8_t>(type.substr(2)))
      return fmt::format("{}{}", kind, 8 * *bytes);
  }
  return "of another type";
}

const ElementType& element_type_of(const Header& header, const TensorForm& form) {
  const std::string name = name_of_type(header.type);
  const ElementType* type = find_element_type(name);
  if (type && (form.converts || name == "float32")) return *type;
  if (form.converts) throw UsageError("its elements must be integers or floats");
  throw UsageError(fmt::format("its elements are {}, and must be float32; save x.astype(np.float32)", name));
}

void require_form(const Header& header, const TensorForm& form) {
  const std::vector<size_t>& extents = header.shape.extents;
  const auto suits = [](size_t extent, size_t wanted) { return wanted == 0 || extent == wanted; };
  if (extents.empty() || !(form.extents.empty() || std::ranges::equal(extents, form.extents, suits)))
    throw UsageError(fmt::format("its shape is {}, and must be {}", tuple_of(header.shape), form.shape));
}

// np.save keeps a transposed array in column-major order.
std::vector<float> in_row_major_order(const std::vector<float>& stored, const Size& shape) {
  std::vector<float> values(stored.size());
  for (size_t i = 0; i < values.size(); ++i) {
    size_t index = 0, rest = i;
    for (const size_t extent : shape.extents) {
      index = index * extent + rest % extent;
      rest /= extent;
    }
    values[index] = stored[i];
  }
  return values;
}

Tensor parse(std::string& file, const TensorForm& form) {
  const Header header = header_of(file);
  const ElementType& type = element_type_of(header, form);
  require_form(header, form);
  const std::span<char> elements = std::span(file).subspan(header.end);
  type.require_whole(header.shape, elements.size());
  if (header.type[0] == '>') type.reverse_each(elements);
  std::vector<float> values(header.shape.count());
  type.convert(elements.data(), values);
  if (header.is_column_major) values = in_row_major_order(values, header.shape);

  const auto stray =
      std::ranges::find_if_not(values, [&](float x) { return x >= form.least && x <= form.most; });
  if (stray != values.end()) {
    throw UsageError(fmt::format("x.flat[{}] is {}, and values must be from {:g} to {:g}",
                                 stray - values.begin(), *stray, form.least, form.most));
  }
  return {header.shape, std::move(values)};
}

}  // namespace

Tensor load_npy(const std::string& path, const TensorForm& form) {
  std::string file = read_file(path, most_bytes);
  Tensor tensor = naming_file(path, [&] { return parse(file, form); });
  // No result can be turned back into its input, so none may replace the file.
  note_input({path, FileKind::other,
              (form.converts ? "an array of shape " : "float32, of shape ") + tuple_of(tensor.shape)});
  return tensor;
}

void save_npy(const std::string& path, const Tensor& tensor) {
  std::string header =
      fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': {}, }}", tuple_of(tensor.shape));
  // The elements start at a multiple of 64 bytes.
  header.append(63 - (signature.size() + 4 + header.size()) % 64, ' ').push_back('\n');
  std::string file(signature);
  file += {1, 0, static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
  file.append(header).append(reinterpret_cast<const char*>(tensor.values.data()),
                             tensor.values.size() * sizeof(float));
  write_file(path, file, FileKind::array);
}

}  // namespace ladder
