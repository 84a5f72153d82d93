// Filling, reading and checking device arrays from the host: on all cores, and a piece at a time, so that
// the host never needs a whole copy.
#pragma once

#include <functional>
#include <ladder/device.hpp>
#include <ladder/parallel.hpp>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace ladder {

constexpr size_t piece_elements = size_t{1} << 24;

template <class T, class ValueAt>
void fill_device(T* device, size_t count, const ValueAt& value_at) {
  std::vector<T> piece(std::min(count, piece_elements));
  for (size_t first = 0; first < count; first += piece_elements) {
    piece.resize(std::min(count - first, piece_elements));
    in_parallel(piece.size(), [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) piece[i] = value_at(first + i);
    });
    check(cudaMemcpy(device + first, piece.data(), piece.size() * sizeof(T), cudaMemcpyHostToDevice));
  }
}

template <class T>
std::vector<T> download(const T* device, size_t count) {
  std::vector<T> host(count);
  check(cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDefault));
  return host;
}

// Calls `visit(piece, index of its first element)` for as long as that returns true.
template <class T, class Visit>
void visit_device(const T* device, size_t count, const Visit& visit) {
  std::vector<T> piece;
  for (size_t first = 0; first < count; first += piece_elements) {
    piece.resize(std::min(count - first, piece_elements));
    check(cudaMemcpy(piece.data(), device + first, piece.size() * sizeof(T), cudaMemcpyDefault));
    if (!visit(piece, first)) return;
  }
}

// The type in which elements are compared. Integers stay integers, since a double drops bits past 2^53.
template <class T>
using Widened = std::conditional_t<std::is_integral_v<T>, long long, double>;

// CUDA's 16-bit floats convert to so many types that the conversion is ambiguous unless we name float.
template <class T>
auto as_number(T element) {
  if constexpr (std::is_convertible_v<T, double>) {
    return static_cast<Widened<T>>(element);
  } else {
    return static_cast<float>(element);
  }
}

// Adds the elements in order, so that the GPU build and the simulator give the same digits.
template <class Total, class T>
Total sum_of(const T* device, size_t count) {
  Total total = 0;
  visit_device(device, count, [&](const std::vector<T>& piece, size_t) {
    for (const T value : piece) total += as_number(value);
    return true;
  });
  return total;
}

// A value passes within absolute + relative * |expected|. NaN never does.
struct Tolerance {
  double absolute = 0, relative = 0;

  bool allows(double expected, double got) const {
    const auto magnitude = [](double x) { return x < 0 ? -x : x; };
    return magnitude(got - expected) <= absolute + relative * magnitude(expected);
  }
};

// Why an output is wrong, or nothing if it is right.
using Mistake = std::optional<std::string>;

std::string describe_difference(const std::string& name, size_t index, double expected, double got);
std::string describe_difference(const std::string& name, size_t index, long long expected, long long got);

// Returns whether an element still holds the poison, the pattern that fills outputs before a rung runs.
bool is_poison(const void* element, size_t bytes, size_t index);

// Compares device[i] with expected_at(i), within tolerance_at(i). The array may also be on the host.
template <class T, class ExpectedAt, class ToleranceAt>
Mistake compare_within(const std::string& name, const T* device, size_t count, const ExpectedAt& expected_at,
                       const ToleranceAt& tolerance_at) {
  using Wide = Widened<T>;
  const auto agree = [&](size_t index, Wide got) {
    const Wide expected = expected_at(index);
    if (expected == got) return true;
    const Tolerance tolerance = tolerance_at(index);
    return tolerance.absolute + tolerance.relative > 0 && tolerance.allows(expected, got);
  };
  Mistake mistake;
  visit_device(device, count, [&](const std::vector<T>& piece, size_t first) {
    const size_t wrong = first_in_parallel(piece.size(), [&](size_t i, size_t end) {
      while (i < end && agree(first + i, as_number(piece[i]))) ++i;
      return i;
    });
    if (wrong == piece.size()) return true;
    mistake = describe_difference(name, first + wrong, static_cast<Wide>(expected_at(first + wrong)),
                                  Wide{as_number(piece[wrong])});
    if (is_poison(&piece[wrong], sizeof(T), first + wrong)) *mistake += " (never written?)";
    return false;
  });
  return mistake;
}

template <class T, class ExpectedAt>
Mistake compare(const std::string& name, const T* device, size_t count, const ExpectedAt& expected_at,
                Tolerance tolerance = {}) {
  return compare_within(name, device, count, expected_at, [=](size_t) { return tolerance; });
}

}  // namespace ladder
