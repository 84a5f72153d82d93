#include <fmt/format.h>

#include <bit>
#include <cfloat>
#include <cmath>
#include <ladder/files.hpp>
#include <ladder/problems/graph_problem.hpp>

namespace ladder {
namespace {

constexpr size_t most_printed_vertices = 40;

bool is_uniform(const Case& c) { return c.text("--graph") == "uniform" || c.has("--edges"); }
bool is_grid(const Case& c) { return c.size.extents.size() == 2 && !is_uniform(c); }

size_t edges_to_draw(const Case& c) {
  const size_t vertices = c.size.count();
  if (is_grid(c)) return 2 * vertices;
  if (c.has("--edges")) return c.integer("--edges");
  return is_uniform(c) && vertices <= 2 * edges_per_vertex ? vertices * (vertices - 1) / 2
                                                           : edges_per_vertex * vertices;
}

std::string name_of(const Case& c) {
  if (is_grid(c)) return "grid-" + c.size.text();
  if (is_uniform(c))
    return fmt::format("uniform-{}-{}", Size{c.size.count()}.text(), Size{edges_to_draw(c)}.text());
  const size_t vertices = c.size.count();
  return std::has_single_bit(vertices) ? fmt::format("kronecker-{}", std::countr_zero(vertices))
                                       : fmt::format("kronecker-{}-vertices", vertices);
}

// This footprint is enough for any of days 14 to 17: two copies of the edges, and two of the CSR.
Footprint footprint_of(size_t vertices, size_t edges) {
  const auto v = static_cast<double>(vertices), e = static_cast<double>(edges);
  return {24 * v + 16 * e, 48 * v + 40 * e};
}

template <class Loader>
Graph graph_of(const Case& c, Loader load) {
  const bool is_directed = c.has("--directed");
  if (!c.is_generated()) {
    if (is_uniform(c)) throw UsageError("--graph and --edges make a graph, so they exclude --input");
    Graph graph = load(c.input_file, is_directed, TableOptions::of(c));
    require_memory(c.input_file, footprint_of(graph.vertices, graph.edges.size()));
    return graph;
  }
  if (c.size.count() > most_vertices || edges_to_draw(c) > most_edges) {
    throw UsageError("--size " + c.size.text() + ": a graph has at most 2^30 vertices and 2^30 edges");
  }
  if (is_grid(c)) return grid_graph(c.size.rows(), c.size.columns(), is_directed, c.seed);
  if (is_uniform(c)) return uniform_graph(c.size.count(), edges_to_draw(c), is_directed, c.seed);
  return kronecker_graph(c.size.count(), is_directed, c.seed);
}

std::vector<Case> awkward_graphs() {
  const Settings directed{{"--directed", ""}};
  return {{{1}},
          {{2}},
          {{33}},
          {{257}},
          {{2051}},
          {{1025}, directed},
          {{1, 33}},
          {{17, 19}},
          {{5, 7}, directed},
          {{70}, {{"--edges", "2415"}}},   // complete
          {{5003}, {{"--edges", "9"}}},    // nearly empty
          {{515}, {{"--edges", "600"}}}};  // many components
}

}  // namespace

Description GraphProblem::describe_graphs(const char* name, const char* title,
                                          const std::vector<Case>& standard, const char* values) {
  Option edges =
      Option::integer("--edges", "Generate a uniform graph with exactly this many edges", 0, 0, most_edges);
  edges.preset.clear();
  return {
      .name = name,
      .title = title,
      .standard = standard,
      .most_on_cpu = two_to_the(14),
      .awkward = awkward_graphs(),
      .options = TableOptions::added_to(
          {Option::choice("--graph",
                          "The kind of graph to generate; with --size RxC, kronecker gives a grid instead",
                          {"kronecker", "uniform"}),
           edges, Option::flag("--directed", "An edge leads only from its first vertex to its second")}),
      .input_help = "An edge list or a Matrix Market file",
      .output_help = std::string("Where to write a line for each vertex: its id, ") + values,
      .naming = {name_of, {"--graph", "--edges"}},
      .footprint_of = [](const Case& c) { return footprint_of(c.size.count(), edges_to_draw(c)); },
      .forecasts = false,  // a graph's shape matters more than its size
      .explained = {two_to_the(11)}};
}

GraphProblem::GraphProblem(const Case& chosen, Loader load) : graph_(graph_of(chosen, load)) {}

Facts GraphProblem::input() const {
  return {{"vertices", static_cast<long long>(graph_.vertices)},
          {"edges", static_cast<long long>(graph_.edges.size())}};
}

std::string GraphProblem::table(const char* cell_format) const {
  std::vector<std::function<void(std::string&, size_t)>> writers;
  const auto write_cell = [format = fmt::runtime(cell_format)](std::string& text, auto value) {
    fmt::format_to(std::back_inserter(text), format, value);
  };
  for (const Column& column : columns()) {
    std::visit(
        [&](auto* device) {
          writers.emplace_back(
              [&, values = download(device, graph_.vertices)](std::string& text, size_t vertex) {
                write_cell(text += ' ', values[vertex]);
              });
        },
        column.device);
  }
  std::string text;
  for (size_t vertex = 0; vertex < graph_.vertices; ++vertex) {
    write_cell(text, graph_.id_of(vertex));
    for (const auto& write : writers) write(text, vertex);
    text += '\n';
  }
  return text;
}

std::string GraphProblem::remarks() const {
  if (graph_.vertices > most_printed_vertices) return "";
  std::string heading = fmt::format("{:>12}", "vertex");
  for (const Column& column : columns()) heading += fmt::format(" {:>12}", column.name);
  return heading + '\n' + table("{:>12}");
}

void GraphProblem::write_output(const std::string& path) const {
  write_file(path, table("{}"), FileKind::table);
}

std::vector<Incident> GraphProblem::count_incident() const {
  std::vector<Incident> incident(graph_.vertices);
  const auto count = [&](unsigned vertex, float weight) {
    ++incident[vertex].degree;
    incident[vertex].weight += weight;
    incident[vertex].magnitude += std::abs(weight);
  };
  for (const Edge& edge : graph_.edges) {
    count(edge.from, edge.weight);
    if (!graph_.is_directed) count(edge.to, edge.weight);
  }
  return incident;
}

// Each addition may be off by half a unit in the last place of a partial sum. Generated weights are signed
// and cancel, so their errors stay far below that bound, which would let a hub's sum be almost anything.
double GraphProblem::error_allowed_in(const Incident& incident) const {
  const bool is_generated = graph_.ids.empty();
  const double scale = is_generated ? std::min(incident.magnitude, 8.0) : incident.magnitude;
  return static_cast<double>(incident.degree + 4) * (0x1p-24 * scale + FLT_MIN);
}

Csr GraphProblem::checked(Csr rows, bool is_weighted) {
  mistake_in_rows = find_mistake_in_rows(rows, is_weighted);
  return mistake_in_rows ? to_csr(graph_) : std::move(rows);
}

// A row's entries may be in any order, so this compares sums of their hashes, which ignore order.
Mistake GraphProblem::find_mistake_in_rows(const Csr& csr, bool is_weighted) const {
  const std::vector<unsigned>& offsets = csr.offsets;
  const size_t entries = graph_.entries();
  if (offsets.size() != graph_.vertices + 1 || offsets.front() != 0 || offsets.back() != entries ||
      !std::is_sorted(offsets.begin(), offsets.end())) {
    return fmt::format("the CSR needs {} offsets that rise from 0 to {}", graph_.vertices + 1, entries);
  }
  if (csr.neighbours.size() != entries || (is_weighted && csr.weights.size() != entries)) {
    return fmt::format("the CSR needs {} entries", entries);
  }
  const auto hash = [&, random = Random(0)](size_t from, size_t to, float weight) {
    return random.bits(from << 32 | to) * (is_weighted ? 2 * size_t{std::bit_cast<unsigned>(weight)} + 1 : 1);
  };
  uint64_t difference = 0;
  for (const Edge& edge : graph_.edges) {
    difference += hash(edge.from, edge.to, edge.weight) +
                  (graph_.is_directed ? 0 : hash(edge.to, edge.from, edge.weight));
  }
  for (size_t vertex = 0; vertex < graph_.vertices; ++vertex) {
    for (size_t i = offsets[vertex]; i < offsets[vertex + 1]; ++i) {
      difference -= hash(vertex, csr.neighbours[i], is_weighted ? csr.weights[i] : 0);
    }
  }
  return difference == 0 ? Mistake{} : "the CSR's rows do not hold the graph's edges";
}

}  // namespace ladder
