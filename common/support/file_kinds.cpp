// What the run has read, and from that and a file's name, what it may write.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <ladder/files.hpp>

#include <ladder/text/lines.hpp>

namespace ladder {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view source_endings =
    "|.cu|.cuh|.c|.cc|.cpp|.cxx|.h|.hh|.hpp|.inl|.ptx|.py|.ipynb|.sh|.cmake|.toml|.yml|.yaml|.md|";
constexpr std::string_view picture_endings = "|.png|.jpg|.jpeg|.bmp|.pgm|.ppm|.pnm|";
// Text may have any ending that promises no other format.
constexpr std::string_view other_formats =
    "|.gif|.tif|.tiff|.webp|.svg|.avif|.heic|.pbm|.exr|.pdf|.html|.xml|.wav|.mp3|.flac|.ogg|.aiff|.m4a|.mp4|."
    "webm"
    "|.avi|.mov|.mkv|.xls|.xlsx|.ods|.doc|.docx|.npy|.npz|.mat|.h5|.pt|.pkl|.parquet|.mtx|.zip|.gz|.bz2|.xz|."
    "zst|.tar|";

std::vector<InputNote>& notes() {
  static std::vector<InputNote> all;
  return all;
}

bool is_named_as_source(const std::string& path) {
  return is_among(source_endings, extension_of(path)) ||
         is_among("|cmakelists.txt|makefile|", fs::path(path).filename().string());
}

bool is_script(const std::string& path) {
  std::string start(2, ' ');
  return std::ifstream(path).read(start.data(), 2) && start == "#!";
}

// What to call the file instead, or nothing if its ending suits.
const char* better_name(const std::string& path, FileKind kind) {
  const std::string ending = extension_of(path);
  switch (kind) {
    case FileKind::picture:
      return ending.empty() || is_among(picture_endings, ending)
                 ? nullptr
                 : "a still image; name it .png, .jpg, .bmp or .ppm";
    case FileKind::animation:
      return ending == ".gif" ? nullptr : "an animation; name it .gif";
    case FileKind::sound:
      return ending == ".wav" ? nullptr : "a sound; name it .wav";
    case FileKind::array:
      return ending == ".npy" ? nullptr : "a NumPy array; name it .npy";
    default:
      break;
  }
  // Bytes that are only transformed keep whatever format their input had.
  const auto has_this_ending = [&](const InputNote& input) {
    return input.kind == FileKind::bytes && extension_of(input.path) == ending;
  };
  if (kind == FileKind::bytes && std::ranges::any_of(notes(), has_this_ending)) return nullptr;
  const bool is_taken =
      is_named_as_source(path) || is_among(picture_endings, ending) || is_among(other_formats, ending);
  if (kind == FileKind::results) return is_taken ? "JSON; name it .json" : nullptr;
  return is_taken || ending == ".json" ? "plain text; name it .txt" : nullptr;
}

}  // namespace

void note_input(const InputNote& note) {
  const auto known = std::ranges::find(notes(), note.path, &InputNote::path);
  (known == notes().end() ? notes().emplace_back() : *known) = note;
}

std::string describe_inputs() {
  std::string lines;
  for (const InputNote& input : notes()) {
    std::string name = input.path;
    std::ranges::replace_if(
        name, [](unsigned char c) { return c < ' '; }, '?');
    lines += fmt::format("Read {}: {}\n", name, input.summary);
  }
  return lines;
}

void require_no_source(const std::string& path) {
  if (fs::is_regular_file(path) &&
      (is_named_as_source(path) || is_named_as_source(destination_of(path)) || is_script(path)))
    throw UsageError(path + ": this is a source file, and will not be overwritten");
}

void require_suitable(const std::string& path, FileKind kind) {
  require_no_source(path);
  for (const InputNote& input : notes()) {
    std::error_code absent;  // The input may have been deleted since it was read.
    if (input.kind == kind || !fs::is_regular_file(path) || !fs::equivalent(path, input.path, absent))
      continue;
    throw UsageError(
        path + ": this is the input, and the output could not stand in for it; give the output another name");
  }
  // Through a link, it is the file at the far end that gets the bytes.
  for (const std::string& name :
       {path, fs::is_regular_file(path) && !path.starts_with("/dev/") ? destination_of(path) : path}) {
    if (const char* advice = better_name(name, kind))
      throw UsageError(fmt::format("{}: cannot be written in that format. The output is {}", name, advice));
  }
}

}  // namespace ladder
