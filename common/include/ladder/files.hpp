// Whole files in and out. Failures are UsageErrors that name the file.
#pragma once

#include <cstddef>
#include <ladder/errors.hpp>
#include <string>
#include <string_view>

namespace ladder {

// Refuses an empty file, and one past `most_bytes` without reading it.
std::string read_file(const std::string& path, size_t most_bytes);

// Either the whole of `content` arrives, or what was at `path` is untouched.
void write_file(const std::string& path, std::string_view content);

// The file that write_file would replace. Links are followed, so that they survive.
std::string destination_of(const std::string& path);

// In lower case, with its dot.
std::string extension_of(const std::string& path);

// Says now what write_file would say after a long run.
void require_writable(const std::string& path);

// Puts the file's name on any UsageError of `action`.
template <class Action>
auto naming_file(const std::string& path, const Action& action) {
  try {
    return action();
  } catch (const UsageError& error) {
    throw UsageError(path + ": " + error.what());
  }
}

}  // namespace ladder
