#include "batches.hpp"

#include <charconv>
#include <cmath>
#include <ladder/graph.hpp>
#include <ladder/parallel.hpp>
#include <optional>

namespace ladder {
namespace {

std::vector<std::string_view> cut_between_lines(std::string_view text) {
  constexpr size_t piece_bytes = size_t{1} << 20;
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    pieces.push_back(text.substr(0, text.find_first_of("\r\n", piece_bytes)));
    text.remove_prefix(pieces.back().size());
  }
  return pieces;
}

// Most lines of a large file are bare numbers, and reading them in one pass halves the time.
// Any other line, good or bad, is left in `text`.
bool take_plain_edge(std::string_view& text, const EdgeSyntax& syntax, FileEdge& edge) {
  const char *next = text.data(), *const end = next + text.size();
  const auto take_number = [&](auto& number) {
    const auto [stop, error] = std::from_chars(next, end, number);
    next = stop;
    return error == std::errc{};
  };
  const auto take = [&](char c) {
    const bool is_there = next < end && *next == c;
    next += is_there;
    return is_there;
  };
  if (!take_number(edge.from) || !take(syntax.separator) || !take_number(edge.to)) return false;
  const bool has_weight = take(syntax.separator);
  double weight = 1;
  if (has_weight && !(take_number(weight) && std::abs(weight) <= largest_weight)) return false;
  edge.weight = static_cast<float>(weight);
  if (!(take('\n') || take('\r')) || !syntax.takes_plain(edge, has_weight ? 3 : 2)) return false;
  take('\n');
  text = {next, end};
  return true;
}

std::vector<FileEdge> read_piece(std::string_view piece, const EdgeSyntax& syntax, size_t most_rows) {
  std::vector<FileEdge> edges;
  for (Row row; !piece.empty();) {
    if (FileEdge edge{}; edges.size() < most_rows && take_plain_edge(piece, syntax, edge)) {
      edges.push_back(edge);
      continue;
    }
    row.split(take_line(piece), syntax.separator);
    if (row.size() == 0) continue;
    if (edges.size() == most_rows) throw BadLine(row.line(), syntax.too_many);
    edges.push_back(syntax.parse(row));
  }
  edges.shrink_to_fit();
  return edges;
}

}  // namespace

Batches read_batches(std::string_view text, const EdgeSyntax& syntax) {
  const std::vector<std::string_view> pieces = cut_between_lines(text);
  std::vector<std::optional<std::vector<FileEdge>>> attempts(pieces.size());
  in_parallel(text.size(), [&](size_t begin, size_t end) {
    try {
      for (size_t i = 0; i < pieces.size(); ++i) {
        const size_t start = pieces[i].data() - text.data();
        if (start >= begin && start < end) attempts[i] = read_piece(pieces[i], syntax, syntax.most_rows);
      }
    } catch (const std::exception&) {
      return;  // the piece is read again below, in order, so that the first bad line is the one that throws
    }
  });
  Batches batches;
  size_t rows_left = syntax.most_rows;
  for (size_t i = 0; i < pieces.size(); ++i) {
    const bool is_good = attempts[i] && attempts[i]->size() <= rows_left;
    batches.push_back(is_good ? std::move(*attempts[i]) : read_piece(pieces[i], syntax, rows_left));
    rows_left -= batches.back().size();
  }
  return batches;
}

size_t count_edges(const Batches& batches) {
  size_t count = 0;
  for (const auto& batch : batches) count += batch.size();
  return count;
}

}  // namespace ladder
