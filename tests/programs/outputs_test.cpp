// No run loses a file: a source, an input, or results that it did not measure again.
#include <ladder/image.hpp>
#include <ladder/sound.hpp>
#include <support/catch.hpp>
#include <support/program.hpp>
#include <support/scratch.hpp>

#include "names.hpp"

namespace {

void check_kept(const std::string& program, std::vector<std::string> arguments, const std::string& file,
                const std::string& cause) {
  const std::string before = content_of(file);
  arguments.push_back(file);
  check_refused(program, arguments, cause);
  CHECK(content_of(file) == before);
}

}  // namespace

TEST_CASE("an output never replaces a source file") {
  const Scratch scratch;
  const std::string kernel = scratch.write("mine.cu", "int main() {}");
  std::filesystem::create_symlink(kernel, scratch.path("link.txt"));
  for (const std::string& source :
       {kernel, scratch.path("link.txt"), scratch.write("CMakeLists.txt", "project(a)"),
        scratch.write("tool", "#!/bin/sh"), scratch.write("A.HPP", "//")}) {
    check_kept("scan", {"--output"}, source, "a source file");
    check_kept("day04_grayscale", {"--size", "4", "--output"}, source, "a source file");
    check_kept("matrix_stats", {"--output-b"}, source, "a source file");
  }
  check_kept("day02_cipher", {"--input", kernel, "--output"}, kernel, "a source file");
  run_right("day02_cipher", {"--input", kernel, "--output", scratch.path("secret.cu")});
}

TEST_CASE("an output never replaces an input of another kind") {
  const Scratch scratch;
  const std::string photo = scratch.path("photo.jpg"), table = scratch.write("numbers", "5 7\n7 9\n");
  ladder::save_image(photo, ladder::generate_picture(8, 8, 1));
  check_kept("histogram", {"--input", photo, "--output"}, photo, "this is the input");
  for (const char* program : {"histogram", "hash", "day14_csr_degree"})
    check_kept(program, {"--input", table, "--output"}, scratch.path("./numbers"), "this is the input");
  for (const char* program : {"sort", "waveform"})
    check_kept(program, {"--input", table, "--columns", "2", "--output"}, table, "this is the input");
  const std::string cells = scratch.write("cells", "OO\nOO\n");
  check_kept("life", {"--input", cells, "--steps", "2", "--output"}, cells, "this is the input");

  const std::string noted = scratch.write("noted.txt", "# mine\n9\n4\n");
  check_kept("sort", {"--input", noted, "--output"}, noted, "this is the input");

  const std::string list = scratch.write("list.txt", "9\n4\n");
  run_right("sort", {"--input", list, "--output", list});
  CHECK(content_of(list) == "4\n9\n");
  run_right("day19_invert", {"--input", photo, "--output", photo});
}

TEST_CASE("an ending that cannot be written is refused") {
  const Scratch scratch;
  for (const char* name : {"o.gif", "o.webp", "o.txt"}) {
    for (const char* program : {"day04_grayscale", "day05_blur", "day19_invert"})
      check_refused(program, {"--size", "4", "--output", scratch.path(name)}, "name it .png");
  }
  for (const char* name : {"o.png", "o.wav", "o.xlsx", "o.json", "o.cu"}) {
    for (const char* program : {"scan", "hash", "histogram", "day15_csr_weights", "day02_cipher"})
      check_refused(program, {"--size", "4", "--output", scratch.path(name)}, "name it .txt");
    check_refused("fdtd", {"--output-field", scratch.path(name)}, "name it .txt");
  }
  CHECK(std::filesystem::is_empty(scratch.path()));
}

TEST_CASE("--json keeps another exercise's file") {
  const Scratch scratch;
  const std::string file = scratch.path("r.json");
  run_right(day11, {"--size", "9", "--json", file});
  run_right(day11, {"--size", "8", "--json", file});
  check_kept("day01_vecadd", {"--size", "9", "--json"}, file, "holds the results of \"" + day11);
}

TEST_CASE("every run on a file says what it took") {
  const Scratch scratch;
  ladder::save_image(scratch.path("p.png"), ladder::generate_picture(8, 4, 1));
  ladder::save_wav(scratch.path("s.wav"), {std::vector(200, 0.5f), 8000, 2});
  std::filesystem::resize_file(scratch.path("s.wav"), 44 + 4 * 60);
  const std::string words = scratch.write("w.txt", "5 7\n7 9\n"),
                    cells = scratch.write("c.cells", ".O\nOO\n");
  const std::array<std::string, 3> runs[] = {
      {"day02_cipher", words, "8 bytes"},
      {"hash", words, "2 lines"},
      {"day16_csr_mean", words, "2 rows; columns 1, 2 of 2; no header"},
      {"day19_invert", scratch.path("p.png"), "a colour image of 8 x 4 pixels"},
      {"life", cells, "3 live cells in 2 rows and 2 columns"},
      {"audio_filter", scratch.path("s.wav"),
       "60 frames of 2 channels at 8000 Hz, 0.007 s; cut short, with 40 of 100 frames missing"}};
  for (const auto& [program, file, summary] : runs)
    CHECK_CONTAINS(run_right(program, {"--input", file, "--check"}).out,
                   std::string("\nRead ").append(file).append(": ").append(summary));
  check_refused("sort", {"--header"}, "--header works only with --input");
  check_refused("sort", {"--input", words, "--header", "--no-header"}, "excludes");
  check_refused("waveform", {"--input", scratch.path("s.wav"), "--header"}, "this is a sound");
}
