#include "cublas_lt_descriptors.hpp"

#include <fmt/format.h>

#include <cstring>
#include <span>

#include "call.hpp"
#include "handles.hpp"

using namespace ladder::simulator;
using namespace ladder::simulator::blas;

namespace {

using Field = std::span<std::byte>;

template <class Member>
Field bytes_of(Member& member) {
  return std::as_writable_bytes(std::span(&member, 1));
}

Field find(cublasLtMatmulDescOpaque_t& matmul, cublasLtMatmulDescAttributes_t attribute) {
  switch (attribute) {
    case CUBLASLT_MATMUL_DESC_COMPUTE_TYPE:
      return bytes_of(matmul.compute);
    case CUBLASLT_MATMUL_DESC_SCALE_TYPE:
      return bytes_of(matmul.scale_type);
    case CUBLASLT_MATMUL_DESC_POINTER_MODE:
      return bytes_of(matmul.pointer_mode);
    case CUBLASLT_MATMUL_DESC_TRANSA:
      return bytes_of(matmul.transa);
    case CUBLASLT_MATMUL_DESC_TRANSB:
      return bytes_of(matmul.transb);
    case CUBLASLT_MATMUL_DESC_EPILOGUE:
      return bytes_of(matmul.epilogue);
    case CUBLASLT_MATMUL_DESC_BIAS_POINTER:
      return bytes_of(matmul.bias);
    case CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE:
      return bytes_of(matmul.bias_batch_stride);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER:
      return bytes_of(matmul.auxiliary);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD:
      return bytes_of(matmul.auxiliary_ld);
    case CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE:
      return bytes_of(matmul.bias_type);
  }
  return {};
}

Field find(cublasLtMatrixLayoutOpaque_t& layout, cublasLtMatrixLayoutAttribute_t attribute) {
  switch (attribute) {
    case CUBLASLT_MATRIX_LAYOUT_TYPE:
      return bytes_of(layout.type);
    case CUBLASLT_MATRIX_LAYOUT_ORDER:
      return bytes_of(layout.order);
    case CUBLASLT_MATRIX_LAYOUT_ROWS:
      return bytes_of(layout.rows);
    case CUBLASLT_MATRIX_LAYOUT_COLS:
      return bytes_of(layout.columns);
    case CUBLASLT_MATRIX_LAYOUT_LD:
      return bytes_of(layout.ld);
    case CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT:
      return bytes_of(layout.batch_count);
    case CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET:
      return bytes_of(layout.batch_stride);
  }
  return {};
}

Field find(cublasLtMatmulPreferenceOpaque_t& preference, cublasLtMatmulPreferenceAttributes_t attribute) {
  switch (attribute) {
    case CUBLASLT_MATMUL_PREF_SEARCH_MODE:
      return bytes_of(preference.search_mode);
    case CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES:
      return bytes_of(preference.max_workspace_bytes);
    case CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK:
      return bytes_of(preference.reduction_schemes);
    case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES:
    case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES:
    case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES:
    case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES:
      return bytes_of(preference.alignments[attribute - CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES]);
  }
  return {};
}

template <class Descriptor, class Attribute>
Field field_of(Descriptor* descriptor, Attribute attribute) {
  require(Handles<Descriptor>::is_live(descriptor),
          "the descriptor was never created, or it has been destroyed");
  const Field field = find(*descriptor, attribute);
  require(!field.empty(), fmt::format("the simulator has no attribute {}", static_cast<int>(attribute)),
          CUBLAS_STATUS_NOT_SUPPORTED);
  return field;
}

void require_fit(Field field, const void* value, size_t bytes) {
  require(value != nullptr, "the value is a null pointer");
  require(bytes == field.size(), fmt::format("the attribute has {} bytes, not {}", field.size(), bytes));
}

void set(Field field, const void* value, size_t bytes) {
  require_fit(field, value, bytes);
  std::memcpy(field.data(), value, bytes);
}

// With no room for the value, a caller asks only for its size.
void get(Field field, void* value, size_t bytes, size_t* written) {
  if (written != nullptr) *written = field.size();
  if (bytes == 0 && written != nullptr) return;
  require_fit(field, value, bytes);
  std::memcpy(value, field.data(), bytes);
}

template <class Descriptor>
cublasStatus_t create(const char* name, Descriptor** place, const Descriptor& descriptor) {
  return status_of(name, [&] {
    require(place != nullptr, "the place for the descriptor is a null pointer");
    *place = Handles<Descriptor>::create(descriptor);
  });
}

}  // namespace

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* matmul, cublasComputeType_t compute,
                                        cudaDataType scale_type) {
  return create(__func__, matmul, {compute, scale_type});
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type, uint64_t rows,
                                          uint64_t columns, int64_t ld) {
  return create(__func__, layout, {type, static_cast<int64_t>(rows), static_cast<int64_t>(columns), ld});
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
  return create(__func__, preference, {});
}

#define DESCRIPTOR_CALLS(Name, Attribute)                                                                \
  cublasStatus_t Name##Destroy(Name##_t descriptor) {                                                    \
    Handles<Name##Opaque_t>::destroy(descriptor);                                                        \
    return CUBLAS_STATUS_SUCCESS;                                                                        \
  }                                                                                                      \
  cublasStatus_t Name##SetAttribute(Name##_t descriptor, Attribute attribute, const void* value,         \
                                    size_t bytes) {                                                      \
    return status_of(__func__, [&] { set(field_of(descriptor, attribute), value, bytes); });             \
  }                                                                                                      \
  cublasStatus_t Name##GetAttribute(Name##_t descriptor, Attribute attribute, void* value, size_t bytes, \
                                    size_t* written) {                                                   \
    return status_of(__func__, [&] { get(field_of(descriptor, attribute), value, bytes, written); });    \
  }

DESCRIPTOR_CALLS(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t)
DESCRIPTOR_CALLS(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t)
DESCRIPTOR_CALLS(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t)
