// How a warp words its faults and warnings.
#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "block.hpp"

namespace ladder::simulator {
namespace {

// A place in a shape of one dimension is one number.
std::string coordinates(Dim3 place, Dim3 shape) {
  if (shape.z > 1) return fmt::format("({}, {}, {})", place.x, place.y, place.z);
  return shape.y > 1 ? fmt::format("({}, {})", place.x, place.y) : fmt::to_string(place.x);
}

}  // namespace

std::string name_thread(const Launch& launch, Dim3 block, unsigned thread) {
  return fmt::format("thread {} of block {}", coordinates(launch.block.index_of(thread), launch.block),
                     coordinates(block, launch.grid));
}

const ptx::Statement& Warp::blamed_statement() const {
  for (size_t depth = call_depth() + 1; depth-- > 0;)
    if (statement(depth).location.line != 0) return statement(depth);
  return statement();
}

Fault Warp::fault(FaultKind kind, unsigned lane, std::string_view what) const {
  const ptx::Location& location = blamed_statement().location;
  const std::string action =
      fmt::format("{} {}", name_thread(block_->launch(), block_->index(), index_ * warp_size + lane), what);
  return {kind,
          fmt::format("{}: in {}, {}.", program_->file->describe(location), block_->launch().kernel->name,
                      action),
          {{program_->file->source_name(location), location.line, action}}};
}

void Warp::fail(FaultKind kind, unsigned lane, std::string_view what) const {
  throw FaultError{fault(kind, lane, what)};
}

void Warp::warn(unsigned lane, const std::function<std::string()>& what) {
  if (std::exchange(warned_of_, running_) == running_) return;
  static std::mutex mutex;
  static auto& warned_lines = *new std::set<std::string>;  // Kernels may run while the program exits.
  const std::lock_guard lock(mutex);
  if (!warned_lines.insert(program_->file->describe(blamed_statement().location)).second) return;
  const Fault warning = fault(FaultKind::illegal_address, lane, what());
  const Launch& launch = block_->launch();
  if (launch.take_warning)
    launch.take_warning(warning, *launch.kernel);
  else
    fmt::print(stderr, "{} That is out of bounds, although a GPU may not notice.\n", warning.message);
}

void Warp::interrupt(FaultKind kind, std::string_view what) {
  resting_ = 0;
  choose_path();
  running_ = path().next;
  // The first instructions of a loop often have no line of the source.
  const std::vector<Instruction>& code = path().frame.function->code;
  while (running_->statement->location.line == 0 && running_ != &code.back()) ++running_;
  fail(kind, first_lane(path().lanes), what);
}

// Each line is named once. If any thread still runs, it is the cause, and those that wait for it are left
// out.
void Warp::describe_hang(Fault& hang) {
  for (current_ = 0; current_ < paths_.size(); ++current_) {
    const LaneMask lanes = path().lanes, spinning = lanes & ~waiting_;
    if (lanes == 0 || (spinning == 0 && !hang.is_deadlock)) continue;
    if (spinning != 0 && std::exchange(hang.is_deadlock, false)) hang = {hang.kind, {}};
    running_ = path().next;
    const bool is_collective = (lanes & (exchange_.arrived | parked_)) != 0;
    const Fault own = fault(hang.kind, first_lane(lanes),
                            spinning != 0   ? "loops for ever: nothing that it reads will change"
                            : is_collective ? "waits for lanes of its warp that never come"
                                            : "waits at a barrier for threads that never come");
    const auto is_same_line = [&](const Fault::Place& place) {
      return place.line == own.places[0].line && place.file == own.places[0].file;
    };
    if (std::ranges::any_of(hang.places, is_same_line)) continue;
    hang.places.insert(is_collective ? hang.places.begin() : hang.places.end(), own.places[0]);
    hang.message += own.message + '\n';
  }
}

}  // namespace ladder::simulator
