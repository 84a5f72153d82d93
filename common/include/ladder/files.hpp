// Whole files in and out. Failures are UsageErrors that name the file.
#pragma once

#include <cstddef>
#include <ladder/errors.hpp>
#include <string>
#include <string_view>

namespace ladder {

// An output may replace an input only if they are of one kind. No output is of the kind `other`.
enum class FileKind { bytes, table, picture, animation, sound, array, results, other };

// What a run took from a file. The harness shows each to the user.
struct InputNote {
  std::string path;
  FileKind kind;
  std::string summary;
};

// Records a note, replacing any earlier note for the same path.
void note_input(const InputNote& note);
std::string describe_inputs();  // a line for each

// For a summary: "1 row", "2 rows".
inline std::string plural(size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

// Refuses an empty file, and one past `most_bytes` without reading it. It notes the file as so many bytes.
std::string read_file(const std::string& path, size_t most_bytes);

// Either the whole of `content` arrives, or what was at `path` is untouched.
void write_file(const std::string& path, std::string_view content, FileKind kind = FileKind::bytes);

// The file that write_file would replace. Links are followed, so that they survive.
std::string destination_of(const std::string& path);

// Returns the path's extension in lower case, with its dot.
std::string extension_of(const std::string& path);

// These checks raise, before a long run, the errors that write_file would raise after it. A suitable path is
// not a source file or an input of another kind, and its extension does not name another format.
void require_writable(const std::string& path);
void require_no_source(const std::string& path);
void require_suitable(const std::string& path, FileKind kind);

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
