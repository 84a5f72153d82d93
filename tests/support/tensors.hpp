// Gives a program .npy files, and reads back the one that it writes.
#pragma once

#include <cmath>
#include <ladder/npy_file.hpp>
#include <map>
#include <random>

#include "program.hpp"
#include "scratch.hpp"

using TensorOptions = std::map<std::string, ladder::Tensor>;  // by the option that takes each

inline std::vector<std::string> with_files(const Scratch& scratch, const TensorOptions& inputs,
                                           std::vector<std::string> arguments = {}) {
  for (const auto& [option, tensor] : inputs) {
    const std::string path = scratch.path(option.substr(2) + ".npy");
    ladder::save_npy(path, tensor);
    arguments.insert(arguments.end(), {option, path});
  }
  return arguments;
}

inline ladder::Tensor output_of(const std::string& program, const TensorOptions& inputs,
                                std::vector<std::string> arguments = {},
                                const std::string& option = "--output") {
  const Scratch scratch;
  arguments.insert(arguments.end(), {option, scratch.path("out.npy")});
  run_right(program, with_files(scratch, inputs, arguments));
  return ladder::load_npy(scratch.path("out.npy"), {});
}

inline ladder::Tensor filled(const ladder::Size& shape, float value) {
  return {shape, std::vector(shape.count(), value)};
}

// The values are sixteenths from -2 to 2, which bf16 holds exactly.
inline ladder::Tensor random_tensor(const ladder::Size& shape, std::mt19937& random) {
  ladder::Tensor tensor = filled(shape, 0);
  for (float& value : tensor.values) value = static_cast<float>(random() % 65) / 16 - 2;
  return tensor;
}

inline bool is_close(const std::vector<float>& got, const std::vector<double>& expected, double tolerance) {
  const auto agree = [=](double a, double b) { return std::abs(a - b) <= tolerance * (1 + std::abs(b)); };
  return std::equal(got.begin(), got.end(), expected.begin(), expected.end(), agree);
}
