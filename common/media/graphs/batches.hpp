// Reading the lines that hold a file's edges, on all cores.
#pragma once

#include <cstdint>
#include <functional>

#include <ladder/text/lines.hpp>

namespace ladder {

struct FileEdge {
  uint64_t from, to;  // ids, not yet vertices
  float weight;
};

// Together, the file's edges in its order.
using Batches = std::vector<std::vector<FileEdge>>;

struct EdgeSyntax {
  char separator;
  std::function<FileEdge(Row&)> parse;  // of a row with cells; it may split the row again
  // Whether `parse` would read a line of 2 or 3 bare numbers as just this edge. It is then not called.
  std::function<bool(const FileEdge&, size_t cells)> takes_plain;
  size_t most_rows;
  std::string too_many;  // the cause, for a row past those
};

// Throws the BadLine of the first bad line.
Batches read_batches(std::string_view text, const EdgeSyntax& syntax);

size_t count_edges(const Batches& batches);

}  // namespace ladder
