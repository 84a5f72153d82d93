#include <harness/results_file.hpp>
#include <nlohmann/json.hpp>
#include <support/catch.hpp>
#include <support/scratch.hpp>

using namespace ladder;

namespace {

Results run_of(const std::string& hash, const std::vector<CaseResult>& cases) {
  return {"day01_vecadd", "elementwise",          "vecadd", "Title", "2026-01-01T00:00:00Z",
          hash,           {"gpu", "NVIDIA Card"}, cases};
}

std::vector<std::string> cases_in(const std::string& path) {
  const nlohmann::json stored = nlohmann::json::parse(content_of(path));
  std::vector<std::string> found;
  for (const auto& c : stored["cases"])
    found.push_back(c["name"].get<std::string>() + "@" + c["source_hash"].get<std::string>());
  return found;
}

}  // namespace

TEST_CASE("a run replaces only the series that it measured") {
  const Scratch scratch;
  const std::string path = scratch.path("results.json");
  store_results(path, run_of("1", {{"small", Series::size}, {"large", Series::size}, {"b", Series::block}}));
  store_results(path, run_of("2", {{"standard"}}));
  CHECK(cases_in(path) == std::vector<std::string>{"standard@2", "small@1", "large@1", "b@1"});
  store_results(path, run_of("3", {{"other", Series::size}}));
  CHECK(cases_in(path) == std::vector<std::string>{"standard@2", "other@3", "b@1"});

  store_results(path, run_of("4", {{"mine", Series::custom}}));
  CHECK(cases_in(path) == std::vector<std::string>{"standard@2", "other@3", "b@1", "mine@4"});
  store_results(path, run_of("5", {{"standard"}}));
  CHECK(cases_in(path) == std::vector<std::string>{"standard@5", "other@3", "b@1"});
}

TEST_CASE("another card's or another exercise's results are never overwritten") {
  const Scratch scratch;
  const std::string path = scratch.path("results.json");
  store_results(path, run_of("1", {{"standard"}}));
  Results other_card = run_of("2", {{"standard"}}), other_exercise = other_card;
  other_card.device.name = "NVIDIA Other";
  other_exercise.exercise = "day02_cipher";
  CHECK_THROWS_AS(store_results(path, other_card), UsageError);
  CHECK_THROWS_AS(store_results(path, other_exercise), UsageError);
  CHECK(cases_in(path) == std::vector<std::string>{"standard@1"});
}

TEST_CASE("stored figures load again") {
  const Scratch scratch;
  const RungResult rung{.name = "copy",
                        .kind = Kind::ceiling,
                        .work = {.bytes = size_t{1} << 40},
                        .timing = Timing{0.125, 0.01, 17},
                        .parts = {{"z", 0.1}, {"a", 0.025}}};
  store_results(scratch.path("r.json"), run_of("1", {{.name = "not UTF-8: \xe9", .rungs = {rung}}}));
  const RungResult loaded = load_standard_results(scratch.path("r.json")).value().cases.at(0).rungs.at(0);
  CHECK(loaded.kind == Kind::ceiling);
  CHECK(loaded.rate({}) == rung.rate({}));
  CHECK(loaded.parts == rung.parts);
}

TEST_CASE("a file that is not results of a known format is never overwritten") {
  const Scratch scratch;
  for (const std::string content :
       {"int main() {}", "[1]", R"({"format": 2, "cases": []})", R"({"format": 1, "cas)"}) {
    const std::string path = scratch.write("precious", content);
    CHECK_THROWS_AS(store_results(path, run_of("1", {})), UsageError);
    CHECK_FALSE(load_standard_results(path));
    CHECK(content_of(path) == content);
  }
}

TEST_CASE("a device's folder") {
  CHECK(folder_name({"gpu", "NVIDIA H100 80GB HBM3"}) == "h100-80gb-hbm3");
  CHECK(folder_name({"gpu", "Tesla T4 (../x)"}) == "tesla-t4-x");
  CHECK(folder_name({"cpu", "CPU back end"}) == "cpu");
}
