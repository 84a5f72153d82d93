#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <ladder/errors.hpp>
#include <ladder/files.hpp>
#include <memory>

#include <ladder/text/lines.hpp>

namespace ladder {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

UsageError failure(const std::string& path, const char* action, int error = errno) {
  return UsageError(fmt::format("{}: cannot be {}: {}", path, action, std::strerror(error)));
}

bool write_all(const File& file, std::string_view content) {
  return file && std::fwrite(content.data(), 1, content.size(), file.get()) == content.size() &&
         std::fflush(file.get()) == 0;
}

// A terminal, pipe or device is written to, not replaced.
bool is_stream(const std::string& path) { return fs::is_other(path); }

// As /dev/stdout is. To replace the file behind it would lose what the shell's >> was to keep.
bool is_standard_output(const std::string& path) {
  std::error_code absent;
  return fs::equivalent(path, "/dev/stdout", absent);
}

}  // namespace

std::string extension_of(const std::string& path) { return lower_case(fs::path(path).extension().string()); }

std::string destination_of(const std::string& path) {
  return is_stream(path) ? path : fs::weakly_canonical(fs::absolute(path)).string();
}

std::string read_file(const std::string& path, size_t most_bytes) {
  const auto too_large = [&] {
    return UsageError(fmt::format("{}: larger than the limit of {} MiB", path, most_bytes >> 20));
  };
  const File file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw failure(path, "read");
  std::string content;
  if (fs::is_regular_file(path)) {
    if (fs::file_size(path) > most_bytes) throw too_large();
    content.reserve(fs::file_size(path));
  }
  char piece[1 << 16];
  while (const size_t length = std::fread(piece, 1, sizeof piece, file.get())) {
    if (content.size() + length > most_bytes) throw too_large();
    content.append(piece, length);
  }
  if (std::ferror(file.get())) throw failure(path, "read");
  if (content.empty()) throw UsageError(path + ": the file is empty");
  note_input({path, FileKind::bytes, plural(content.size(), "byte")});
  return content;
}

void require_writable(const std::string& path) {
  if (fs::is_directory(path)) throw failure(path, "written", EISDIR);
  if (fs::exists(path) && access(path.c_str(), W_OK) != 0) throw failure(path, "written");
  if (!is_stream(path) && access(fs::path(destination_of(path)).parent_path().c_str(), W_OK) != 0)
    throw failure(path, "written");
}

void write_file(const std::string& path, std::string_view content, FileKind kind) {
  require_writable(path);
  require_suitable(path, kind);
  if (is_standard_output(path) || is_stream(path)) {
    const File stream = is_standard_output(path) ? File(stdout, std::fflush)
                                                 : File(std::fopen(path.c_str(), "wb"), std::fclose);
    if (!write_all(stream, content)) throw failure(path, "written");
    return;
  }
  const fs::path destination = destination_of(path);
  const fs::path temporary = destination.parent_path() / fmt::format(".ladder-{}.tmp", getpid());
  const File file(std::fopen(temporary.c_str(), "wbx"), std::fclose);
  if (!file) throw failure(path, "written");
  if (struct stat old{}; stat(destination.c_str(), &old) == 0) fchmod(fileno(file.get()), old.st_mode);
  if (write_all(file, content) && fsync(fileno(file.get())) == 0 &&
      std::rename(temporary.c_str(), destination.c_str()) == 0) {
    return;
  }
  const int error = errno;
  std::remove(temporary.c_str());
  throw failure(path, "written", error);
}

}  // namespace ladder
