#include <ladder/text/lines.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace ladder {
namespace {

constexpr size_t most_cells = size_t{1} << 28;

bool is_blank(char c) { return c == ' ' || c == '\t'; }

bool starts_with_separator(std::string_view rest, char separator) {
  if (separator == loose_comma) return rest[0] == ',' && !(rest.size() > 1 && is_digit(rest[1]));
  return separator == blanks ? is_blank(rest[0]) : rest[0] == separator;
}

// A spreadsheet's #N/A is a cell: as a comment it would hide a missing value.
bool starts_with_comment(std::string_view rest) {
  constexpr std::string_view errors[] = {"#N/A", "#DIV/0!", "#NAME?", "#NUM!", "#REF!", "#VALUE!", "#NULL!"};
  return rest[0] == '#' &&
         std::ranges::none_of(errors, [&](std::string_view error) { return rest.starts_with(error); });
}

// Just past the quoted text, or networkx's {attributes}, that starts at `at`; `at` itself if neither does.
size_t skip_enclosed(std::string_view line, size_t at) {
  if (line.substr(at).starts_with('{')) return std::min(line.find('}', at), line.size() - 1) + 1;
  while (line.substr(at).starts_with('"')) {  // again after "", which stands for one quote
    const size_t closing = line.find('"', at + 1);
    if (closing == line.npos) throw bad_cell(line.substr(at), "has no closing quote on its line");
    at = closing + 1;
  }
  return at;
}

std::string_view unquote(std::string_view cell) {
  return cell.starts_with('"') && cell.ends_with('"') ? trim(cell.substr(1, cell.size() - 2)) : cell;
}

}  // namespace

std::string_view plain_text_of(std::string_view bytes, const char* subject) {
  constexpr std::pair<std::string_view, const char*> signatures[] = {
      {"\x1f\x8b", "a gzip file; unpack it first"},
      {"BZh", "a bzip2 file; unpack it first"},
      {"\xfd\x37zXZ", "an xz file; unpack it first"},
      {"\x28\xb5\x2f\xfd", "a zstd file; unpack it first"},
      {"PK\x03\x04", "a zip file or a workbook; unpack it, or save it as CSV"},
      {"\xff\xfe", "UTF-16 text; save it as UTF-8"},
      {"\xfe\xff", "UTF-16 text; save it as UTF-8"}};
  for (const auto& [signature, cause] : signatures) {
    if (bytes.starts_with(signature)) throw UsageError(cause);
  }
  if (bytes.substr(0, 4096).find('\0') != bytes.npos)
    throw UsageError(fmt::format("a binary file or UTF-16 text; {} must be plain text", subject));
  return bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

std::string printable(std::string_view cell) {
  std::string shown(cell.substr(0, 30));
  std::ranges::replace(shown, '\t', ' ');
  std::ranges::replace_if(
      shown, [](unsigned char c) { return !std::isprint(c); }, '?');
  return shown.size() < cell.size() ? shown + "..." : shown;
}

BadLine bad_cell(std::string_view cell, std::string_view complaint) {
  return {cell, fmt::format("'{}' {}", printable(cell), complaint)};
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string_view take_line(std::string_view& text) {
  const auto end = std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  return line;
}

size_t line_number(std::string_view text, const char* place) {
  size_t line = 1;
  for (take_line(text); !text.empty() && text.data() <= place; take_line(text)) ++line;
  return line;
}

void Row::split(std::string_view line, char separator) {
  line_ = line;
  cells_.clear();
  padded_size_ = 0;
  if (!has_content(line)) return;
  for (size_t at = 0; at <= line.size(); ++at) {
    while (at < line.size() && is_blank(line[at]) && (separator != '\t' || line[at] == ' ')) ++at;
    const size_t start = at;
    for (at = skip_enclosed(line, at); at < line.size(); ++at) {
      if (is_digit(line[at])) continue;  // nearly always, so it is asked first
      if (starts_with_comment(line.substr(at))) line = line.substr(0, at);
      if (at == line.size() || starts_with_separator(line.substr(at), separator)) break;
    }
    const std::string_view cell = trim(line.substr(start, at - start));
    if (!cell.empty() || separator != blanks) cells_.push_back(unquote(cell));
    if (size() > most_cells) throw BadLine(line, "more columns than the limit of 2^28");
  }
  padded_size_ = size();
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

bool has_content(std::string_view line) {
  if (!line.empty() && is_digit(line[0])) return true;
  const size_t first = line.find_first_not_of(" \t,;\"");
  return first != line.npos && line[first] != '%' && !starts_with_comment(line.substr(first));
}

std::string_view take_content_line(std::string_view& text) {
  while (!text.empty()) {
    if (const std::string_view line = take_line(text); has_content(line)) return line;
  }
  return text;
}

}  // namespace ladder
