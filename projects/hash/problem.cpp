#include "problem.hpp"

#include <ladder/files.hpp>
#include <ladder/numbers.hpp>

using namespace ladder;

namespace {

constexpr size_t most_kept = two_to_the(24), most_counters = two_to_the(38);
constexpr size_t counters_kept = two_to_the(16), digests_shown = 16;

Case of_algorithm(const char* algorithm, size_t count, Settings settings = {}) {
  settings["--algorithm"] = algorithm;
  return {{count}, settings};
}

// Line i has i random bytes, so 130 of them end at every place in a first and a second block.
LineFile generate_lines(size_t count, uint64_t seed) {
  const Random random(seed);
  LineFile lines;
  for (size_t line = 0; line < count; ++line) {
    for (size_t i = 0; i < line % 200; ++i) lines.text += static_cast<char>(random.bits(lines.text.size()));
    lines.starts.push_back(lines.text.size());
  }
  return lines;
}

bool makes_lines(const Case& c) { return c.has("--random-lines"); }

Footprint footprint_of(const Case& c) {
  const size_t count = c.size.count();
  if (makes_lines(c)) return Footprint{140, 280}.times(count);
  return Footprint{sizeof(Digest), 8 * sizeof(Digest)}.times(
      c.output_file.empty() ? 0 : std::min(count, most_kept));
}

std::string index_text(unsigned long long index) { return index == nowhere ? "none" : std::to_string(index); }

}  // namespace

Description Hash::describe() {
  std::vector<Case> awkward;
  for (const char* algorithm : {"sha256", "ripemd160"}) {
    awkward.push_back(of_algorithm(algorithm, 1));
    awkward.push_back(of_algorithm(algorithm, 33, {{"--from", "4294967280"}}));  // carries into the high word
    awkward.push_back(
        of_algorithm(algorithm, 1025, {{"--from", "18446744073709550591"}}));  // ends at 2^64 - 1
    awkward.push_back(of_algorithm(algorithm, 131, {{"--random-lines", ""}}));
  }
  return {
      .name = "hash",
      .title = "Hashing",
      .standard = {of_algorithm("sha256", two_to_the(30)), of_algorithm("ripemd160", two_to_the(30))},
      .most_on_cpu = two_to_the(20),
      .awkward = awkward,
      .footprint = {},
      .options = {Option::choice("--algorithm", "The hash function", {"sha256", "ripemd160"}),
                  Option::text("--find", "A digest in hex: say which line or counter has it").for_one_case(),
                  Option::text("--from", "The first counter (default 0); --size is how many"),
                  Option::flag("--random-lines", "Hash lines of 0 to 199 bytes, and not counters")
                      .for_one_case({two_to_the(18)})},
      .input_help = "A text file, of which each line is a message",
      .output_help = "The digests in hex, one on each line",
      .score = Score::items("hashes"),
      .naming = {[](const Case& c) { return c.text("--algorithm") + "-" + c.size.text(); }, {"--algorithm"}},
      .footprint_of = ::footprint_of,
      .explained = {512},
      .case_for_output = [](const Showing&) { return Case{{1000}}; },
      .has_ceiling = false};
}

Hash::Hash(const Case& chosen)
    : algorithm_(Algorithm::named(chosen.text("--algorithm"))), is_asked_(chosen.has("--find")) {
  is_sha256 = chosen.text("--algorithm") == "sha256";
  has_lines = !chosen.is_generated() || makes_lines(chosen);
  if (is_asked_) search.wanted = algorithm_.parse(chosen.text("--find"));
  has_lines ? take_lines(chosen) : take_counters(chosen);
  search.found = buffers.output<unsigned long long>("found", 1);
  search.digests = buffers.output<Digest>("digests", search.kept);

  expected_.resize(search.kept);
  const auto hash_range = [&](size_t begin, size_t end) {
    for (size_t index = begin; index < end; ++index) expected_[index] = digest_of(index);
  };
  in_parallel(search.kept, hash_range, 1000);
  if (!is_asked_) {
    known_ = Random(chosen.seed).bits(0) % search.count;
    search.wanted = digest_of(known_);
  }
  if (const auto first = std::ranges::find(expected_, search.wanted); first != expected_.end())
    known_ = first - expected_.begin();
}

void Hash::take_lines(const Case& chosen) {
  if (chosen.has("--from")) throw UsageError("--from is for counters, and not for lines");
  if (makes_lines(chosen) && !chosen.is_generated())
    throw UsageError("--random-lines takes the place of an --input; give one of them");
  if (chosen.is_generated() && chosen.size.count() > most_kept)
    throw UsageError("--size " + chosen.size.text() + ": the limit is 2^24 lines");
  file_ = chosen.is_generated() ? generate_lines(chosen.size.count(), chosen.seed)
                                : load_lines(chosen.input_file, most_kept);
  search.count = search.kept = file_.count();
  lines.text = buffers.input<uint8_t>("text", file_.text.size(), [&](size_t i) { return file_.text[i]; });
  lines.starts = buffers.input("starts", file_.starts);
  for (size_t line = 0; line < file_.count(); ++line)
    lines.longest = std::max(lines.longest, file_[line].size());
}

void Hash::take_counters(const Case& chosen) {
  search.count = chosen.size.count();
  const std::string size = "--size " + chosen.size.text();
  if (search.count > most_counters) throw UsageError(size + ": the limit is 2^38 counters");
  search.kept = chosen.output_file.empty() ? std::min(search.count, counters_kept) : search.count;
  if (search.kept > most_kept) throw UsageError(size + ": the limit for --output is 2^24 digests");
  if (!chosen.has("--from")) return;
  const uint64_t most = UINT64_MAX - (search.count - 1);
  const std::optional<uint64_t> first = parse_integer<uint64_t>(chosen.text("--from"));
  if (!first || *first > most) {
    throw UsageError("--from " + chosen.text("--from") + ": expected digits, for a number from 0 to " +
                     std::to_string(most) + ", so that the last counter fits in 64 bits");
  }
  first_counter = *first;
}

Digest Hash::digest_of(size_t index) const {
  if (has_lines) return algorithm_.reference(file_[index]);
  char bytes[8];
  for (int i = 0; i < 8; ++i) bytes[i] = static_cast<char>((first_counter + index) >> 8 * (7 - i));
  return algorithm_.reference({bytes, sizeof bytes});
}

Work Hash::work() const { return {.bytes = file_.text.size(), .items = search.count}; }

Facts Hash::input() const { return {{"messages", static_cast<long long>(search.count)}}; }

unsigned long long Hash::index_found() const { return download(search.found, 1)[0]; }

std::vector<std::string> Hash::first_digests(size_t most) const {
  std::vector<std::string> hex;
  for (const Digest& digest : download(search.digests, std::min(most, search.kept)))
    hex.push_back(algorithm_.hex_of(digest));
  return hex;
}

Facts Hash::answer() const {
  Facts facts{{"digests", first_digests(digests_shown)}};
  const unsigned long long index = index_found();
  if (is_asked_) facts.emplace_back("found", index == nowhere ? Fact("none") : Id{number_of(index)});
  return facts;
}

std::string Hash::remarks() const {
  const std::string kind = has_lines ? "line" : "counter";
  const auto numeral = [&](size_t index) { return std::to_string(number_of(index)); };
  if (is_asked_) {
    const unsigned long long index = index_found();
    if (index != nowhere) return "  That is the digest of " + kind + " " + numeral(index) + ".\n";
    return "  No " + kind + " from " + numeral(0) + " to " + numeral(search.count - 1) +
           " has that digest.\n";
  }
  std::string text;
  for (size_t index = 0; const std::string& hex : first_digests(has_lines ? digests_shown : 1))
    text.append("  ").append(hex).append("  ").append(kind).append(" ").append(numeral(index++)) += '\n';
  return text;
}

// The host cannot hash a billion counters, so the rung is also asked to find the last counter's digest. In a
// small range, it must also reject each digest that is wrong in only one word.
void Hash::rehearse(const RunRung& run_rung) {
  const Search real = search;
  const auto look_for = [&](const Digest& digest, unsigned long long known) {
    search.wanted = digest;
    run_rung();
    if (!rehearsal_) rehearsal_ = find_wrong_index(known);
  };
  rehearsal_.reset();
  const Digest last = digest_of(search.count - 1);
  if (search.kept < search.count) look_for(last, search.count - 1);
  for (unsigned word = 0; !has_lines && search.count <= 64 && word < algorithm_.digest_words; ++word) {
    Digest near_miss = last;
    near_miss.words[word] ^= 1;
    look_for(near_miss, nowhere);
  }
  search = real;
}

Mistake Hash::find_wrong_digest() const {
  const std::vector<Digest> got = download(search.digests, search.kept);
  const auto [expected, wrong] = std::ranges::mismatch(expected_, got);
  if (wrong == got.end()) return std::nullopt;
  return "digests[" + std::to_string(wrong - got.begin()) + "]: expected " + algorithm_.hex_of(*expected) +
         ", got " + algorithm_.hex_of(*wrong);
}

// An index before the known one is right too, if the reference agrees.
Mistake Hash::find_wrong_index(unsigned long long known) const {
  const unsigned long long got = index_found();
  if (got == known || (got < std::min<size_t>(known, search.count) && digest_of(got) == search.wanted))
    return std::nullopt;
  return "found: expected " + index_text(known) + ", got " + index_text(got) + ", in a search for " +
         algorithm_.hex_of(search.wanted);
}

Mistake Hash::find_mistake(Kind) const {
  if (Mistake mistake = find_wrong_digest()) return mistake;
  if (Mistake mistake = find_wrong_index(known_)) return mistake;
  known_ = index_found();  // later rungs must find what this rung has found
  return rehearsal_;
}

void Hash::write_output(const std::string& path) const {
  std::string text;
  for (const std::string& hex : first_digests(search.kept)) text.append(hex) += '\n';
  write_file(path, text);
}
