// Results as JSON files, format 1.
#pragma once

#include <optional>
#include <string>

#include "results.hpp"

namespace ladder {

// "NVIDIA H100 80GB HBM3" is kept in "h100-80gb-hbm3".
std::string folder_name(const Device& device);

// Throws UsageError if `path` holds anything but results of the same exercise and device, in our format.
void require_replaceable(const std::string& path, const Results& results);

// Replaces the series that `results` has, and leaves the others. Standard cases also replace the custom ones.
void store_results(const std::string& path, const Results& results);

// What a table shows of a file's standard cases, or nothing if it cannot be read.
std::optional<Results> load_standard_results(const std::string& path);

}  // namespace ladder
