// What the tracer has to say about a program's faults.
#pragma once

#include <ladder/cpu/vector_types.hpp>
#include <runtime/fault.hpp>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace ladder::trace {

using cpu::Site;

enum class FindingKind { race, out_of_bounds, misaligned, uninitialized, barrier, launch };

// A note is for what is doubtful, or against the letter of the rules and harmless.
enum class Weight { finding, note };

// Only the launcher can turn a site into words. It fills in {line:SITE}, and for an array's name
// {array:SITE} or {dynamic:0}.
struct Place {
  Site site;
  std::string deed;  // who does what there
};

struct Finding {
  FindingKind kind;
  std::string summary;
  std::vector<Place> places;
  std::string cure;
  Weight weight = Weight::finding;
  Site kernel = 0;
  size_t run = 0;  // which of the report's runs it was first seen in
};

// Keeps the first of each kind at each pair of sites.
class Findings {
 public:
  void set_context(size_t run, Site kernel) { run_ = run, kernel_ = kernel; }
  void set_muted(bool is_muted) { is_muted_ = is_muted; }

  // Saves putting into words what every thread of a kernel repeats.
  bool has(FindingKind kind, Site first, Site second = 0, Weight weight = Weight::finding) const;
  void add(Finding finding);
  const std::vector<Finding>& all() const { return findings_; }

 private:
  std::vector<Finding> findings_;
  std::set<std::tuple<FindingKind, Site, Site, Weight>> known_;
  size_t run_ = 0;
  Site kernel_ = 0;
  bool is_muted_ = false;
};

// As the kernel knows them: "thread 5 of block (0, 1)".
std::string name_block(uint3 block, dim3 grid);
std::string name_thread(unsigned thread, uint3 block, dim3 block_shape, dim3 grid);

// The same for a thread of the block that this OS thread is running.
std::string name_thread(unsigned thread);

}  // namespace ladder::trace
