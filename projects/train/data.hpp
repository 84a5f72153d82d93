// The examples to learn from: digits that are drawn here, or a user's files.
#pragma once

#include <ladder/case.hpp>
#include <ladder/random.hpp>
#include <ladder/tensor/matrix.cuh>
#include <vector>

using namespace ladder::tensor;

// The fast copies need rows that are whole chunks. A layer's extra inputs and outputs all stay 0.
constexpr size_t in_whole_chunks(size_t count) { return (count + 7) / 8 * 8; }

struct Examples {
  std::vector<bf16> rows;  // Each is padded to whole chunks, and has values from -1 to 1.
  std::vector<int> labels;

  size_t count() const { return labels.size(); }
};

struct DataSet {
  unsigned features, classes;
  Examples training, held_out;
  double divisor = 1;  // of the values in the files
};

// Digits of 28 x 28 pixels, each with its own slant, size, wobble and noise.
DataSet drawn_digits(size_t for_training, size_t held_out, uint64_t seed);

// Reads --input and --labels. The held-out examples are --test-input and --test-labels, or else a sixth of
// the others, always the same.
DataSet data_in_files(const ladder::Case& chosen);

// Returns the numbers below `count`, in an order that depends on `random` alone.
std::vector<size_t> shuffled(size_t count, const ladder::Random& random);
