// From a graph file's text to a graph that is not yet simplified. Errors leave out the file's name.
#pragma once

#include <ladder/graph.hpp>
#include <optional>

#include "batches.hpp"

namespace ladder {

// The %%MatrixMarket line among the comments that open `text`, or nothing.
std::optional<std::string_view> find_banner(std::string_view text);
Graph read_matrix_market(const std::string& path, std::string_view text, std::string_view banner,
                         bool is_directed);

Batches read_edge_list(const std::string& path, std::string_view text, const TableOptions& options);
// The vertices are the distinct ids, in ascending order.
Graph number_vertices(Batches batches, bool is_directed);

}  // namespace ladder
