#include <algorithm>
#include <cmath>
#include <ladder/errors.hpp>
#include <ladder/graph.hpp>
#include <map>
#include <nlohmann/json.hpp>
#include <random>
#include <set>
#include <support/catch.hpp>
#include <support/scratch.hpp>

using namespace ladder;
using namespace std::string_literals;

namespace {

Graph load_text(const std::string& text, bool is_directed = false) {
  return load_graph(Scratch().write("graph", text), is_directed);
}

// As "from-to:weight ...", by id.
std::string edges_of(const std::string& text, bool is_directed = false) {
  const Graph graph = load_text(text, is_directed);
  std::ostringstream list;
  for (const Edge& edge : graph.edges)
    list << (list.tellp() > 0 ? " " : "") << graph.id_of(edge.from) << '-' << graph.id_of(edge.to) << ':'
         << edge.weight;
  return list.str();
}

std::string graph_refusal(const std::string& text) {
  return message_of<UsageError>([&] { load_text(text); });
}

std::string matrix_market(const std::string& kind, const std::string& body) {
  return "%%MatrixMarket matrix coordinate " + kind + "\n" + body;
}

std::string repeated(const std::string& line, size_t times) {
  std::string text;
  while (times-- > 0) text += line;
  return text;
}

}  // namespace

TEST_CASE("vertices are the distinct ids, in order") {
  const std::string text = "# Nodes: 99\n70 5 2\n9 9 1\n5 70 3\n18446744073709551615 5 0\n";
  CHECK(load_text(text).ids == std::vector<uint64_t>{5, 9, 70, UINT64_MAX});
  CHECK(edges_of(text) == "5-70:2 5-18446744073709551615:0");
  CHECK(edges_of(text, true) == "5-70:3 70-5:2 18446744073709551615-5:0");
  CHECK(edges_of("9007199254740993.0 1 1e-999") == "1-9007199254740993:0");
  CHECK(load_text("4 4").vertices == 1);
}

TEST_CASE("edge lists as other programs write them") {
  for (const char* text : {
           "% sym weighted\n% 2 3 3\n5 7\t0.5\n7  9 1",
           "5\t7 +5e-1 # half\n7 9 1 # whole\n",
           "\t5\t7\t0.5\n\t7\t9\t1\n",
           ",,,\n,5,7,0.5\n,,,\n,7,9,1\n",
           "5.0, 7.0, .5\n7.0, 9.0, 1\n",
           "5.000000000000000000e+00 7e+00 5.0e-01\n7 9 1\n",
           "5;7;0,5\n7,0;9,0;1\n",
           "5\t7\t0,5\n7\t9\t1\n",
           "5\t7\t0.5\n5\t7\t\t0.5\n7 9 1\n5\t7\t0.5\n",
           "5 7 0,5\n7 9 1\n",
           "5,7,\"0,5\"\n7,9,1\n",
           "5 7 {'colour': '#f00', 'weight': 0.5}\n7 9 {}\n",
           "Source,Target,Type,Label,Weight\n5,7,Directed,\"a, \"\"b\"\" #1\",0.5\n7,9,Directed,,1\n",
           "Friends in 2024\n\nLabel,Weight,To Node,From Node\nold friend,0.5,7,5\n,1,9,7\n",
           ",a,b,score\n0,5,7,0.5\n1,7,9,1\n",
           "\ta\tb\tscore\n0\t5\t7\t0.5\n1\t7\t9\t1\n",
           "idx,u,v,w\n0,5,7,0.5\n1,7,9,1\n",
           "source,target,year,weight_kg\n5,7,1999,0.5\n7,9,2001,1\n",
           "id,node_1,node_2,weight\n0,5,7,0.5\n1,7,9,1\n",
           "#,source,target,weight\n1,5,7,0.5\n2,7,9,1\n",
           "Edge list\n5,7,0.5\n7,9,1\n",
           "sep=;\n\"# a; b\";;\n5;7;0.5\n7;9;1\n",
           "% MatrixMarket was its first format\n5 7 0.5\n7 9 1\n",
       }) {
    CAPTURE(text);
    CHECK(edges_of(text, true) == "5-7:0.5 7-9:1");
  }
  CHECK(edges_of("u,v,note\n5,7,checked") == "5-7:1");
  CHECK(edges_of("u,v,timestamp\n5,7,1200") == "5-7:1");
  CHECK(edges_of("Source,Target,Type\n5,7,Directed") == "5-7:1");
  CHECK(edges_of("1\t2\t1,234\n2\t3\t0,5") == "1-2:1.234 2-3:0.5");
}

TEST_CASE("Matrix Market") {
  CHECK(load_text(matrix_market("pattern general", "4 4 1\n2 1")).ids == std::vector<uint64_t>{1, 2, 3, 4});
  CHECK(edges_of("%matrixmarket MATRIX Coordinate Integer General\r%\r2 2 1\r2 1 7\r", true) == "2-1:7");
  CHECK(edges_of(matrix_market("pattern symmetric", "2 2 2\n1 1\n2 1\n"), true) == "1-2:1 2-1:1");
  CHECK(edges_of(matrix_market("real skew-symmetric", "2 2 1\n2 1 3\n"), true) == "1-2:-3 2-1:3");
  CHECK(edges_of(matrix_market("real skew-symmetric", "2 2 1\n2 1 3\n")) == "1-2:3");
  CHECK(load_text(matrix_market("pattern general", "3000000 3000000 1\n1 2\n")).vertices == 3000000);
}

TEST_CASE("a bad graph is refused with its line and cause") {
  const std::pair<std::string, std::string> cases[] = {
      {"1 two\n1 2", "graph: line 1: 'two' is not a number"},
      {"one 2\n1 2", "line 1: 'one' is not a number"},
      {"a b\nc d\n1 2", "line 2: 'c' is not a number"},
      {",2,5\n1,2,3", "line 1: a value is missing"},
      {"1 2\r\n\r\n-3 4", "line 3: '-3' is not from 0 to"},
      {"1 2\r3.5 4", "line 2: '3.5' is not a whole number"},
      {"1 18446744073709551616", "is not from 0 to 18446744073709551615"},
      {"1,1.23457E+11", "may have been rounded"},
      {"1;2.000", "thousands separator"},
      {"1 2\n2 3\n3\n", "line 3: '3' has 1 cell, but the table has 2 columns"},
      {"1\n2\n", "1 column; an edge is two ids"},
      {"1 2 nan", "'nan' is not a number"},
      {"1 2 -inf\n", "'-inf' is not a number"},
      {"1 2 2e28\n", "past the limit of 1e+28"},
      {"1 2 +-1", "not a number"},
      {"1,2,50%", "'50%' is not a number"},
      {"1,2,#N/A", "'#N/A' is not a number"},
      {"1\t2\t1,234", "thousands separator"},
      {"1;2;0,5\n2;3;1.200\n", "line 2: '1.200' may have a thousands separator"},
      {"From Node To Node\n1 2 5", "line 1: 'From Node To Node' has 4 cells"},
      {"from,to,weight\n1,2,0,5", "has 3 cells, but the table has 4"},
      {"from,to,label,weight\n1,2,a,4\n1,2,#f00,5\n2,3,b,4", "line 3: '1,2,#f00,5' has 2 cells"},
      {"no,a,b,weight\n1,5,7,2\n2,7,9,2", "--columns"},
      {"1\t2\t0.5\n3\t\t0.25", "line 2: a value is missing"},
      {"id,a,b\n1,2,3", "line 1: 'id,a,b' may have row numbers or other columns"},
      {"1,2\n1,2,3,\"a\nb\"", "line 2: '\"a' has no closing quote"},
      {"% bip unweighted\n1 1", "bipartite"},
      {"1 \x1b" + repeated("x", 99), "'?" + repeated("x", 29) + "...'"},
      {"# nothing\nsource,target\n", "no row of plain numbers"},
      {"\x1f\x8b\x08", "gzip"},
      {"PK\x03\x04", "zip"},
      {"\xff\xfe#\0"s, "UTF-16"},
      {"\177ELF\0"s, "binary"},
      {"%%MatrixMarket matrix array real general\n1 1\n1", "line 1: 'array'"},
      {matrix_market("complex hermitian", "2 2 1\n1 2 1 1"), "line 1: 'complex'"},
      {matrix_market("real general", "2 3 1\n1 2 1"), "line 2: '2 3 1' is not a square matrix"},
      {matrix_market("real general", "% only"), "line 2: truncated"},
      {matrix_market("real general", "2 2 0"), "no edges"},
      {matrix_market("real general", "2 2 1\n1 2\n"), "line 3: '1 2' is not 'row column value'"},
      {matrix_market("pattern general", "2 2 1\n0 1\n"), "line 3: '0' is an index outside 1..2"},
      {matrix_market("pattern general", "2 2 1\n1 3\n"), "line 3: '3' is an index outside 1..2"},
      {matrix_market("pattern general", "2 2 1\n1 2\n2 1\nx"), "line 4: more entries than the header's 1"},
      {matrix_market("pattern general", "2 2 1000000000\n1 2\n"), "line 3: truncated"},
      {matrix_market("pattern general", "2 2 2000000000\n1 2\n"), "more edges than the limit"},
      {matrix_market("pattern general", "1000000000 1000000000 1\n1 2"), "too many vertices for a file of"},
      {matrix_market("pattern general", "2000000000 2000000000 1\n1 2"), "more vertices than the limit"},
  };
  for (const auto& [text, cause] : cases) CHECK_CONTAINS(graph_refusal(text), cause);

  const Scratch scratch;
  std::filesystem::resize_file(scratch.write("huge", "1 2\n"), (size_t{4} << 30) + 1);
  CHECK_CONTAINS(message_of<UsageError>([&] { load_graph(scratch.path("huge"), false); }), "4096 MiB");
}

TEST_CASE("the first bad line is reported, whichever core reads it") {
  const std::string lines = repeated("1 2\r\n", 400000);
  CHECK_CONTAINS(graph_refusal(lines + "1 x\n" + lines + "1 y\n"), "line 400001: 'x'");
  CHECK_CONTAINS(graph_refusal(matrix_market("pattern general", "2 2 300000\n" + lines + "x")),
                 "line 300003: more");
}

TEST_CASE("any graph in any dialect reads back as a map has it") {
  std::mt19937_64 random(1);
  const auto any_of = [&](std::vector<std::string> choices) { return choices[random() % choices.size()]; };
  for (int trial = 0; trial < 100; ++trial) {
    const bool is_directed = random() % 2;
    const std::string gap = any_of({" ", "   ", "\t", ",", ", ", ";"}), end = any_of({"\n", "\r\n", "\r"}),
                      quote = any_of({"", "", "\""});
    const auto row = [&](const std::vector<std::string>& cells) {
      std::string line;
      for (const std::string& cell : cells)
        line.append(line.empty() ? "" : gap).append(quote).append(cell).append(quote);
      return line;
    };
    // One is large enough for several cores. Shifts crowd the ids at one end or the other.
    const size_t lines = trial == 1 ? 140000 : 1 + random() % 300;
    std::vector<uint64_t> pool(1 + random() % lines);
    for (uint64_t& id : pool) id = trial % 3 ? random() >> random() % 64 : random() << 32;

    std::string text = any_of({"", "\xef\xbb\xbf"}) + any_of({"", row({"u", "v", "w"}) + end});
    std::set<uint64_t> ids;
    std::map<std::pair<uint64_t, uint64_t>, float> model;
    for (size_t line = 0; line < lines; ++line) {
      const uint64_t from = pool[random() % pool.size()], to = pool[random() % pool.size()];
      const float weight = static_cast<float>(random() % 16) / 4 - 1;
      const std::vector cells{std::to_string(from), std::to_string(to), std::to_string(weight)};
      text += any_of({"", "", "", end, "% 1 2" + end, gap + end});
      text += row(cells) + any_of({"", "", " # 3, 4"}) + (line + 1 < lines ? end : any_of({"", end}));
      ids.insert({from, to});
      if (from != to)
        model.emplace(is_directed || from < to ? std::pair(from, to) : std::pair(to, from), weight);
    }

    CAPTURE(trial, text.substr(0, 300));
    const Graph graph = load_text(text, is_directed);
    REQUIRE(graph.vertices == ids.size());
    REQUIRE(std::ranges::equal(graph.ids, ids));
    REQUIRE(std::ranges::equal(graph.edges, model, [&](const Edge& edge, const auto& entry) {
      return std::pair(graph.ids[edge.from], graph.ids[edge.to]) == entry.first &&
             edge.weight == entry.second;
    }));
  }
}

TEST_CASE("a mangled graph loads or is refused in one line") {
  const std::string samples[] = {",source,target,weight\r\n0,\"1\",2,0.5\r\n1,2,3,1e3 # c\r\n",
                                 "% c\n1\t2\t0,5\n30\t4.0\t{'weight': 2}\n",
                                 matrix_market("real symmetric", "3 3 2\n2 1 0.5\n3 1 -1\n")};
  const std::string marks = "0129 \t,;\"#%{}.-+e\r\n\xff\0"s;
  std::mt19937 random(1);
  const Scratch scratch;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = samples[trial % 3];
    for (size_t edits = 1 + random() % 4; edits > 0; --edits) {
      const size_t at = random() % (text.size() + 1), removed = random() % 8 ? random() % 2 : random() % 50;
      text.replace(at, removed, random() % 3, marks[random() % marks.size()]);
    }
    CAPTURE(text);
    const std::string refusal = message_of<UsageError>([&] {
      const Graph graph = load_graph(scratch.write("graph", text), trial % 2);
      for (const Edge& edge : graph.edges)
        REQUIRE((std::max(edge.from, edge.to) < graph.vertices && std::isfinite(edge.weight)));
    });
    REQUIRE(refusal.find_first_of("\r\n") == std::string::npos);
  }
}

TEST_CASE("the sample graphs load as expected.json says", "[.data]") {
  const char* folder = std::getenv("LADDER_TEST_DATA");
  REQUIRE(folder);
  const auto graphs = nlohmann::json::parse(content_of(folder + "/expected.json"s)).at("graphs");
  for (const auto& file : std::filesystem::directory_iterator(folder + "/graphs"s)) {
    CAPTURE(file.path());
    const nlohmann::json& expected = graphs.at(file.path().filename().string());
    const Graph graph = load_graph(file.path(), false);
    const Csr csr = to_csr(graph);
    unsigned max_degree = 0;
    double sum_mean_weight = 0;
    for (size_t vertex = 0; vertex < graph.vertices; ++vertex) {
      max_degree = std::max(max_degree, csr.degree(vertex));
      for (size_t entry = csr.offsets[vertex]; entry < csr.offsets[vertex + 1]; ++entry)
        sum_mean_weight += double{csr.weights[entry]} / csr.degree(vertex);
    }
    CHECK(graph.vertices == expected["vertices"]);
    CHECK(graph.edges.size() == expected["edges"]);
    CHECK(max_degree == expected["max_degree"]);
    CHECK(std::abs(sum_mean_weight - expected["sum_mean_weight"].get<double>()) <=
          1e-6 * expected["sum_abs_mean_weight"].get<double>());
  }
}
