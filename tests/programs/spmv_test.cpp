// Products of matrices whose entries are known, against the x that the program reports.
#include <cmath>
#include <numeric>
#include <random>
#include <sstream>
#include <support/catch.hpp>
#include <support/program.hpp>
#include <support/scratch.hpp>

namespace {

using Dense = std::vector<std::vector<double>>;

void check_product(const std::string& file, const Dense& matrix, std::vector<std::string> arguments = {}) {
  const Scratch scratch;
  arguments.insert(arguments.end(), {"--input", scratch.write("a", file), "--output", scratch.path("y")});
  run_right("spmv", arguments);
  std::istringstream lines(content_of(scratch.path("y")));
  std::vector<double> x, y;
  for (double id = 0, x_i = 0, y_i = 0; lines >> id >> x_i >> y_i;) x.push_back(x_i), y.push_back(y_i);
  REQUIRE(y.size() == matrix.size());
  for (size_t row = 0; row < y.size(); ++row)
    CHECK(std::abs(y[row] - std::inner_product(x.begin(), x.end(), matrix[row].begin(), 0.0)) < 1e-5);
}

std::string matrix_market(const std::string& symmetry, const std::string& body) {
  return "%%MatrixMarket matrix coordinate real " + symmetry + "\n" + body;
}

}  // namespace

TEST_CASE("a Matrix Market file keeps its diagonal and its own symmetry, and its repeats add up") {
  check_product(matrix_market("general", "3 3 4\n1 1 2\n1 3 5\n3 1 -1\n1 3 0.5\n"),
                {{2, 0, 5.5}, {0, 0, 0}, {-1, 0, 0}});
  check_product(matrix_market("symmetric", "2 2 2\n1 1 2\n2 1 3\n"), {{2, 3}, {3, 0}});
  check_product(matrix_market("skew-symmetric", "2 2 1\n2 1 3\n"), {{0, -3}, {3, 0}});
}

TEST_CASE("an edge list is its graph's adjacency matrix, with a self loop on the diagonal") {
  check_product("10 20 2\n20 20 7\n", {{0, 2}, {2, 7}});
  check_product("10 20 2\n20 20 7\n20 10 2\n", {{0, 2}, {2, 7}});
  const std::string unsymmetric = "10 20 2\n20 20 7\n20 10 4\n20 20 1\n";
  check_product(unsymmetric, {{0, 2}, {4, 8}}, {"--directed"});
  const Scratch scratch;
  check_refused("spmv", {"--input", scratch.write("a", unsymmetric)}, "(10, 20) and (20, 10) differ");
}

TEST_CASE("products with rows of any length") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 8; ++trial) {
    const size_t rows = 2 + random() % 700, edges = random() % (rows * (rows - 1) / 2) >> random() % 12;
    run_right("spmv", {"--size", std::to_string(rows), "--edges", std::to_string(edges), "--block",
                       std::to_string(32 * (1 + random() % 8))});
  }
}

TEST_CASE("16-bit columns are used only where they reach") {
  const Scratch scratch;
  const auto status_with = [&](const std::string& column) {
    const std::string file = matrix_market("general", "40000 40000 1\n1 " + column + " 1\n");
    return run_right("spmv", {"--input", scratch.write("a", file), "--rung", "ell,ell_16_bit"})
        .rung("ell_16_bit")["status"];
  };
  CHECK(status_with("32768") == "ok");
  CHECK(status_with("32769") == "skipped");
}
