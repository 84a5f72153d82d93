#include "results_file.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <ladder/files.hpp>

#include "results_json.hpp"

namespace ladder {

void to_json(Json& json, Id id) { json = id.value; }

Json to_json(const Facts& facts) {
  Json json = Json::object();
  for (const auto& fact : facts)
    std::visit([&](const auto& value) { json[fact.first] = value; }, fact.second);
  return json;
}

namespace {

using ladder::to_json;
constexpr int format_version = 1;

Json to_json(const RungResult& rung) {
  Json json{{"name", rung.name}, {"kind", name_of(rung.kind)}, {"status", name_of(rung.status)}};
  if (rung.status != Status::ok) json["reason"] = rung.reason;
  if (rung.was_stopped) json["stopped"] = true;
  if (rung.block != 0) json["block"] = rung.block;
  if (rung.ends_on_host) json["ends_on_host"] = true;
  if (rung.timing) {
    json["median_ms"] = rung.timing->median_ms;
    json["noise"] = rung.timing->noise;
    json["samples"] = rung.timing->samples;
  }
  for (const auto& [name, milliseconds] : rung.parts) json["parts"][name] = milliseconds;
  for (const Span& span : rung.timeline) {
    json["timeline"].push_back(
        {{"name", span.name}, {"stream", span.stream}, {"start_ms", span.start_ms}, {"end_ms", span.end_ms}});
  }
  if (rung.device_bytes != 0) json["device_bytes"] = rung.device_bytes;
  json["bytes"] = rung.work.bytes;
  json["flops"] = rung.work.flops;
  json["items"] = rung.work.items;
  return json;
}

Json to_json(const Panel& panel) {
  Json json{{"x_label", panel.x_label}, {"y_label", panel.y_label}, {"x", panel.x}};
  for (const auto& [name, y] : panel.curves) json["curves"][name] = y;
  return json;
}

// Each case says which run it is from, because a file's series may come from different ones.
Json to_json(const CaseResult& result, const Results& run) {
  Json json{{"name", result.name}, {"series", name_of(result.series)}};
  if (result.series == Series::size || result.series == Series::block) json["x"] = result.x;
  json["source_hash"] = run.source_hash;
  json["date"] = run.date;
  json["toolkit"] = run.device.toolkit;
  json["seed"] = run.seed;
  json["input"] = to_json(result.input);
  json["answer"] = to_json(result.answer);
  json["rungs"] = Json::array();
  for (const RungResult& rung : result.rungs) json["rungs"].push_back(to_json(rung));
  for (const Panel& panel : result.panels) json["panels"].push_back(to_json(panel));
  return json;
}

template <class Enum, size_t count>
Enum enumerator_named(const char* const (&names)[count], const std::string& name) {
  const auto found = std::find(std::begin(names), std::end(names), name);
  if (found == std::end(names)) throw UsageError("unknown name " + name);
  return static_cast<Enum>(found - std::begin(names));
}

// Returns null if there is nothing to overwrite: no file, an empty one, or a device such as /dev/stdout.
Json read_existing(const std::string& path) {
  if (!std::filesystem::is_regular_file(path) || std::filesystem::is_empty(path)) return {};
  std::ifstream file(path);
  Json json = Json::parse(file, nullptr, false);
  const bool is_results = json.is_object() && json["format"].is_number_integer() && json["cases"].is_array();
  if (!is_results)
    throw UsageError(path + " is not a results file, and will not be overwritten; move it away");
  if (json["format"] != format_version) {
    throw UsageError(path + " has format " + json["format"].dump() +
                     ", which this release does not know; move it away");
  }
  return json;
}

Json read_replaceable(const std::string& path, const Results& results) {
  Json json = read_existing(path);
  if (json.is_null()) return {{"cases", Json::array()}};
  const Json device = json["device"].is_object() ? json["device"]["name"] : Json();
  if (json["exercise"] == results.exercise && device == results.device.name) return json;
  throw UsageError(path + " holds the results of " + json["exercise"].dump() + " on " + device.dump() +
                   ", and will not be overwritten; name another file, or move it away");
}

}  // namespace

RungResult rung_from(const Json& json) {
  RungResult rung{.name = json.at("name"),
                  .kind = enumerator_named<Kind>(kind_names, json.at("kind")),
                  .work = {json.value("bytes", size_t{0}), json.value("flops", size_t{0}),
                           json.value("items", size_t{0})},
                  .block = json.value("block", 0u),
                  .status = enumerator_named<Status>(status_names, json.at("status")),
                  .reason = json.value("reason", "")};
  if (json.contains("median_ms"))
    rung.timing = Timing{json.at("median_ms"), json.at("noise"), json.at("samples")};
  const Json parts = json.value("parts", Json::object());
  for (const auto& part : parts.items()) rung.parts.emplace_back(part.key(), part.value());
  return rung;
}

std::string folder_name(const Device& device) {
  if (device.backend == "cpu") return "cpu";
  std::string folder;
  for (const unsigned char c : device.name.substr(device.name.starts_with("NVIDIA ") ? 7 : 0)) {
    if (std::isalnum(c)) {
      folder += static_cast<char>(std::tolower(c));
    } else if (!folder.empty() && folder.back() != '-') {
      folder += '-';
    }
  }
  return folder.ends_with('-') ? folder.substr(0, folder.size() - 1) : folder;
}

void require_replaceable(const std::string& path, const Results& results) {
  require_writable(path);
  read_replaceable(path, results);
  require_suitable(path, FileKind::results);
}

void store_results(const std::string& path, const Results& results) {
  const Device& device = results.device;
  const Score& score = results.score;
  const Json earlier_cases = read_replaceable(path, results)["cases"];
  const bool has_standard = std::ranges::count(results.cases, Series::standard, &CaseResult::series) > 0;

  Json json = {{"format", format_version},
               {"exercise", results.exercise},
               {"family", results.family},
               {"problem", results.problem},
               {"title", results.title},
               {"score", {{"of", score.of}, {"unit", score.unit}, {"per_second", score.per_second}}},
               {"date", results.date},
               {"source_hash", results.source_hash},
               {"device",
                {{"backend", device.backend},
                 {"name", device.name},
                 {"toolkit", device.toolkit},
                 {"driver", device.driver}}}};
  if (!results.times_against.empty()) json["times_against"] = results.times_against;
  Json& cases = json["cases"] = Json::array();
  for (const std::string series : series_names) {
    const size_t before = cases.size();
    for (const CaseResult& result : results.cases) {
      if (name_of(result.series) == series) cases.push_back(to_json(result, results));
    }
    if (cases.size() > before || (has_standard && series == name_of(Series::custom))) continue;
    std::copy_if(earlier_cases.begin(), earlier_cases.end(), std::back_inserter(cases),
                 [&](const Json& kept) { return kept.contains("series") && kept["series"] == series; });
  }
  write_file(path, json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n', FileKind::results);
}

std::optional<Results> load_standard_results(const std::string& path) {
  try {
    const Json json = read_existing(path);
    Results results;
    results.device.name = json.at("device").at("name");
    if (const auto score = json.find("score"); score != json.end())
      results.score = {score->at("of"), score->at("unit"), score->at("per_second")};
    for (const Json& stored : json.at("cases")) {
      if (stored.at("series") != name_of(Series::standard)) continue;
      results.date = stored.value("date", json.at("date"));
      results.source_hash = stored.value("source_hash", json.at("source_hash"));
      CaseResult& result = results.cases.emplace_back(CaseResult{stored.at("name")});
      for (const Json& rung : stored.at("rungs")) result.rungs.push_back(rung_from(rung));
    }
    return results;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace ladder
