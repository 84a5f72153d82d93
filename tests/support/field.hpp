// A simulation's --output-field.
#pragma once

#include <iterator>
#include <support/program.hpp>
#include <support/scratch.hpp>

using Field = std::vector<std::vector<double>>;  // [y][x]

inline Field field_of(const std::string& program, std::vector<std::string> arguments) {
  const Scratch scratch;
  arguments.insert(arguments.end(), {"--output-field", scratch.path("field")});
  run_right(program, arguments);
  Field field;
  std::ifstream file(scratch.path("field"));
  for (std::string line; std::getline(file, line);) {
    std::istringstream numbers(line);
    field.emplace_back(std::istream_iterator<double>(numbers), std::istream_iterator<double>());
  }
  return field;
}
