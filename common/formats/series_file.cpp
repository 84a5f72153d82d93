#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <ladder/files.hpp>
#include <ladder/series_file.hpp>

#include "text/lines.hpp"
#include "text/numerals.hpp"

namespace ladder {
namespace {

// UTF-16 counts, so that it is refused as what it is.
bool is_text(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff") ||
         bytes.substr(0, 4096).find('\0') == bytes.npos;
}

float parse_sample(std::string_view cell, char separator) {
  if (cell.empty()) throw BadLine(cell, "a cell is empty");
  if (separator != ';' && has(cell, ",") && may_group_thousands(cell))
    throw bad_cell(cell, "may have a thousands separator; write it with none, and with a decimal point");
  require_ascii(cell);
  const std::optional<double> value = parse_real(without_plus(cell));
  if (!value || std::isnan(*value)) throw bad_cell(cell, "is not a number");
  if (std::abs(*value) > 1e30) throw bad_cell(cell, "is past the limit of 10^30");
  return static_cast<float>(*value);
}

// A cell such as 1O, $5 or N/A is a slip or a gap, and not a name.
bool is_name(std::string_view cell) {
  const auto first = static_cast<unsigned char>(cell.empty() ? ' ' : cell[0]);
  const bool is_symbol = first == 0xe2 || first == 0xc2;  // in UTF-8: a minus sign, or a currency's
  if (!(std::isalpha(first) || first == '_' || (first > 127 && !is_symbol)) || parse_real(cell)) return false;
  constexpr std::string_view gaps[] = {"na", "n/a", "null", "none"};
  return std::ranges::count(gaps, lower_case(cell)) == 0;
}

bool is_summary(std::string_view label) {
  constexpr std::string_view summaries[] = {"total", "grand total", "sum", "mean", "average"};
  return is_name(label) && std::ranges::count(summaries, lower_case(label.substr(0, label.find(':')))) > 0;
}

class Table {
 public:
  Table(std::string_view text, std::optional<size_t> channel) : rest_(text), channel_(channel) {}

  std::vector<float> read() {
    try {
      if (!next_row()) throw UsageError("the file holds no numbers");
      const bool has_header = is_name(row_[channel_.value_or(row_.size()) - 1]);
      if (has_header && !next_row()) throw UsageError("the file holds words, and no numbers");
      std::string_view after = rest_;
      return !has_header && !channel_ && take_content_line(after).empty() ? along_row() : down_column();
    } catch (const BadLine& bad) {
      const bool may_be_title = samples_.empty() && is_name(row_[0]) && is_name(row_[row_.size() - 1]) &&
                                (line_number_ > 1 || row_.size() == 1);
      throw UsageError(
          fmt::format("line {}: {}{}", line_number_, bad.what(),
                      may_be_title ? "; only one line of names may stand above the numbers" : ""));
    }
  }

 private:
  bool next_row() {
    while (!rest_.empty()) {
      ++line_number_;
      const std::string_view line = take_line(rest_);
      if (separator_ == ' ' || row_.size() < 2) separator_ = separator_in(line);  // a table keeps its own
      // Between tabs a cell may be empty, or hold spaces.
      if (separator_ == ' ' && has(channel_ > 1u ? line : trim(line), "\t")) separator_ = '\t';
      row_.split(line, separator_, most_sound_samples + 1);
      if (row_.size() > 0) return true;
    }
    return false;
  }

  void add(size_t column) {
    if (samples_.size() == most_sound_samples)
      throw BadLine(row_.line(), "more samples than the limit of 2^28");
    samples_.push_back(parse_sample(row_[column], separator_));
  }

  std::vector<float> along_row() {
    for (size_t column = 0; column < row_.size(); ++column) add(column);
    return std::move(samples_);
  }

  void require_channel() const {
    if (channel_ ? row_.size() >= *channel_ : row_.size() == 1) return;
    const std::string columns = fmt::format("{} column{}", row_.size(), row_.size() == 1 ? "" : "s");
    if (channel_) {
      const char* comment = row_.comment().empty() ? "" : " before a comment";
      throw BadLine(row_.line(), fmt::format("no column {}; it has {}{}", *channel_, columns, comment));
    }
    const bool may_be_decimal = separator_ == ',' && parse_real(row_.line());
    throw BadLine(row_.line(), columns + (may_be_decimal ? ", since a comma is no decimal point" : "") +
                                   "; --channel N picks one");
  }

  std::vector<float> down_column() {
    do {
      require_channel();
      if (is_summary(row_[0])) throw bad_cell(row_[0], "would be plotted as a sample; remove that row");
      add(channel_.value_or(1) - 1);
    } while (next_row());
    return std::move(samples_);
  }

  std::string_view rest_;
  std::optional<size_t> channel_;
  size_t line_number_ = 0;
  char separator_ = ' ';
  Row row_;
  std::vector<float> samples_;
};

}  // namespace

Sound load_series(const std::string& path, std::optional<size_t> channel) {
  std::string bytes = read_file(path, most_sound_file_bytes);
  return naming_file(path, [&]() -> Sound {
    if (is_text(bytes)) return {Table(plain_text_of(bytes, "a series"), channel).read()};
    const Sound sound = decode_sound(std::move(bytes));
    if (channel > sound.channels)
      throw UsageError(fmt::format("there is no channel {}; the last is {}", *channel, sound.channels));
    return {sound.channel(channel.value_or(1) - 1), sound.rate};
  });
}

}  // namespace ladder
