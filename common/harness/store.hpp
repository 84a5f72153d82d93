// Where results live: results/local/DEVICE/ for every run, results/DEVICE/ for recorded ones.
#pragma once

#include <optional>
#include <string>

#include "results.hpp"

namespace ladder {

// Makes the folder if need be. The environment's LADDER_HOME takes the place of the checkout.
std::string results_path(const Results& results, bool recorded);

// Returns whether `path` is the local or the recorded results file. Only a standard run may replace the
// standard cases in those files.
bool is_results_path(const std::string& path, const Results& results);

// The standard cases that came with the course, from the first GPU that has recorded this very version of
// the lesson, or else any version.
std::optional<Results> find_recorded(const Results& run);

}  // namespace ladder
