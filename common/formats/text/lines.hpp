// A file's text as lines and cells. All are views of the file's bytes, so each knows its own line.
#pragma once

#include <ladder/errors.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace ladder {

// The loader adds the file's name and the line that `place` is on. Lines are counted only then.
struct BadLine : UsageError {
  BadLine(std::string_view where, const std::string& cause) : UsageError(cause), place(where.data()) {}
  const char* place;
};

// The text in a file's bytes, without a byte-order mark. Refuses archives, UTF-16 and other binary data.
std::string_view plain_text_of(std::string_view bytes, const char* subject);

// The cause is "'the cell' complaint", with the cell cut short and safe to print.
BadLine bad_cell(std::string_view cell, std::string_view complaint);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool has(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }
std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

// Removes the first line from `text`, with its LF, CR LF or CR.
std::string_view take_line(std::string_view& text);

// The cells of one line, without their quotes and padding.
class Row {
 public:
  Row() = default;
  Row(std::string_view line, char separator) { split(line, separator); }

  // A `separator` of ' ' stands for any run of spaces and tabs. Cells past `most_cells` are left out.
  void split(std::string_view line, char separator, size_t most_cells = 1024);

  // Empty cells at the end do not count, so a blank line or a comment has none.
  size_t size() const { return cells_.size(); }
  std::string_view operator[](size_t column) const {
    return column < size() ? cells_[column] : line_.substr(0, 0);
  }
  std::string_view line() const { return line_; }
  std::string_view comment() const { return comment_; }

 private:
  std::string_view line_, comment_;
  std::vector<std::string_view> cells_;
};

// What follows the line's first cell. Later ones may hold a decimal comma or any text.
char separator_of(std::string_view line);

// Whether the line is more than blanks, empty cells and a comment, whatever its separator.
bool has_content(std::string_view line);

// Removes lines up to and including the first with content, and returns it. It is empty if there is none.
std::string_view take_content_line(std::string_view& text);

}  // namespace ladder
