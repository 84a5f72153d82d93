#include "progress.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <ladder/exercise.hpp>

namespace ladder {
namespace {

constexpr const char* erase_line = "\r\033[K";

std::mutex terminal;        // It guards the next line.
bool is_streaming = false;  // The cursor is in a line of text, which the report would overwrite.

}  // namespace

void stream_text(const std::string& text) {
  const std::scoped_lock lock(terminal);
  if (!is_streaming && isatty(STDERR_FILENO)) std::fputs(erase_line, stderr);
  is_streaming = true;
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

Progress::Progress(std::string subject)
    : subject_(std::move(subject)), reporter_([this] { report_until_done(); }) {}

Progress::~Progress() {
  {
    const std::scoped_lock lock(mutex_);
    done_ = true;
  }
  wake_.notify_one();
  reporter_.join();
}

void Progress::now(std::string activity) {
  const std::scoped_lock lock(mutex_, terminal);
  activity_ = std::move(activity);
  is_streaming = false;
}

void Progress::report_until_done() {
  const bool at_terminal = isatty(STDERR_FILENO);
  const std::chrono::seconds interval(at_terminal ? 1 : 10);
  std::chrono::seconds elapsed(0);
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, interval, [this] { return done_; })) {
    elapsed += interval;
    const std::scoped_lock own_terminal(terminal);
    if (is_streaming) continue;
    std::fprintf(stderr, "%s  %s: %s (%d s)%s", at_terminal ? erase_line : "", subject_.c_str(),
                 activity_.c_str(), static_cast<int>(elapsed.count()), at_terminal ? "\r" : "\n");
  }
  if (at_terminal && elapsed.count() > 0) std::fputs(erase_line, stderr);
}

}  // namespace ladder
