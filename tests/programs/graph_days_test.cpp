// Days 14 to 17 against answers that owe nothing to their own references.
#include <random>
#include <support/catch.hpp>
#include <support/program.hpp>
#include <support/scratch.hpp>

using nlohmann::json;

namespace {

const std::string degree = "day14_csr_degree", weights = "day15_csr_weights", mean = "day16_csr_mean",
                  bfs = "day17_bfs";
const std::string graph_days[] = {degree, weights, mean, bfs};

// A triangle with a tail, a repeated edge, and a vertex that has only a self loop.
const std::string small_graph = "10 20 1\n20 30 2\n30 10 6\n30 1000000000000 -0.5\n20 10 99\n7 7 1\n";

std::string output_of(const std::string& program, const std::string& edges,
                      std::vector<std::string> arguments = {}) {
  const Scratch scratch;
  arguments.insert(arguments.end(),
                   {"--input", scratch.write("edges", edges), "--output", scratch.path("out")});
  run_right(program, arguments);
  return content_of(scratch.path("out"));
}

}  // namespace

TEST_CASE("each vertex's values are written under its own id") {
  CHECK(output_of(degree, small_graph) == "7 0\n10 2\n20 2\n30 3\n1000000000000 1\n");
  CHECK(output_of(weights, small_graph) == "7 0 0\n10 2 7\n20 2 3\n30 3 7.5\n1000000000000 1 -0.5\n");
  CHECK(output_of(mean, small_graph) == "7 0\n10 3.5\n20 1.5\n30 2.5\n1000000000000 -0.5\n");
  CHECK(output_of(bfs, small_graph) == "7 0\n10 -1\n20 -1\n30 -1\n1000000000000 -1\n");
  CHECK(output_of(bfs, small_graph, {"--source", "1000000000000"}) ==
        "7 -1\n10 2\n20 2\n30 1\n1000000000000 0\n");
}

TEST_CASE("--directed follows edges one way") {
  CHECK(output_of(degree, small_graph, {"--directed"}) == "7 0\n10 1\n20 2\n30 2\n1000000000000 0\n");
  CHECK(output_of(bfs, small_graph, {"--directed", "--source", "10"}) ==
        "7 -1\n10 0\n20 1\n30 2\n1000000000000 3\n");
}

TEST_CASE("a small graph's degrees are printed, and a large one's are not") {
  CHECK_CONTAINS(run_right(degree, {"--size", "1x2"}).out,
                 "degree\n           0            1\n           1            1\n");
  CHECK(!contains(run_right(degree, {"--size", "1x99"}).out, "vertex       degree"));
}

TEST_CASE("a run says how it read the graph") {
  const Scratch scratch;
  CHECK_CONTAINS(run_right(degree, {"--input", scratch.write("edges", small_graph)}).out,
                 "input: vertices = 5, edges = 4");
}

TEST_CASE("a search of a grid goes by city blocks") {
  const json found = run_right(bfs, {"--size", "30x50"}).first_case();
  CHECK(found["name"] == "grid-30x50");
  CHECK(found["answer"] ==
        json{{"source", 0}, {"reached", 1500}, {"depth", 78}, {"sum_levels", 1500 * 78 / 2}});
  CHECK(found["rungs"][0]["items"] == 2 * (29 * 50 + 30 * 49));
}

TEST_CASE("one row may be longer than many blocks' shares") {
  std::string star;
  for (int leaf = 1; leaf <= 20000; ++leaf) star += "5000 " + std::to_string(leaf) + " 0.25\n";
  const Scratch scratch;
  const std::string path = scratch.write("star", star);
  CHECK(std::abs(answer_of(mean, {"--input", path})["sum_mean_weight"].get<double>() - 5000) < 1e-4);
  CHECK(answer_of(bfs, {"--input", path})["sum_levels"] == 1 + 2 * 19998);
  CHECK(answer_of(bfs, {"--input", path, "--source", "hub"})["source"] == 5000);
}

TEST_CASE("a deep search is right where it widens, meets a hub, and has detours") {
  constexpr int stem = 40, tree = (1 << 13) - 1, spokes = 100, side = 60;
  const auto edge = [](int from, int to) { return std::to_string(from) + " " + std::to_string(to) + "\n"; };
  std::string path;
  for (int vertex = 0; vertex < stem; ++vertex) path += edge(vertex, vertex + 1);
  const Scratch scratch;
  const auto search = [&](const std::string& beyond) {
    const std::string file = scratch.write("edges", path + beyond);
    return answer_of(bfs, {"--input", file, "--rung", "running_ahead", "--block", "64"});
  };

  std::string branches, wheel, streets;
  for (int child = 1; child < tree; ++child) branches += edge(stem + (child - 1) / 2, stem + child);
  CHECK(search(branches)["depth"] == stem + 12);
  for (int spoke = 1; spoke <= spokes; ++spoke) wheel += edge(stem, stem + spoke);
  CHECK(search(wheel)["sum_levels"] == stem * (stem + 1) / 2 + spokes * (stem + 1));
  std::mt19937 random(1);
  for (int corner = stem; corner < stem + side * side; ++corner) {
    for (const int step : {1, side}) {
      if (corner < stem + side || random() % 4 > 0) streets += edge(corner, corner + step);
    }
  }
  CHECK(search(streets)["reached"] > side * side / 2);  // the program holds every level to the host's
  CHECK(answer_of(bfs, {"--input", scratch.path("edges"), "--rung", "running_ahead", "--directed"})["depth"] >
        stem + side);
}

TEST_CASE("the largest id is reported whole") {
  const Scratch scratch;
  const std::string largest = "18446744073709551615";
  CHECK(answer_of(bfs, {"--input", scratch.write("edges", "0 " + largest), "--source", largest})["source"]
            .dump() == largest);
}

TEST_CASE("day 15 has a graph the size of bio-CE-CX") {
  const json cases = run_right(weights, {"--rung", "lanes_per_vertex"}).results["cases"];
  CHECK(cases.back()["input"] == json{{"vertices", 15229}, {"edges", 245952}});
}

TEST_CASE("a sweep of blocks is of one graph, each time checked afresh") {
  const json cases =
      run_right(mean, {"--size", "9x9", "--edges", "70", "--block", "32,64,128"}).results["cases"];
  REQUIRE(cases.size() == 3);
  for (const json& found : cases) {
    CHECK(found["name"] == "uniform-81-70");
    CHECK(found["rungs"][2]["block"] == found["x"]);
    CHECK(found["rungs"][2]["status"] == "ok");
  }
}

TEST_CASE("graphs of any shape") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 6; ++trial) {
    const size_t vertices = 20 + random() % 2000;
    std::vector<std::string> arguments{"--size",  std::to_string(vertices),
                                       "--seed",  std::to_string(trial),
                                       "--block", std::to_string(32 + random() % 16 * 32)};
    if (trial % 3 != 0)
      arguments.insert(arguments.end(), {"--edges", std::to_string(random() % (4 * vertices))});
    if (trial % 2 != 0) arguments.emplace_back("--directed");
    for (const std::string& day : graph_days)
      CHECK(run_right(day, arguments).first_case()["input"]["vertices"] == vertices);
  }
}

TEST_CASE("a bad graph or source gets one line, and the output is untouched") {
  const Scratch scratch;
  const std::string output = scratch.write("out", "precious");
  const auto refuses = [&](const std::string& day, const std::string& content, const std::string& cause) {
    check_refused(day, {"--input", scratch.write("edges", content), "--output", output}, cause);
  };
  for (const std::string& day : graph_days) {
    refuses(day, "1 2\n2 -3\n", "line 2: '-3' is not from 0 to");
    refuses(day, "1 2\n2 3\n3 four\n", "line 3: 'four'");
    refuses(day, "1 2 0.5\n2 3 nan\n", "line 2: 'nan'");
    refuses(day, "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n", "line 3");
    check_refused(day, {"--size", "4", "--edges", "7"}, "room for 6 edges");
    check_refused(day, {"--size", "2^40"}, "needs");
  }
  const std::string graph = scratch.write("graph", small_graph);
  check_refused(bfs, {"--input", graph, "--output", output, "--source", "11"},
                "--source 11: no vertex has that id");
  check_refused(bfs, {"--input", graph, "--edges", "3"}, "exclude --input");
  check_refused(bfs, {"--input", graph, "--source", "-1"}, "--source -1: expected a vertex's id");
  CHECK(content_of(output) == "precious");
}

TEST_CASE("real graphs give their known answers", "[.data]") {
  const char* setting = std::getenv("LADDER_TEST_DATA");
  const std::string folder = setting ? setting : ".";
  const json graphs = json::parse(content_of(folder + "/expected.json"))["graphs"];
  REQUIRE(!graphs.empty());
  for (const auto& item : graphs.items()) {
    const json& expected = item.value();
    const std::string path = folder + "/graphs/" + item.key();
    CAPTURE(path);
    for (const std::string& day : {degree, weights}) {
      const json found = run_right(day, {"--input", path}).first_case();
      CHECK(found["input"] == json{{"vertices", expected["vertices"]}, {"edges", expected["edges"]}});
      CHECK(found["answer"]["max_degree"] == expected["max_degree"]);
    }
    const double sum = answer_of(mean, {"--input", path})["sum_mean_weight"];
    CHECK(std::abs(sum - expected["sum_mean_weight"].get<double>()) <
          1e-6 * expected["sum_abs_mean_weight"].get<double>());
    CHECK(answer_of(bfs, {"--input", path}) == expected["bfs"]);
    CHECK(answer_of(bfs, {"--input", path, "--source", "hub"}) == expected["bfs_from_hub"]);
  }
}
