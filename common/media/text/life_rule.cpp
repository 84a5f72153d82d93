#include <ladder/life_pattern.hpp>
#include <regex>

#include <ladder/text/lines.hpp>

namespace ladder {
namespace {

unsigned bits_of(const std::string& digits) {
  unsigned bits = 0;
  for (const char digit : digits) bits |= 1u << (digit - '0');
  return bits;
}

std::string digits_of(unsigned bits) {
  std::string digits;
  for (int count = 0; count <= 8; ++count) digits.append(bits >> count & 1, static_cast<char>('0' + count));
  return digits;
}

}  // namespace

std::string LifeRule::text() const { return "B" + digits_of(births) + "/S" + digits_of(survivals); }

LifeRule parse_life_rule(std::string_view text) {
  text = trim(text);
  std::string rule = lower_case(text.substr(0, 40));
  std::erase(rule, ' ');
  if (rule == "life" || rule == "conway" || rule == "conway'slife") return {};
  if (rule == "highlife") return parse_life_rule("B36/S23");
  if (has(rule, ":"))
    throw bad_cell(text, "names a bounded grid; leave out the : and what follows, and use --size");

  std::smatch parts;
  const auto matches = [&](const char* form) { return std::regex_match(rule, parts, std::regex(form)); };
  if (matches("b([0-8]*)[/_]?s([0-8]*)")) return {bits_of(parts[1]), bits_of(parts[2])};
  if (matches("s([0-8]*)[/_]?b([0-8]*)") || matches("([0-8]*)/([0-8]*)"))
    return {bits_of(parts[2]), bits_of(parts[1])};
  throw bad_cell(text, "is not a rule of two states and eight neighbours, such as B3/S23");
}

}  // namespace ladder
