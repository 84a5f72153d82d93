#include "reloader.hpp"

#include <dlfcn.h>

#include <fstream>
#include <sstream>

namespace ladder {
namespace {

std::optional<std::vector<Rung>>* awaited = nullptr;

}  // namespace

// The launcher's file has a module's path or nothing on its first line, and then the notice.
std::optional<std::vector<Rung>> Reloader::poll() {
  const char* path = std::getenv("LADDER_NEWS");
  if (path == nullptr) return std::nullopt;
  std::ostringstream file;
  file << std::ifstream(path).rdbuf();
  if (file.str() == news_) return std::nullopt;
  news_ = file.str();
  const std::string module = news_.substr(0, news_.find('\n'));
  notice = news_.substr(std::min(module.size() + 1, news_.size()));
  if (module.empty()) return std::nullopt;

  void* library = dlopen(module.c_str(), RTLD_NOW);  // never closed, since its kernels stay registered
  void* entry = library ? dlsym(library, "main") : nullptr;
  if (entry == nullptr) {
    notice = dlerror();
    return std::nullopt;
  }
  std::optional<std::vector<Rung>> rungs;
  awaited = &rungs;
  const char* arguments[] = {module.c_str(), nullptr};
  reinterpret_cast<int (*)(int, const char**)>(entry)(1, arguments);
  awaited = nullptr;
  return rungs;
}

bool Reloader::takes(const Lesson& lesson) {
  if (awaited != nullptr) *awaited = lesson.rungs;
  return awaited != nullptr;
}

}  // namespace ladder
