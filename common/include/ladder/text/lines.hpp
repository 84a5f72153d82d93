// A file's text as lines and cells. All are views of the file's bytes, so each knows its own line.
#pragma once

#include <ladder/files.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace ladder {

// An error at `place` in the text. read_text adds the line number, so lines are counted only after an error.
struct BadLine : UsageError {
  BadLine(std::string_view where, const std::string& cause) : UsageError(cause), place(where.data()) {}
  const char* place;
};

// The text in a file's bytes, without a byte-order mark. Refuses archives, UTF-16 and other binary data.
std::string_view plain_text_of(std::string_view bytes, const char* subject);

// The cell, cut short and with no character that a terminal would act on.
std::string printable(std::string_view cell);

// Returns an error whose message is the quoted cell and then the complaint.
BadLine bad_cell(std::string_view cell, std::string_view complaint);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool has(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }
std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
// `words` are in lower case, and written "|one|two|".
inline bool is_among(std::string_view words, std::string_view cell) {
  return has(words, "|" + lower_case(cell) + "|");
}

// Removes the first line from `text`, with its LF, CR LF or CR.
std::string_view take_line(std::string_view& text);

// The line, from 1, that `place` is on. The end of the text counts as its last line.
size_t line_number(std::string_view text, const char* place);

// Gives `read` the text in a file's bytes, and puts the file's name, and any line, on its errors.
template <class Read>
auto read_text(const std::string& path, std::string_view bytes, const char* subject, const Read& read) {
  return naming_file(path, [&] {
    const std::string_view text = plain_text_of(bytes, subject);
    try {
      return read(text);
    } catch (const BadLine& bad) {
      throw UsageError("line " + std::to_string(line_number(text, bad.place)) + ": " + bad.what());
    }
  });
}

// These codes stand for two special separators: a run of spaces and tabs, and a comma with no digit after it.
constexpr char blanks = ' ', loose_comma = '_';

// The cells of one line, without their quotes and padding.
class Row {
 public:
  Row() = default;
  Row(std::string_view line, char separator) { split(line, separator); }

  // Throws BadLine for a quote that is not closed, or too many cells.
  void split(std::string_view line, char separator);
  void drop_first() { cells_.erase(cells_.begin()), --padded_size_; }

  // Empty cells at the end count only in padded_size(), so a blank line or a comment has size 0.
  size_t size() const { return cells_.size(); }
  size_t padded_size() const { return padded_size_; }
  auto begin() const { return cells_.begin(); }
  auto end() const { return cells_.end(); }
  std::string_view operator[](size_t column) const {
    return column < size() ? cells_[column] : line_.substr(0, 0);
  }
  std::string_view line() const { return line_; }

 private:
  std::string_view line_;
  std::vector<std::string_view> cells_;
  size_t padded_size_ = 0;
};

// Whether the line is more than blanks, empty cells and a comment, whatever its separator.
bool has_content(std::string_view line);

// Removes lines up to and including the first with content, and returns it. It is empty if there is none.
std::string_view take_content_line(std::string_view& text);

}  // namespace ladder
