#include <ladder/series_file.hpp>

#include "text/table.hpp"

namespace ladder {
namespace {

constexpr double largest_sample = 1e30;

std::vector<float> read_series(const std::string& path, std::string_view text, const TableOptions& options) {
  const Table table(text, options, Table::Holds::reals);
  if (table.columns.size() > 1 && (table.sample.size() > 1 || table.has_header))
    throw UsageError(plural(table.columns.size(), "column") + "; --columns or --channel picks one");
  std::vector<float> samples;
  table.read(path, [&](const Row& row, size_t) {
    if (samples.size() == most_sound_samples) throw UsageError("more samples than the limit of 2^28");
    for (const size_t i : table.columns) samples.push_back(table.numbers.real(row[i], largest_sample));
  });
  return samples;
}

}  // namespace

Sound load_series(const std::string& path, std::optional<size_t> channel, TableOptions options) {
  if (channel && !options.columns.empty()) throw UsageError("--channel excludes --columns");
  std::string bytes = read_file(path, most_sound_file_bytes);
  const bool is_utf16 = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");  // refused as text
  if (bytes.find('\0') < 4096 && !is_utf16) {
    options.refuse_for("a sound");
    return decode_sound(path, std::move(bytes), channel.value_or(1));
  }
  if (channel) options.columns = std::to_string(*channel);
  return {read_text(path, bytes, "a series", [&](auto text) { return read_series(path, text, options); })};
}

}  // namespace ladder
