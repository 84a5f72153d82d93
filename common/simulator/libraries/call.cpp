#include "call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "handles.hpp"

namespace ladder::simulator::blas {
namespace {

struct Rejection : std::runtime_error {
  Rejection(cublasStatus_t given, const std::string& reason) : runtime_error(reason), status(given) {}
  cublasStatus_t status;
};

void require_success(cudaError_t error) {
  require(error == cudaSuccess, cudaGetErrorString(error), CUBLAS_STATUS_EXECUTION_FAILED);
}

void write_number(void* host_pointer, cudaDataType type, double value) {
  with_element_type(
      type, [&]<class Element>(Element) { *static_cast<Element*>(host_pointer) = convert<Element>(value); });
}

}  // namespace

void reject(const std::string& reason, cublasStatus_t status) { throw Rejection(status, reason); }

void require_at_least(const char* name, int64_t value, int64_t least) {
  if (value < least) reject(fmt::format("{} is {}, but must be at least {}", name, value, least));
}

bool is_transposed(cublasOperation_t operation) {
  require(operation == CUBLAS_OP_N || operation == CUBLAS_OP_T || operation == CUBLAS_OP_C,
          "an operation must be CUBLAS_OP_N, CUBLAS_OP_T or CUBLAS_OP_C");
  return operation != CUBLAS_OP_N;
}

Operand matrix_operand(const char* name, const void* pointer, cudaDataType type, int64_t rows,
                       int64_t columns, int64_t ld, cublasOperation_t operation) {
  if (is_transposed(operation)) std::swap(rows, columns);
  if (ld < std::max<int64_t>(rows, 1))
    require(false, fmt::format("the leading dimension of {0} is {1}, but {0} is stored with {2} rows. "
                               "cuBLAS's matrices are column-major",
                               name, ld, rows));
  return Operand{name, pointer, {nullptr, type, rows, columns, 1, ld}}.transposed_if(
      is_transposed(operation));
}

void Call::reads(const Operand& operand) { work_.reads.push_back(operand.range()); }

void Call::writes(const Operand& operand) {
  (operand.batch.is_pointer_array ? work_.reads : work_.writes).push_back(operand.range());
}

Scalar Call::scalar(const char* name, const void* pointer, cudaDataType type) {
  require(pointer != nullptr, std::string(name) + " is a null pointer");
  if (settings_.pointer_mode == CUBLAS_POINTER_MODE_HOST) return {read_number(pointer, type)};
  const Operand on_device = vector_operand(name, pointer, type, 1, 1);
  reads(on_device);
  return {0, on_device};
}

void Call::enqueue(std::function<void()> run) {
  work_.run = [name = work_.name, run = std::move(run)] {
    try {
      run();
    } catch (const std::runtime_error& fault) {
      throw std::runtime_error(fmt::format("In {}, {}", name, fault.what()));
    }
  };
  require_success(simulator::enqueue(settings_.stream, std::move(work_)));
}

void Call::enqueue_reduction(void* result, cudaDataType type, const std::function<double()>& compute) {
  require(result != nullptr, "result is a null pointer");
  if (settings_.pointer_mode == CUBLAS_POINTER_MODE_DEVICE) {
    const Operand on_device = vector_operand("result", result, type, 1, 1);
    writes(on_device);
    return enqueue([=] { write_number(on_device.view().data, type, compute()); });
  }
  // The caller's thread stores the result, so that a device pointer crashes where the mistake is.
  const auto value = std::make_shared<double>();
  enqueue([=] { *value = compute(); });
  require_success(wait_for(settings_.stream));
  write_number(result, type, *value);
}

cublasStatus_t status_of(const char* name, const std::function<void()>& body) {
  try {
    body();
    return CUBLAS_STATUS_SUCCESS;
  } catch (const Rejection& rejection) {
    // The runtime has already reported the fault that makes work fail.
    if (rejection.status != CUBLAS_STATUS_EXECUTION_FAILED)
      fmt::print(stderr, "{} returns {}: {}.\n", name, cublasGetStatusName(rejection.status),
                 rejection.what());
    return rejection.status;
  }
}

cublasStatus_t answer(const char* name, cublasHandle_t handle, const std::function<void(Call&)>& body) {
  return status_of(name, [&] {
    require(Handles<cublasContext>::is_live(handle), "the handle was never created, or it has been destroyed",
            CUBLAS_STATUS_NOT_INITIALIZED);
    Call call(name, *handle);
    body(call);
  });
}

cublasStatus_t create_handle(const char* name, cublasHandle_t* handle) {
  return status_of(name, [&] {
    require(handle != nullptr, "the place for the handle is a null pointer");
    *handle = Handles<cublasContext>::create({});
  });
}

cublasStatus_t destroy_handle(const char* name, cublasHandle_t handle) {
  return answer(name, handle, [&](Call&) { Handles<cublasContext>::destroy(handle); });
}

}  // namespace ladder::simulator::blas
