#include <ladder/errors.hpp>
#include <ladder/series_file.hpp>
#include <random>
#include <support/catch.hpp>
#include <support/scratch.hpp>

namespace {

std::vector<float> series_of(const std::string& text, std::optional<size_t> channel = std::nullopt) {
  const Scratch scratch;
  return ladder::load_series(scratch.write("s", text), channel).samples;
}

std::string series_refusal(const std::string& text, std::optional<size_t> channel = std::nullopt) {
  const std::string message = message_of<ladder::UsageError>([&] { series_of(text, channel); });
  return message.substr(message.find("/s: ") + 4);
}

}  // namespace

TEST_CASE("a series is a column, a row, or a chosen column of a table") {
  const std::vector<float> series{1.5f, -2, 300};
  for (const char* text : {"1.5\n\n-2\n3e2\n", "\xef\xbb\xbflevel\r\n+1.5\r\n\"-2\"\r\n300",
                           "# a note\n1.5 -2 300\n", "1.5, -2, 300", "1,5;-2;300"})
    CHECK(series_of(text) == series);
  for (const char* text : {"time,level\n0,1.5\n1,-2\n2,300\n", "a,1.5\n\"b;7\",-2\nc 7,300",
                           "site\tv\tw\nA 1\t1.5\t7\n\t-2\t8\nB\t300\t9", "\tv\n0\t1.5\n1\t-2\n2\t300",
                           "mon;1,5\ntue;-2\nwed;300", "9:00\t1.5\n9:01\t-2\n9:02\t300"})
    CHECK(series_of(text, 2) == series);
}

TEST_CASE("a series that could be misread is refused, with its line") {
  CHECK(series_refusal("0 1\n1 2\n") == "2 columns; --columns or --channel picks one");
  CHECK(series_refusal("1\n0,5\n").starts_with("line 2: '0,5' has a comma that may be part of a number"));
  CHECK(series_refusal("0,1\n2,3\n1\n", 2) == "line 3: '1' has 1 cell, but the table has 2 columns");
  CHECK(series_refusal("0\t1,234\n", 2).starts_with("line 1: '1,234' may have a thousands"));
  CHECK(series_refusal("a,1\nb,2\nTotal,3\n", 2).starts_with("line 3: 'Total' marks a row that sums up"));
  CHECK(series_refusal("time;level\n0;5\n") == "2 columns; --columns or --channel picks one");
  CHECK(series_refusal("N/A\n1\n") == "line 1: 'N/A' is not a number in plain digits");
  CHECK(series_refusal("nan\n1\n") == "line 1: 'nan' is not a number in plain digits");
  CHECK(series_refusal("1O\n1\n") == "line 1: '1O' is not a number in plain digits");
  CHECK(series_refusal("1\n1e39\n") == "line 2: '1e39' is past the limit of 1e+30");
  CHECK(series_refusal("# only this\n") == "the file has no row of plain numbers");
  CHECK(series_refusal("\xff\xfe"
                       "1") == "UTF-16 text; save it as UTF-8");
}

TEST_CASE("a sound gives its first channel, or the chosen one") {
  const Scratch scratch;
  ladder::save_wav(scratch.path("a.wav"), {{0.5f, 0.25f, -0.5f, 0}, 8000, 2});
  const std::string file = content_of(scratch.path("a.wav"));
  CHECK(series_of(file) == std::vector{0.5f, -0.5f});
  CHECK(series_of(file, 2) == std::vector{0.25f, 0.0f});
  CHECK(series_refusal(file, 3) == "there is no channel 3; the last is 2");
}

TEST_CASE("random tables give back their columns") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const size_t columns = 1 + random() % 4, chosen = random() % columns;
    const char *separator = std::array{" ", "\t", ",", ", ", ";"}[random() % 5],
               *ending = std::array{"\n", "\r\n", "\r"}[random() % 3];
    std::string text;
    std::vector<float> expected;
    for (size_t cell = 0; cell < 5 * columns; ++cell) {
      const float value = static_cast<float>(random() % 20001) / 8 - 1250;
      text += std::to_string(value) + (cell % columns + 1 == columns ? ending : separator);
      if (cell % columns == chosen) expected.push_back(value);
    }
    CHECK(series_of(text, chosen + 1) == expected);
  }
}
