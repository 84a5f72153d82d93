// Tables that could be meant in two ways: each is refused with its cause, and an option then settles it.
#include <ladder/files.hpp>
#include <ladder/graph.hpp>
#include <ladder/matrix_file.hpp>
#include <ladder/series_file.hpp>
#include <support/catch.hpp>
#include <support/scratch.hpp>

using namespace ladder;

namespace {

enum Reader { graph, matrix, list, series };
const TableOptions header{.has_header = true}, no_header{.has_header = false}, point{.decimal_mark = '.'},
    comma{.decimal_mark = ','};

// What was read, as numbers with spaces between them; or else the refusal.
std::string read(Reader reader, const std::string& text, const TableOptions& options = {}) {
  const Scratch scratch;
  const std::string path = scratch.write("t", text);
  std::ostringstream out;
  const std::string refusal = message_of<UsageError>([&] {
    if (reader == graph) {
      const Graph g = load_graph(path, true, options);
      for (const Edge& e : g.edges) out << ' ' << g.id_of(e.from) << '-' << g.id_of(e.to) << ':' << e.weight;
    } else if (reader == series) {
      for (const float sample : load_series(path, {}, options).samples) out << ' ' << sample;
    } else {
      for (const int value : (reader == list ? load_list(path, options) : load_matrix(path, options)).values)
        out << ' ' << value;
    }
  });
  return refusal.empty() ? out.str().substr(1) : refusal;
}

std::string summary_of(Reader reader, const std::string& text, const TableOptions& options = {}) {
  read(reader, text, options);
  const std::string all = describe_inputs();
  return all.substr(all.rfind("/t: ") + 4);
}

}  // namespace

TEST_CASE("an ambiguous table is refused with the option that settles it, and that gives what was meant") {
  struct Doubt {
    Reader reader;
    const char *text, *option;
    TableOptions settled;
    const char* meant;
    TableOptions first{};
  };
  const Doubt doubts[] = {
      {graph, "5 3\n0 1\n1 2\n3 4\n", "--header", header, "0-1:1 1-2:1 3-4:1"},
      {graph, "5 3\n0 1\n1 2\n3 4\n", "--no-header", no_header, "0-1:1 1-2:1 3-4:1 5-3:1"},
      {graph, "4 3\n0 1 2.5\n1 2 3.5\n2 3 4.5\n", "--header", header, "0-1:2.5 1-2:3.5 2-3:4.5"},
      {graph, "3 3 2\n1 2 0.5\n3 1 4\n", "--header", header, "1-2:0.5 3-1:4"},
      {graph, "0,1\n10,20\n20,30\n", "--header", header, "10-20:1 20-30:1"},
      {graph, "0,1,2\n0,1,0.5\n1,2,4\n", "--header", header, "0-1:0.5 1-2:4"},
      {graph, "0,10,20\n1,20,30\n2,30,10\n", "--columns", {"2,3"}, "10-20:1 20-30:1 30-10:1"},
      {graph, "1 2 0.5 1199\n2 3 4 1200\n", "--columns", {"1-3"}, "1-2:0.5 2-3:4"},
      {graph, "source,target,month\n1,2,12\n", "--columns", {"Source,target"}, "1-2:1"},
      {graph, "from,to,cost,length\n1,2,3,4\n", "--columns", {"from,to,length"}, "1-2:4"},
      {graph, "id,a,b\n1,2,3\n", "--columns", {"a,b"}, "2-3:1"},
      {graph, "1;2;0,5\n2;3;1.200\n", "--decimal", comma, "1-2:0.5 2-3:1200"},
      {series, "Zeit;Wert\n1;950,5\n2;1.050\n", "--decimal", {"2", {}, ','}, "950.5 1050", {"2"}},
      {series, "1;950\n2;1.050\n", "--decimal", {"2", {}, '.'}, "950 1.05", {"2"}},
      {series, "day,count\n1,950\n2,\"1,050\"\n", "--decimal", {"2", {}, '.'}, "950 1050", {"2"}},
      {series, "0 1\n0.0 0.5\n0.1 0.7\n", "--header", {"2", true}, "0.5 0.7", {"2"}},
      {graph, "0,1\n1,2\n1,3\n3,2\n", "--header", header, "1-2:1 1-3:1 3-2:1"},
      {graph, "from,to,price\n1,2,$3\n", "--columns", {"1,2"}, "1-2:1"},
      {series, "month,2019,2020\nJan,1.5,2.5\nFeb,1.7,2.1\n", "--header", {"2019", true}, "1.5 1.7", {"2"}},
      {series, "month,1,2\nJan,15,25\nFeb,17,21\n", "--header", {"2", true}, "15 17", {"2"}},
      {series, "Wert\n0,5\n0,25\n-0,75\n", "--decimal comma", comma, "0.5 0.25 -0.75", {"1"}},
      {series, "1\n0,5\n", "--decimal comma", comma, "1 0.5"},
      {series, "0\n1.5\n2.0\n", "--header", header, "1.5 2"},
      {series, "t,v\n1,5\n", "--columns", {"v"}, "5"},
      {list, "1,000, 2,500, 300\n", "--decimal point", point, "1000 2500 300"},
      {list, "950\n1,050\n", "--decimal point", point, "950 1050"},
      {list, "3\n10\n20\n30\n", "--header", header, "10 20 30"},
      {list, "3\n10 20 30\n", "--header", header, "10 20 30"},
      {list, "5 1\n7 2\n", "--columns", {"2"}, "1 2"},
      {matrix, "1,000\n2,500\n12,250\n", "--decimal point", point, "1000 2500 12250"},
      {matrix, "100,200\n300,400\n", "--columns 1-2", {"1,2"}, "100 200 300 400"},
      {matrix, "1 000\n2 500\n", "--columns", {"1,2"}, "1 0 2 500"},
      {matrix, "0,1,2\n5,6,7\n8,9,10\n", "--header", header, "5 6 7 8 9 10"},
      {matrix, ",0,1\n0,5,6\n1,7,8\n", "--header", header, "5 6 7 8"},
      {matrix, "0,5,6\n1,7,8\n2,9,9\n", "--columns 2-3", {"2-3"}, "5 6 7 8 9 9"},
      {matrix, "a,5,7\nb,7,8\n", "--columns", {"2-3"}, "5 7 7 8"},
      {matrix, "2 2\n5 6\n7 8\n", "--header", header, "5 6 7 8"},
      {matrix, "1.000 2.000\n", "--decimal", point, "1 2"},
  };
  for (const Doubt& doubt : doubts) {
    CAPTURE(doubt.text);
    CHECK_CONTAINS(read(doubt.reader, doubt.text, doubt.first), doubt.option);
    CHECK(read(doubt.reader, doubt.text, doubt.settled) == doubt.meant);
  }
}

TEST_CASE("what no option can settle is refused with its line and cause") {
  const std::tuple<Reader, const char*, const char*> files[] = {
      {graph, "#networkx\n# \n0 1 2 3\n1 2\n2 3\n", "line 3: '0 1 2 3' has 4 cells, but the table has 2"},
      {graph, "0 1 1 0\n1 0 1 0\n1 1 0 1\n0 0 1 0\n", "adjacency matrix"},
      {graph, "0 1 1\n1 0 0\n1 0 0\n", "adjacency matrix"},
      {graph, "0.0 1.0 1.0\n1.0 0.0 0.0\n1.0 0.0 0.0\n", "adjacency matrix"},
      {list, "v\n4\n\n1\n", "line 3: a value is missing"},
      {matrix, "NaN,5\n7,8\n", "line 1: 'NaN' is not a number"},
      {graph, "1,2,0,5\n2,3,1,25\n", "decimal comma"},
      {graph, "1,2,0.5\n2,3,\n", "line 2: a value is missing"},
      {series, "v\n1.5\n\"\"\n2.5\n", "line 3: a value is missing"},
      {series, "v\n\"\"\n2.5\n", "line 2: a value is missing"},
      {list, "5\n\"\"\n7\n", "line 2: a value is missing"},
      {list, "5\n7\n\"\"\n", "line 3: a value is missing"},
      {list, "5\n#N/A\n7\n", "line 2: '#N/A' is not a number"},
      {matrix, "1\t5\n\t\n3\t4\n", "line 2: a value is missing"},
      {matrix, "1,5\n,\n3,4\n", "line 2: a value is missing"},
      {matrix, "a,b\n1,950\n2,1,050\n3,990\n", "line 3: '2,1,050' has 3 cells"}};
  for (const auto& [reader, text, cause] : files) CHECK_CONTAINS(read(reader, text), std::string(cause));
  CHECK_CONTAINS(read(series, "Jan,\nFeb,2\nMar,3\n", {"2"}), "line 1: a value is missing");
  CHECK_CONTAINS(read(series, "Jan,NA\nFeb,2\nMar,3\n", {"2"}), "line 1: 'NA' is not a number");
  for (const char* columns : {"0", "3", "2-1", "1-99999999999", "x", "-"})
    CHECK_CONTAINS(read(matrix, "5 6\n7 8\n", {columns}), "does not name a column");
}

TEST_CASE("names settle which columns are meant") {
  CHECK(read(graph, "year,start,end\n2019,1,2\n2020,2,3\n") == "1-2:1 2-3:1");
  CHECK(read(graph, "# id,source,target\n0,10,20\n1,20,30\n") == "10-20:1 20-30:1");
  CHECK(read(graph, "source,target,year,cost\n1,2,2019,0.5\n") == "1-2:0.5");
  CHECK(read(graph, "Source,Target,Type,Cost\n1,2,Undirected,5\n") == "1-2:5");
  CHECK(read(graph, "# some weighted edges\n1 2 5\n") == "1-2:5");
  CHECK(read(series, "# t v\n0.5 7\n1.5 8\n", {"v"}) == "7 8");
  CHECK(read(series, "Levels of 2024,\n,\n,level\n0,1.5\n1,2\n") == "1.5 2");
  CHECK(read(graph, "# cost,i,j\n5,1,2\n7,2,3\n") == "1-2:5 2-3:7");
  CHECK(read(series, "\"t\" \"v\"\n\"1\" 0.1 50\n\"2\" 0.2 60\n", {"2"}) == "50 60");
  CHECK(read(graph, "\"from\" \"to\"\n\"1\" 5 7\n\"2\" 7 9") == "5-7:1 7-9:1");
  CHECK(read(matrix, "x,y\n5,6\n") == "5 6");
}

TEST_CASE("plain files need no option") {
  CHECK(read(graph, "0,1\n1,2\n2,0\n") == "0-1:1 1-2:1 2-0:1");
  CHECK(read(graph, "0 1 5\n1 3 3\n2 3 4\n") == "0-1:5 1-3:3 2-3:4");
  CHECK(read(graph, "0,1\n1,2\n2,3\n") == "0-1:1 1-2:1 2-3:1");
  CHECK(read(graph, "0 1\n2 3\n") == "0-1:1 2-3:1");
  CHECK(read(graph, "0,1,2\n1,2,7\n2,0,1\n") == "0-1:2 1-2:7 2-0:1");
  CHECK(read(graph, "100,200\n200,300\n") == "100-200:1 200-300:1");
  CHECK(read(matrix, "1,2,3\n4,5,6\n") == "1 2 3 4 5 6");
  CHECK(read(matrix, "0 1 2\n3 4 5\n") == "0 1 2 3 4 5");
  CHECK(read(matrix, "1,2\n3,4\n") == "1 2 3 4");
  CHECK(read(matrix, "1 000;1.234.567\n") == "1000 1234567");
  CHECK(read(list, "0\n5\n7\n") == "0 5 7");
  CHECK(read(series, "0,1\n1,3\n2,5\n", {"2"}) == "1 3 5");
  CHECK(read(series, "1.250\n2.500\n") == "1.25 2.5");
}

TEST_CASE("each reader says what it took") {
  CHECK(summary_of(graph, "1 2\n2 3\n") == "2 rows; columns 1, 2 of 2; no header\n");
  CHECK(summary_of(graph, "year,start,end\n2019,1,2\n") ==
        "1 row; columns 2 (start), 3 (end) of 3; a header\n");
  CHECK(summary_of(series, "A title\nt;v\n1;5\n\n2;6\n", {"2"}) ==
        "2 rows; column 2 (v) of 2; a header; skipped a title of 1 line; skipped 1 line between rows\n");
  CHECK(summary_of(matrix, "9 8 7 6 5 4 3\n") == "1 row; columns 1, 2, 3, 4, ..., 7 of 7; no header\n");
}
