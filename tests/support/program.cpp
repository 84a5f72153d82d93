#include <sys/wait.h>

#include <algorithm>
#include <support/catch.hpp>
#include <support/program.hpp>
#include <support/scratch.hpp>

namespace {

std::string for_shell(const std::string& word) {
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "' ";
}

}  // namespace

const nlohmann::json& Outcome::rung(const std::string& name) const {
  for (const nlohmann::json& rung : first_case().at("rungs")) {
    if (rung.at("name") == name) return rung;
  }
  throw std::runtime_error("no rung is named " + name);
}

Outcome run_program(const std::string& program, const std::vector<std::string>& arguments) {
  const Scratch scratch;
  std::string command =
      "LADDER_HOME=" + for_shell(scratch.path()) + for_shell(LADDER_BUILD_DIR "/" + program);
  for (const std::string& argument : arguments) command += for_shell(argument);
  if (!program.ends_with("_probe") &&
      std::find(arguments.begin(), arguments.end(), "--json") == arguments.end()) {
    command += "--json " + for_shell(scratch.path("json"));
  }
  command += ">" + for_shell(scratch.path("out")) + "2>" + for_shell(scratch.path("err"));
  const int status = std::system(command.c_str());
  const std::string json = content_of(scratch.path("json"));
  return {WEXITSTATUS(status), content_of(scratch.path("out")), content_of(scratch.path("err")),
          json.empty() ? nlohmann::json() : nlohmann::json::parse(json)};
}

Outcome run_right(const std::string& program, const std::vector<std::string>& arguments) {
  Outcome outcome = run_program(program, arguments);
  CAPTURE(program, arguments, outcome.out, outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome;
}

nlohmann::json answer_of(const std::string& program, const std::vector<std::string>& arguments) {
  return run_right(program, arguments).first_case().at("answer");
}

void check_refused(const std::string& program, const std::vector<std::string>& arguments,
                   const std::string& cause) {
  const Outcome outcome = run_program(program, arguments);
  CAPTURE(program, arguments, outcome.err);
  CHECK(outcome.status == 2);
  CHECK(outcome.out.empty());
  CHECK(std::count(outcome.err.begin(), outcome.err.end(), '\n') == 1);
  CHECK_CONTAINS(outcome.err, cause);
}
