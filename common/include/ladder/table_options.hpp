// The options with which a user settles how a table of numbers is read.
#pragma once

#include <ladder/case.hpp>
#include <ladder/errors.hpp>
#include <optional>

namespace ladder {

struct TableOptions {
  static std::vector<Option> added_to(std::vector<Option> others) {
    for (Option option : {Option::text("--columns", "The input's columns to read: 2,3 or 2-9, or by name"),
                          Option::flag("--header", "The input's first row is a header, and is skipped"),
                          Option::flag("--no-header", "The input's first row is data"),
                          Option::choice("--decimal", "The input's decimal mark", {"point", "comma"})}) {
      option.preset.clear();
      option.needs_input = true;
      others.push_back(option);
    }
    return others;
  }

  static TableOptions of(const Case& c) {
    if (c.has("--header") && c.has("--no-header")) throw UsageError("--header excludes --no-header");
    TableOptions options{c.has("--columns") ? c.text("--columns") : ""};
    if (c.has("--header") || c.has("--no-header")) options.has_header = c.has("--header");
    if (c.has("--decimal")) options.decimal_mark = c.text("--decimal") == "comma" ? ',' : '.';
    return options;
  }

  void refuse_for(const std::string& subject) const {
    if (!columns.empty() || has_header || decimal_mark)
      throw UsageError("that option is for a table, and this is " + subject);
  }

  std::string columns{};
  std::optional<bool> has_header{};
  char decimal_mark = 0;  // '.' or ',', if the user has said
};

}  // namespace ladder
