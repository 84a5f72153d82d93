// Matrices in text files, as people save them.
#include <climits>
#include <ladder/errors.hpp>
#include <ladder/matrix_file.hpp>
#include <random>
#include <support/catch.hpp>
#include <support/scratch.hpp>

using namespace ladder;

namespace {

MatrixFile matrix_from(const std::string& text) { return load_matrix(Scratch().write("m.txt", text)); }

std::string complaint_about(const std::string& text) {
  return message_of<UsageError>([&] { matrix_from(text); });
}

}  // namespace

TEST_CASE("one matrix, however it was saved") {
  for (const char* text :
       {"1 -2 3\n40 5 6\n", "1\t-2\t3\r\n40\t5\t6", "1,-2,3\r40,5,6\r", ";;\n1;-2;3;\n40;5;6;\n;;\n",
        "\xef\xbb\xbf 1,  -2, +3\n\n40, 5, 6\n\n", "# a, b; c\n1 -2 3 # first, 1\n% d\n40 5 6\n",
        "\"1\",\"-2\",\"3\"\n\"40\",\"5\",\"6\"\n", "1.0 -2.00 3.\n4.000000e+01 5e0 6\n",
        "1,0;-2,0;3,0\n40;5;6\n", "1,\t-2,\t3\n40,\t5,\t6\n", "\t1\t-2\t3\t\t# a\n\t40\t5 \t 6\t\t\n",
        "1\t-2\t3\n40 5 \t 6\n"}) {
    CAPTURE(text);
    const MatrixFile matrix = matrix_from(text);
    CHECK(matrix.columns == 3);
    CHECK(matrix.values == std::vector<int>{1, -2, 3, 40, 5, 6});
  }
  CHECK(matrix_from("# title\n1\n\n2\n").lines == std::vector<size_t>{2, 4});
  CHECK(matrix_from("# title\r\nv\r\n1\r\n2").lines == std::vector<size_t>{3, 4});
}

TEST_CASE("a number is not taken for a header") {
  for (const char* text : {"1.5\n2\n", "2147483648\n"})
    CHECK_FALSE(contains(complaint_about(text), "header"));
}

TEST_CASE("a bad matrix is refused with its line") {
  const std::pair<std::string, const char*> files[] = {
      {"1 2\n4 5\n\n3\n", "m.txt: line 4: '3' has 1 cell, but the table has 2"},
      {"1 2\n3 4 5\n6 7\n", "line 2: '3 4 5' has 3 cells, but the table has 2"},
      {"1 2\n3 four\n", "line 2: 'four' is not a number"},
      {"1 \u22123\n", "is not a number"},
      {"1 nan\n", "line 1: 'nan' is not a number"},
      {"1 2.5\n", "'2.5' is not a whole number"},
      {"1 1e-400\n", "'1e-400' is not"},
      {"1,,3\n", "line 1: a value is missing"},
      {"1\t\t3\n4\t\t6\n", "line 1: a value is missing"},
      {"10%,20%\n", "no row of plain numbers"},
      {"5;20 %\n", "'20 %' is not a number"},
      {"10 %\t20 %\n", "no row of plain numbers"},
      {"%%MatrixMarket matrix coordinate integer general\n2 2 1\n1 1 5\n", "a Matrix Market file"},
      {"2147483648\n", "is not from -2147483648 to 2147483647"},
      {"1;1,000\n", "thousands separator"},
      {"1\t1,000\n", "thousands separator"},
      {"1 1.23457E+09\n", "may have been rounded"},
      {"# nothing\n\n", "no row of plain numbers"},
      {std::string("\xff\xfe"
                   "1\0",
                   4),
       "UTF-16"}};
  for (const auto& [text, cause] : files) CHECK_CONTAINS(complaint_about(text), cause);
}

TEST_CASE("any matrix reads back as it was written") {
  const Scratch scratch;
  std::mt19937 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const size_t columns = 1 + random() % 9;
    std::vector<int> values(columns * (1 + random() % 9));
    for (int& value : values) value = static_cast<int>(random()) >> random() % 32;
    values.back() = trial % 2 ? INT_MAX : INT_MIN;
    const std::string path = scratch.path(std::array{"m.txt", "m.CSV", "m.tsv"}[trial % 3]);
    save_matrix(path, values, columns);
    const MatrixFile read = load_matrix(path, {"1-" + std::to_string(columns), false});
    CHECK((read.columns == columns && read.values == values));
  }
  save_matrix(scratch.path("b.csv"), std::vector{0.1f, -2.0f}, 2);
  CHECK(content_of(scratch.path("b.csv")) == "0.1,-2\n");
}

TEST_CASE("any jumble is a whole matrix, or is refused") {
  std::mt19937 random(1);
  constexpr std::string_view pieces = "0123456789  \t,,;\n\n\r-+.e\"#%x";
  for (int trial = 0; trial < 500; ++trial) {
    std::string text(1 + random() % 12, ' ');
    for (char& piece : text) piece = pieces[random() % pieces.size()];
    CAPTURE(text);
    try {
      const MatrixFile matrix = matrix_from(text);
      CHECK((matrix.columns > 0 && matrix.values.size() == matrix.columns * matrix.lines.size()));
    } catch (const UsageError& error) {
      CHECK_CONTAINS(error.what(), "m.txt");
    }
  }
}
