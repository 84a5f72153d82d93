#include "report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace ladder {
namespace {

size_t name_width(const CaseResult& result) {
  size_t width = 4;
  for (const RungResult& rung : result.rungs) width = std::max(width, rung.name.size());
  return width;
}

std::string time_text(double milliseconds) {
  return milliseconds < 1 ? fmt::format("{:.1f} us", 1000 * milliseconds)
                          : fmt::format("{:.3f} ms", milliseconds);
}

// A ceiling is either a copy or arithmetic alone, whatever the problem is scored in.
double share_of(const RungResult& ceiling, const RungResult& rung) {
  const Score common = ceiling.work.flops > 0 ? Score::flops() : Score{};
  return ceiling.timing ? rung.rate(common) / ceiling.rate(common) : 0;
}

// The rate that the problem would have at the ceiling, if the ceiling's work is not what it is scored in.
double rate_of(const RungResult& rung, const CaseResult& result, const Score& score) {
  if (rung.rate(score) > 0) return rung.rate(score);
  for (const RungResult& other : result.rungs) {
    if (other.timing && other.rate(score) > 0 && share_of(rung, other) > 0)
      return other.rate(score) / share_of(rung, other);
  }
  return 0;
}

size_t rate_width(const Score& score) { return std::max<size_t>(13, score.unit.size() + 2); }

std::string figures(const Timing& timing, double rate, const Score& score, double share) {
  const int decimals = rate < 0.01 ? 5 : rate < 1 ? 3 : rate < 100 ? 1 : 0;
  std::string text = fmt::format("{:>12}{:>7.1f}%{:>{}}", time_text(timing.median_ms), 100 * timing.noise,
                                 rate > 0 ? fmt::format("{:.{}f}", rate, decimals) : "", rate_width(score));
  if (share == 0) return text;
  const auto bar = static_cast<size_t>(std::lround(20 * std::min(share, 1.2)));
  return text + fmt::format("{:>11.1f}%  {}", 100 * share, std::string(bar, '#'));
}

struct FactText {
  std::string operator()(long long whole) const { return std::to_string(whole); }
  std::string operator()(double real) const { return fmt::format("{:.7g}", real); }
  // A fact stays on its line, and cannot steer the terminal.
  std::string operator()(std::string text) const {
    std::ranges::replace_if(
        text, [](unsigned char byte) { return byte < ' '; }, ' ');
    return text;
  }
  std::string operator()(Id id) const { return std::to_string(id.value); }
  std::string operator()(const std::vector<long long>& list) const {
    return list.size() > 8 ? fmt::format("a list of {}", list.size())
                           : fmt::format("{}", fmt::join(list, " "));
  }
  std::string operator()(const std::vector<std::string>& list) const {
    return fmt::format("a list of {}", list.size());
  }
};

std::string facts_text(const Facts& facts) {
  std::string text;
  for (const auto& [name, value] : facts)
    text += (text.empty() ? "" : ", ") + name + " = " + std::visit(FactText{}, value);
  return text;
}

std::string parts_text(const Parts& parts) {
  std::string text;
  for (const auto& [name, milliseconds] : parts)
    text += (text.empty() ? "" : ", ") + name + " " + time_text(milliseconds);
  return text;
}

std::string line(std::string text) { return text.erase(text.find_last_not_of(' ') + 1) + '\n'; }

struct Attempt {
  std::string case_name;
  RungResult rung;
};

// The status of one rung over all its cases, and the words for it.
std::pair<Status, std::string> summary_of(const std::vector<Attempt>& attempts,
                                          const char* what_names_a_case) {
  const auto has = [](Status status) { return [=](const Attempt& a) { return a.rung.status == status; }; };
  const auto passed = std::ranges::count_if(attempts, has(Status::ok));
  const auto wrong = std::ranges::find_if(attempts, has(Status::wrong));
  const auto skipped = std::ranges::find_if(attempts, has(Status::skipped));
  const std::string count = fmt::format("right in {} of {} cases", passed, attempts.size());
  if (wrong != attempts.end()) {
    const std::string block = wrong->rung.block ? fmt::format(" --block {}", wrong->rung.block) : "";
    return {Status::wrong, fmt::format("{}; with {} {}{}: {}", count, what_names_a_case, wrong->case_name,
                                       block, wrong->rung.reason)};
  }
  for (const Attempt& attempt : attempts) {
    if (attempt.rung.was_stopped)
      return {Status::skipped, fmt::format("{}; with {} {}: {}", count, what_names_a_case, attempt.case_name,
                                           attempt.rung.reason)};
  }
  if (skipped == attempts.end()) return {Status::ok, count};
  if (passed == 0) return {Status::skipped, skipped->rung.reason};
  return {Status::ok, fmt::format("{}; skipped {}: {}", count, skipped->case_name, skipped->rung.reason)};
}

}  // namespace

std::string case_table(const CaseResult& result, const Score& score) {
  RungResult ceiling;
  bool any_timed = false;
  for (const RungResult& rung : result.rungs) {
    if (rung.kind == Kind::ceiling) ceiling = rung;  // The last ceiling is the GPU's own.
    any_timed |= rung.timing.has_value();
  }
  const auto row = [width = name_width(result)](const std::string& name, const char* kind,
                                                const std::string& block, const char* status,
                                                const std::string& rest) {
    return line(fmt::format("  {:<{}}  {:<7}  {:>5}  {:<7}  {}", name, width, kind, block, status, rest));
  };

  std::string table = result.series == Series::block
                          ? fmt::format("Case {}, blocks of {}\n", result.name, result.x)
                          : fmt::format("Case {}\n", result.name);
  table += row("rung", "kind", "block", "status",
               any_timed ? fmt::format("{:>12}{:>8}{:>{}}{:>12}", "median", "noise", score.unit,
                                       rate_width(score), "of ceiling")
                         : "");
  for (const RungResult& rung : result.rungs) {
    table +=
        row(rung.name, name_of(rung.kind), rung.block ? std::to_string(rung.block) : "", name_of(rung.status),
            rung.timing ? figures(*rung.timing, rate_of(rung, result, score), score, share_of(ceiling, rung))
                        : rung.reason);
  }
  for (const RungResult& rung : result.rungs) {
    if (!rung.parts.empty()) table += "  " + rung.name + ": " + parts_text(rung.parts) + '\n';
  }
  if (!result.input.empty()) table += "  input: " + facts_text(result.input) + '\n';
  if (!result.answer.empty()) table += "  answer: " + facts_text(result.answer) + '\n';
  return table + result.remarks;
}

std::string check_table(const std::vector<CaseResult>& cases, const char* what_names_a_case) {
  std::vector<std::string> names;
  std::map<std::string, std::vector<Attempt>> attempts;
  size_t width = 0;
  for (const CaseResult& result : cases) {
    width = std::max(width, name_width(result));
    for (const RungResult& rung : result.rungs) {
      if (!attempts.contains(rung.name)) names.push_back(rung.name);
      attempts[rung.name].push_back({result.name, rung});
    }
  }
  std::stable_partition(names.begin(), names.end(), [&](const std::string& name) {
    return attempts[name].front().rung.kind != Kind::library;
  });

  std::string table;
  for (const std::string& name : names) {
    const auto [status, detail] = summary_of(attempts[name], what_names_a_case);
    table += line(fmt::format("  {:<{}}  {:<7}  {}", name, width, name_of(status), detail));
  }
  return table;
}

}  // namespace ladder
