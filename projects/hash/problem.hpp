// Hash many messages, and find the first that has a given digest. They are the lines of a file, or counters:
// numbers of eight bytes, with the most significant first.
#pragma once

#include <ladder/exercise.hpp>
#include <ladder/line_file.hpp>

#include "digest.hpp"

struct Search {
  size_t count;  // of messages
  Digest wanted;
  unsigned long long* found;  // the least index with that digest, or `nowhere`; a rung must reset it
  Digest* digests;            // those of the first `kept` messages; every line's is kept
  size_t kept;
};

constexpr unsigned long long nowhere = ~0ull;

struct Lines {
  const uint8_t* text;   // back to back
  const size_t* starts;  // of each, and then the end of the last
  size_t longest;
};

class Hash : public ladder::Problem {
 public:
  bool is_sha256, has_lines;
  Search search;
  Lines lines{};
  uint64_t first_counter = 0;

  static ladder::Description describe();
  explicit Hash(const ladder::Case& chosen);

  ladder::Work work() const override;
  ladder::Facts input() const override;
  ladder::Facts answer() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;
  void rehearse(const ladder::RunRung& run_rung) override;
  std::string remarks() const override;
  void write_output(const std::string& path) const override;

 private:
  void take_lines(const ladder::Case& chosen);
  void take_counters(const ladder::Case& chosen);
  Digest digest_of(size_t index) const;  // by the reference
  uint64_t number_of(size_t index) const { return index + (has_lines ? 1 : first_counter); }  // for people
  ladder::Mistake find_wrong_digest() const;
  ladder::Mistake find_wrong_index(unsigned long long known) const;
  unsigned long long index_found() const;
  std::vector<std::string> first_digests(size_t most) const;

  const Algorithm& algorithm_;
  ladder::LineFile file_;
  std::vector<Digest> expected_;  // of the kept messages
  bool is_asked_;                 // --find was given; otherwise a seeded message's digest is wanted
  mutable unsigned long long known_ =
      nowhere;  // the least index that the reference says has the wanted digest
  ladder::Mistake rehearsal_;
};
