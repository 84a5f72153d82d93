#include "operand.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

namespace ladder::simulator::blas {
namespace {

// The bytes from a matrix's lowest element to the end of its highest.
int64_t span_of(const Matrix& shape) {
  if (shape.rows <= 0 || shape.columns <= 0) return 0;
  const int64_t last =
      (shape.rows - 1) * std::abs(shape.row_stride) + (shape.columns - 1) * std::abs(shape.column_stride);
  return (last + 1) * size_of(shape.type);
}

// Undoes a transposition, so that the columns are those in memory. A vector becomes one row.
Matrix as_stored(const Matrix& shape) {
  return std::abs(shape.row_stride) > std::abs(shape.column_stride) ? shape.transposed() : shape;
}

std::string describe(const Matrix& shape) {
  const Matrix stored = as_stored(shape);
  if (stored.row_stride == 0)
    return fmt::format("{} elements, {} apart", stored.columns, stored.column_stride);
  return fmt::format("{} columns of {} elements, {} apart", stored.columns, stored.rows,
                     stored.column_stride);
}

}  // namespace

Range Operand::range() const {
  const int64_t count = batch.count;
  if (count == 0 || span_of(shape) == 0) return {pointer, 0};
  if (batch.is_pointer_array)
    return {pointer, count * sizeof(void*), fmt::format("{} ({} pointers)", name, count)};
  const int64_t element_bytes = size_of(shape.type), to_last = (count - 1) * batch_stride * element_bytes;
  Range range{static_cast<const std::byte*>(pointer) + std::min<int64_t>(to_last, 0),
              static_cast<size_t>(std::abs(to_last) + span_of(shape)),
              fmt::format("{} ({}{})", name, count > 1 ? fmt::format("a batch of {}, each ", count) : "",
                          describe(shape))};
  // The gaps between the items of a batch, or else between columns, may belong to work in another stream.
  const Matrix stored = as_stored(shape);
  const int64_t pitch = std::abs(to_last != 0 ? batch_stride : stored.column_stride) * element_bytes;
  const int64_t touched =
      span_of(to_last != 0 ? shape : Matrix{nullptr, shape.type, stored.rows, 1, stored.row_stride, 0});
  if (pitch > touched) {
    range.pitch = pitch;
    range.row_bytes = touched;
  }
  return range;
}

Matrix Operand::view(int64_t item) const {
  Matrix matrix = shape;
  const int64_t bytes = span_of(shape), element_bytes = size_of(shape.type);
  if (bytes == 0) return matrix;
  const void* start = static_cast<const std::byte*>(pointer) + item * batch_stride * element_bytes;
  if (batch.is_pointer_array)
    std::memcpy(static_cast<void*>(&start),
                host_bytes(pointer, batch.count * sizeof(start)) + item * sizeof(start), sizeof(start));
  matrix.data = host_bytes(start, bytes);
  if (matrix.data == nullptr)
    throw std::runtime_error(fmt::format(
        "{}[{}] must point to {} bytes of device memory ({}), but {}.", name, item, bytes, describe(shape),
        host_bytes(start, 1) != nullptr ? "its allocation ends before that"
                                        : "it is a host pointer, or it was freed"));
  if (shape.row_stride < 0) matrix.data -= (shape.rows - 1) * shape.row_stride * element_bytes;
  if (shape.column_stride < 0) matrix.data -= (shape.columns - 1) * shape.column_stride * element_bytes;
  return matrix;
}

Operand Operand::transposed_if(bool is_transposed) const {
  Operand result = *this;
  if (is_transposed) result.shape = shape.transposed();
  return result;
}

Operand Operand::in(const Batch& whole, int64_t stride) const {
  return {name, pointer, shape, whole, stride};
}

Operand vector_operand(const char* name, const void* pointer, cudaDataType type, int64_t n,
                       int64_t increment) {
  return {name, pointer, {nullptr, type, std::max<int64_t>(n, 0), 1, increment, 0}};
}

double read_number(const void* host_pointer, cudaDataType type) {
  return with_element_type(type, [&]<class Element>(Element) {
    return convert<double>(*static_cast<const Element*>(host_pointer));
  });
}

double Scalar::value() const {
  return on_device.pointer == nullptr ? host_value : read_number(on_device.view().data, on_device.shape.type);
}

}  // namespace ladder::simulator::blas
