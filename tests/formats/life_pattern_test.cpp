// Life's patterns and rules, as people save them.
#include <ladder/errors.hpp>
#include <ladder/life_pattern.hpp>
#include <random>
#include <set>
#include <support/catch.hpp>
#include <support/scratch.hpp>

using namespace ladder;

namespace {

using Cells = std::set<std::pair<int, int>>;

LifePattern pattern_from(const std::string& text) { return load_life_pattern(Scratch().write("p", text)); }

Cells cells_of(const LifePattern& pattern) {
  Cells cells;
  for (const auto& [x, y, length] : pattern.runs) {
    for (int i = 0; i < length; ++i) cells.insert({x + i, y});
  }
  return cells;
}

}  // namespace

TEST_CASE("one glider, however it was saved") {
  for (const char* text :
       {"x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
        "#N Glider\r\n\r\nx=3,y=3\r\nbob$2bo$\r\n3o!\r\nAny words.", "bo$2bo$3o!",
        "\xef\xbb\xbfX = 1, Y = 1, Rule = Life\r.A$2.A$3A!",
        "x = 99999999999999, y = 0\n2$1\n1bo$ 12bo$10b3o\n#C a\n!", "!Name: Glider\n.O\n..O\nOOO\n",
        "!\r\n\r\n.....\r\n..*.. \r\n...*\t\r\n.***\r\n\r\n", " o\n  o\nooo", ". O .\n. . O\nO O O\n",
        "  .O.\n  ..O\n  OOO", ".#.\n..#\n###\n", "#N Glider\n#\n.O\n..O\nOOO",
        "####\n#\nx=3,y=3\nbo$2bo$3o!"}) {
    CAPTURE(text);
    const LifePattern glider = pattern_from(text);
    CHECK(cells_of(glider) == Cells{{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}});
    CHECK((glider.width == 3 && glider.height == 3 && glider.rule == LifeRule()));
  }
  CHECK(cells_of(pattern_from("O\n\n\nO\n")) == Cells{{0, 0}, {0, 3}});
  CHECK(cells_of(pattern_from("##..\n##..\n....\n")) == Cells{{0, 0}, {1, 0}, {0, 1}, {1, 1}});
  CHECK(pattern_from("x = 0, y = 0\n!").runs.empty());
}

TEST_CASE("one rule, however it is spelt") {
  for (const char* text : {"B36/S23", "b63s32", "S23/B36", "23/36", " B36 / S23 ", "HighLife"})
    CHECK(parse_life_rule(text).text() == "B36/S23");
  CHECK(parse_life_rule("B2/S").text() == "B2/S");
  CHECK(parse_life_rule("/08").text() == "B08/S");
  for (const char* text : {"x=1,y=1,rule=23/36\no!", "#r 23/36\nx=1,y=1\no!", "!Rule: B36/S23\nO"})
    CHECK(pattern_from(text).rule.text() == "B36/S23");
}

TEST_CASE("a bad pattern is refused with its line") {
  const std::pair<const char*, const char*> files[] = {
      {"x = 3, y = 3\nbo$\n2bq!", "p: line 3: 'q!' is neither"},
      {"x = 3, y = 3\nbo$2bo", "no closing !"},
      {"x = 3, y = -3\no!", "line 1: '-3' is not a size"},
      {"x = 3, z = 3\no!", "'z = 3' is not part of a header"},
      {"x = 1, y = 1, rule = B39/S23\no!", "'B39/S23' is not a rule"},
      {"x = 1, y = 1, rule = B2-a/S12\no!", "is not a rule"},
      {"x = 1, y = 1, rule = 345/2/4\no!", "is not a rule"},
      {"x = 1, y = 1, rule = B3/S23:T40,40\no!", "bounded grid"},
      {"99999999999999999999o!", "limit of 2^17"},
      {"100000$100000$o!", "limit of 2^17"},
      {"0o!", "a count of 0"},
      {".O\n.X\n", "line 2: 'X' is neither a dead cell"},
      {"  O\n    O\nO O O\n", "line 1: '  O' has a space that may be a dead cell"},
      {".O.\n. O\nOOO\n", "line 2: '. O' has a space"},
      {"O\tO\n", "has a tab"},
      {"##.\n.OO\n", "line 1: '##.' has a # that may be a live cell"},
      {"# A block\n#\n##\n##\n", "line 2: '#' has a #"},
      {".O.\n#.X\nOOO\n", "line 2: 'X' is neither"},
      {"#Life 1.06\n0 0\n", "save it as RLE"},
      {"[M2] (golly)\n", "macrocell"},
      {"#C nothing\n", "holds no pattern"}};
  for (const auto& file : files)
    CHECK_CONTAINS(message_of<UsageError>([&] { pattern_from(file.first); }), file.second);
}

TEST_CASE("any jumble is a pattern within its box, or is refused") {
  std::mt19937 random(1);
  constexpr std::string_view pieces = "0123bbooo$$!!..OO\n\n\r #x=,";
  for (int trial = 0; trial < 800; ++trial) {
    std::string text(1 + random() % 10, ' ');
    for (char& piece : text) piece = pieces[random() % pieces.size()];
    CAPTURE(text);
    try {
      const LifePattern pattern = pattern_from(text);
      for (const auto& [x, y, length] : pattern.runs)
        CHECK((x >= 0 && y >= 0 && length > 0 && x + length <= pattern.width && y < pattern.height));
    } catch (const UsageError& error) {
      CHECK_CONTAINS(error.what(), "/p: ");
    }
  }
}
