#include "store.hpp"

#include <cstdlib>
#include <filesystem>
#include <set>

#include "results_file.hpp"

namespace ladder {

namespace fs = std::filesystem;

std::string results_path(const Results& results, bool recorded) {
  const char* home = std::getenv("LADDER_HOME");
  const fs::path folder = fs::path(home && *home ? home : LADDER_USUAL_HOME) /
                          (recorded ? "results" : "results/local") / folder_name(results.device);
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    throw UsageError(folder.string() + ": " + error.message() + "; set LADDER_HOME to a folder of yours");
  return folder / (results.exercise + ".json");
}

std::optional<Results> find_recorded(const std::string& exercise) {
  std::error_code no_folder;
  const std::set<fs::path> cards(fs::directory_iterator(fs::path(LADDER_COURSE_DIR) / "results", no_folder),
                                 {});
  for (const fs::path& card : cards) {
    std::optional<Results> results = load_standard_results(card / (exercise + ".json"));
    if (results && !results->cases.empty()) return results;
  }
  return std::nullopt;
}

}  // namespace ladder
