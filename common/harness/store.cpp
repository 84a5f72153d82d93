#include "store.hpp"

#include <cstdlib>
#include <filesystem>
#include <set>

#include "results_file.hpp"

namespace ladder {

namespace fs = std::filesystem;

namespace {

fs::path file_of(const Results& results, bool recorded) {
  const char* home = std::getenv("LADDER_HOME");
  return fs::path(home && *home ? home : LADDER_USUAL_HOME) / (recorded ? "results" : "results/local") /
         folder_name(results.device) / (results.exercise + ".json");
}

}  // namespace

bool is_results_path(const std::string& path, const Results& results) {
  std::error_code absent;
  return fs::equivalent(path, file_of(results, true), absent) ||
         fs::equivalent(path, file_of(results, false), absent);
}

std::string results_path(const Results& results, bool recorded) {
  const fs::path folder = file_of(results, recorded).parent_path();
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    throw UsageError(folder.string() + ": " + error.message() + "; set LADDER_HOME to a folder of yours");
  return file_of(results, recorded);
}

std::optional<Results> find_recorded(const Results& run) {
  std::error_code no_folder;
  const std::set<fs::path> cards(fs::directory_iterator(fs::path(LADDER_COURSE_DIR) / "results", no_folder),
                                 {});
  std::optional<Results> first;
  for (const fs::path& card : cards) {
    std::optional<Results> results = load_standard_results(card / (run.exercise + ".json"));
    if (!results || results->cases.empty()) continue;
    if (results->source_hash == run.source_hash) return results;
    if (!first) first = results;
  }
  return first;
}

}  // namespace ladder
