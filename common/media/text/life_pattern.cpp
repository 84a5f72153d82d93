#include <fmt/format.h>

#include <algorithm>
#include <ladder/files.hpp>
#include <ladder/life_pattern.hpp>
#include <utility>

#include <ladder/text/lines.hpp>

namespace ladder {
namespace {

constexpr size_t most_pattern_bytes = size_t{1} << 26;
constexpr int most_extent = 1 << 17;

constexpr const char* drawing_marks = ".Oo*# \t";

// How many characters of a plaintext drawing go to a cell: 2 if a space follows each. A space is a dead cell
// only where it can be nothing else.
size_t characters_per_cell(const std::vector<std::string_view>& rows) {
  size_t indent = std::string_view::npos;
  for (const std::string_view row : rows) indent = std::min(indent, row.find_first_not_of(' '));
  const bool has_dots = std::ranges::any_of(rows, [](std::string_view row) { return has(row, "."); });
  bool is_spaced_out = true;
  std::string_view with_gap;
  for (const std::string_view row : rows) {
    if (with_gap.empty() && row.find(' ', indent) != row.npos) with_gap = row;
    for (size_t at = indent; at < row.size(); ++at)
      is_spaced_out &= (at - indent) % 2 == 0 ? !has_dots || row[at] != ' ' : row[at] == ' ';
  }
  if (with_gap.empty() || (!has_dots && !is_spaced_out)) return 1;
  if (has_dots && is_spaced_out) return 2;
  throw bad_cell(
      with_gap, "has a space that may be a dead cell, or only a gap; draw dead cells as '.', with no spaces");
}

// Takes a file a line at a time. The first line that is no comment tells its format.
class PatternReader {
 public:
  void take(std::string_view line) {
    const std::string_view content = trim(line);
    if (has_ended_) return;
    if (format_ != Format::rle && content.find_first_not_of(drawing_marks) == content.npos) {
      if (!content.empty() && !content.starts_with('#')) format_ = Format::plaintext;
      if (!content.empty() || !rows_.empty()) add_to_drawing(line);
      return;
    }
    if ((content.starts_with('#') && format_ != Format::plaintext) ||
        (content.starts_with('!') && format_ != Format::rle))
      return take_comment(content);
    if (format_ == Format::plaintext)
      throw bad_cell(content.substr(content.find_first_not_of(drawing_marks)),
                     "is neither a dead cell, '.', nor a live one, 'O'");
    if (std::exchange(format_, Format::rle) == Format::unknown) {
      if (content.starts_with("[M2]")) throw UsageError("a macrocell file; save it as RLE");
      if (has(content, "=")) return take_header(content);
    }
    for (size_t at = 0; at < content.size() && !has_ended_; ++at) take_rle(content.substr(at));
  }

  LifePattern finish() {
    if (format_ != Format::rle) take_plaintext();
    if (format_ == Format::rle && !has_ended_)
      throw UsageError("the pattern has no closing !, so it may be cut short");
    int left = most_extent;
    for (const LifePattern::Run& run : pattern_.runs) left = std::min(left, run.x);
    const int top = pattern_.runs.empty() ? 0 : pattern_.runs.front().y;
    for (auto& [x, y, length] : pattern_.runs) {
      x -= left;
      y -= top;
      pattern_.width = std::max(pattern_.width, x + length);
      pattern_.height = y + 1;
    }
    return std::move(pattern_);
  }

 private:
  enum class Format { unknown, plaintext, rle };

  void take_comment(std::string_view comment) {
    has_hash_comment_ |= comment.starts_with('#');
    if (comment.starts_with("#Life")) throw UsageError("a Life 1.05 or 1.06 file; save it as RLE");
    if (comment.starts_with("#r ")) pattern_.rule = parse_life_rule(comment.substr(3));
    const std::string_view words = trim(comment.substr(1));
    const std::string start = lower_case(words.substr(0, 6));
    if (comment.starts_with('!') &&
        (start.starts_with("rule:") || start.starts_with("rule=") || start == "rule ="))
      pattern_.rule = parse_life_rule(words.substr(words.find_first_of(":=") + 1));
  }

  // x = 3, y = 3, rule = B3/S23. The size is not needed, and is often wrong.
  void take_header(std::string_view header) {
    while (!header.empty()) {
      const size_t equals = header.find('=');
      const std::string key = lower_case(trim(header.substr(0, equals)));
      if (equals == header.npos || (key != "x" && key != "y" && key != "rule"))
        throw bad_cell(header, "is not part of a header such as x = 3, y = 3, rule = B3/S23");
      header = trim(header.substr(equals + 1));
      if (key == "rule") {
        pattern_.rule = parse_life_rule(header);
        return;
      }
      const size_t digits = std::min(header.find_first_not_of("0123456789"), header.size());
      if (digits == 0) throw bad_cell(header, "is not a size");
      header.remove_prefix(std::min(header.find_first_not_of(", \t", digits), header.size()));
    }
  }

  void add_to_drawing(std::string_view line) {
    within_limit(static_cast<int>(rows_.size()));
    rows_.push_back(line.substr(0, line.find_last_not_of(" \t") + 1));
  }

  // A # is a live cell in a file that uses it for nothing else, and has no other mark for one.
  void take_plaintext() {
    if (rows_.empty()) throw UsageError("the file holds no pattern");
    const auto with = [&](const char* marks) {
      return std::ranges::find_if(rows_,
                                  [=](std::string_view row) { return row.find_first_of(marks) != row.npos; });
    };
    // Among # comments and above a drawing in O, a line of nothing but # is a comment too.
    const auto is_drawn = [](std::string_view row) { return row.find_first_not_of('#') != row.npos; };
    if (has_hash_comment_ && with("Oo*") != rows_.end())
      rows_.erase(rows_.begin(), std::ranges::find_if(rows_, is_drawn));
    if (with("\t") != rows_.end())
      throw bad_cell(*with("\t"), "has a tab; draw dead cells as '.', with nothing between cells");
    if (with("#") != rows_.end() && (has_hash_comment_ || with("Oo*") != rows_.end()))
      throw bad_cell(*with("#"),
                     "has a # that may be a live cell, or a comment; draw live cells as 'O', and begin "
                     "comments with '!'");
    const size_t stride = characters_per_cell(rows_);
    for (const std::string_view row : rows_) {
      const size_t start = stride == 1 ? 0 : std::min(row.find_first_not_of(' '), row.size());
      for (size_t at = start; at < row.size(); at += stride) add_cells(1, row[at] != '.' && row[at] != ' ');
      add_rows(1);
    }
  }

  // Takes the first character. A count may be broken across lines.
  void take_rle(std::string_view rest) {
    const char tag = rest[0];
    if (tag == ' ' || tag == '\t') return;
    if (is_digit(tag)) {
      count_ = within_limit(10 * count_ + (tag - '0'));
      if (count_ == 0) throw bad_cell(rest, "has a count of 0");
      return;
    }
    const int count = std::max(std::exchange(count_, 0), 1);
    if (tag == 'b' || tag == '.' || tag == 'o' || tag == 'A')
      return add_cells(count, tag == 'o' || tag == 'A');
    if (tag == '$') return add_rows(count);
    if (tag != '!')
      throw bad_cell(rest, "is neither RLE, of counts and b, o, $ and !, nor plaintext, of . and O");
    has_ended_ = true;
  }

  void add_cells(int count, bool are_alive) {
    if (are_alive) {
      within_limit(y_ + 1);
      pattern_.runs.push_back({x_, y_, count});
    }
    x_ = within_limit(x_ + count);
  }

  void add_rows(int count) {
    x_ = 0;
    y_ = within_limit(y_ + count);
  }

  static int within_limit(int extent) {
    if (extent > most_extent) throw UsageError("the pattern is past the limit of 2^17 cells each way");
    return extent;
  }

  LifePattern pattern_;
  Format format_ = Format::unknown;
  int x_ = 0, y_ = 0, count_ = 0;
  bool has_ended_ = false, has_hash_comment_ = false;
  std::vector<std::string_view> rows_;  // of plaintext, which can be read only once all are known
};

LifePattern read_pattern(std::string_view text) {
  PatternReader reader;
  for (size_t number = 1; !text.empty(); ++number) {
    naming_file(fmt::format("line {}", number), [&] { reader.take(take_line(text)); });
  }
  return reader.finish();
}

}  // namespace

LifePattern load_life_pattern(const std::string& path) {
  const std::string bytes = read_file(path, most_pattern_bytes);
  LifePattern pattern = read_text(path, bytes, "a pattern", read_pattern);
  size_t cells = 0;
  for (const LifePattern::Run& run : pattern.runs) cells += run.length;
  note_input(
      {path, FileKind::other,
       fmt::format("{} in {} and {}; rule {}", plural(cells, "live cell"), plural(pattern.height, "row"),
                   plural(pattern.width, "column"), pattern.rule.text())});
  return pattern;
}

}  // namespace ladder
