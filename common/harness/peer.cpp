#include "peer.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>

#include "results_json.hpp"

namespace ladder {
namespace {

const char* descriptor() { return std::getenv("LADDER_PEER"); }

std::FILE* open_socket(const char* mode) {
  const int copy = dup(std::stoi(descriptor()));
  std::FILE* file = copy < 0 ? nullptr : fdopen(copy, mode);
  if (file == nullptr) throw MachineError("LADDER_PEER is not an open socket; unset it");
  return file;
}

void send(const void* bytes, size_t count) {
  static std::FILE* const socket = open_socket("w");
  if (std::fwrite(bytes, 1, count, socket) != count || std::fflush(socket) != 0)
    throw MachineError("the launcher has stopped listening");
}

Json receive() {
  static std::FILE* const socket = open_socket("r");
  std::string line;
  for (int next = std::fgetc(socket); next != '\n'; next = std::fgetc(socket)) {
    if (next == EOF) throw MachineError("the launcher has stopped answering");
    line += static_cast<char>(next);
  }
  return Json::parse(line);
}

Json ask(const Json& question) {
  // A setting may be a file's name, which need not be UTF-8.
  const std::string line = question.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
  send(line.data(), line.size());
  return receive();
}

}  // namespace

bool has_peer() { return descriptor() != nullptr; }

std::vector<RungResult> check_against_peer(const Problem& problem, const Case& chosen) {
  std::map<std::string, std::span<const unsigned char>> arrays;
  Json sizes = Json::object(), outputs = Json::array();
  problem.buffers.for_each_array([&](const std::string& name, const unsigned char* array, bool is_output) {
    arrays[name] = {array, problem.buffers.bytes_of(array)};
    sizes[name] = arrays[name].size();
    if (is_output) outputs.push_back(name);
  });

  Json reply = ask({{"ask", "check"},
                    {"facts", to_json(problem.input())},
                    {"settings", chosen.settings},
                    {"array_bytes", sizes},
                    {"outputs", outputs}});
  for (; reply.contains("array"); reply = receive()) {
    const auto array = arrays.at(reply["array"]);
    visit_device(array.data(), array.size(), [](const auto& piece, size_t) {
      send(piece.data(), piece.size());
      return true;
    });
  }

  std::vector<RungResult> rungs;
  for (const Json& rung : reply.at("rungs")) {
    rungs.push_back(rung_from(rung));
    rungs.back().work = problem.work();
  }
  return rungs;
}

double milliseconds_in_peer(const std::string& rung) {
  return ask({{"ask", "time"}, {"rung", rung}}).at("milliseconds");
}

void end_case_in_peer() { ask({{"ask", "end"}}); }

}  // namespace ladder
