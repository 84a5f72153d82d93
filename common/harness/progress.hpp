// Tells stderr what a long case is doing: on one line at a terminal, and now and again in a log.
#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace ladder {

class Progress {
 public:
  explicit Progress(std::string subject);
  ~Progress();

  void now(std::string activity);

 private:
  void report_until_done();

  std::string subject_, activity_;
  bool done_ = false;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::thread reporter_;  // Declared last, because the thread uses the other members.
};

}  // namespace ladder
