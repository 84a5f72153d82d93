#include "report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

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

size_t rate_width(const Score& score) { return std::max<size_t>(13, score.unit.size() + 2); }

std::string figures(const RungResult& rung, const Timing& timing, const Score& score, double share) {
  const double rate = rung.rate(score);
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
  std::string operator()(const std::string& text) const { return text; }
  std::string operator()(Id id) const { return std::to_string(id.value); }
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

}  // namespace

std::string case_table(const CaseResult& result, const Score& score) {
  RungResult ceiling;
  bool any_timed = false;
  for (const RungResult& rung : result.rungs) {
    if (rung.kind == Kind::ceiling) ceiling = rung;  // the last is the card's own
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
            rung.timing ? figures(rung, *rung.timing, score, share_of(ceiling, rung)) : rung.reason);
  }
  for (const RungResult& rung : result.rungs) {
    if (!rung.parts.empty()) table += "  " + rung.name + ": " + parts_text(rung.parts) + '\n';
  }
  if (!result.input.empty()) table += "  input: " + facts_text(result.input) + '\n';
  if (!result.answer.empty()) table += "  answer: " + facts_text(result.answer) + '\n';
  return table + result.remarks;
}

std::string check_table(const std::vector<CaseResult>& cases, const char* what_names_a_case) {
  std::string table;
  for (size_t i = 0; i < cases.front().rungs.size(); ++i) {
    const auto has = [i](Status status) {
      return [=](const CaseResult& c) { return c.rungs[i].status == status; };
    };
    const auto passed = std::count_if(cases.begin(), cases.end(), has(Status::ok));
    const auto first_wrong = std::find_if(cases.begin(), cases.end(), has(Status::wrong));
    const auto first_skipped = std::find_if(cases.begin(), cases.end(), has(Status::skipped));

    Status status = Status::ok;
    std::string detail = fmt::format("right in {} of {} cases", passed, cases.size());
    if (first_wrong != cases.end()) {
      const RungResult& rung = first_wrong->rungs[i];
      status = Status::wrong;
      detail += fmt::format("; with {} {}{}: {}", what_names_a_case, first_wrong->name,
                            rung.block ? fmt::format(" --block {}", rung.block) : "", rung.reason);
    } else if (passed == 0) {
      status = Status::skipped;
      detail = first_skipped->rungs[i].reason;
    } else if (first_skipped != cases.end()) {
      detail += fmt::format("; skipped {}: {}", first_skipped->name, first_skipped->rungs[i].reason);
    }
    table += line(fmt::format("  {:<{}}  {:<7}  {}", cases.front().rungs[i].name, name_width(cases.front()),
                              name_of(status), detail));
  }
  return table;
}

}  // namespace ladder
