#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <ladder/errors.hpp>
#include <ladder/script.hpp>
#include <map>
#include <nlohmann/json.hpp>

namespace ladder {
namespace {

// Returns a socket that is the script's standard input and output. ./ladder says which Python it has itself.
int start(const std::string& script) {
  const char* named = std::getenv("LADDER_PYTHON");
  std::string python = named ? named : "python3", path = LADDER_COURSE_DIR "/" + script;
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    throw MachineError("there is no socket left for " + script);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO})
    posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
  char* const arguments[] = {python.data(), path.data(), nullptr};
  const int error = posix_spawnp(nullptr, python.c_str(), &actions, nullptr, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) throw MachineError(script + " needs " + python + ", which could not be started");
  return ends[0];
}

}  // namespace

std::vector<std::string> ask_script(const std::string& script, const std::vector<std::string>& question) {
  std::string line;
  try {
    line = nlohmann::json(question).dump() + '\n';
  } catch (const nlohmann::json::type_error&) {
    throw UsageError("an option's text is not UTF-8");
  }
  static std::map<std::string, int> sockets;
  if (!sockets.contains(script)) sockets[script] = start(script);
  const int socket = sockets[script];
  send(socket, line.data(), line.size(), MSG_NOSIGNAL);  // If it fails, so does the reading.

  for (line.clear(); !line.ends_with('\n');) {
    char piece[4096];
    const ssize_t count = recv(socket, piece, sizeof piece, 0);
    if (count <= 0) throw MachineError(script + " ended without an answer");
    line.append(piece, count);
  }
  const auto reply = nlohmann::json::parse(line);
  if (reply.contains("answer")) return reply["answer"];
  if (reply.at("status") == 2) throw UsageError(reply.at("error"));
  throw MachineError(reply.at("error"));
}

}  // namespace ladder
