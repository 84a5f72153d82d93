// A program may be stopped at any time, and the launcher must still find a whole report.
#pragma once

#include <cstdio>
#include <fstream>
#include <string>

namespace ladder::simulator::analysis {

inline void replace_file(const std::string& path, const std::string& content) {
  const std::string draft = path + ".draft";
  if (std::ofstream(draft) << content << std::flush) std::rename(draft.c_str(), path.c_str());
}

}  // namespace ladder::simulator::analysis
