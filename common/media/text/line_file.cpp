#include <fmt/format.h>

#include <ladder/files.hpp>
#include <ladder/line_file.hpp>

#include <ladder/text/lines.hpp>

namespace ladder {

constexpr size_t most_file_bytes = size_t{4} << 30;

LineFile load_lines(const std::string& path, size_t most_lines) {
  const std::string bytes = read_file(path, most_file_bytes);
  return read_text(path, bytes, "a file of lines", [&](std::string_view text) {
    if (text.empty()) throw UsageError("the file is empty");
    LineFile lines;
    lines.text.reserve(text.size());
    while (!text.empty()) {
      if (lines.count() == most_lines)
        throw UsageError(fmt::format("more than the limit of {} lines", most_lines));
      lines.text += take_line(text);
      lines.starts.push_back(lines.text.size());
    }
    note_input({path, FileKind::other, plural(lines.count(), "line") + ", each taken whole; no header"});
    return lines;
  });
}

}  // namespace ladder
