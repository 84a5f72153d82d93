// The C++ side of cuda_ladder.load. driver.py includes this before the user's file, and names one kernel
// after it.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>
#include <cstring>
#include <fstream>
#include <iterator>
#include <string>
#include <type_traits>
#include <vector>

namespace ladder_python {

// A vector type such as float4 is made of its member x.
template <class T, class = void>
struct Scalar {
  using Type = T;
};
template <class T>
struct Scalar<T, std::void_t<decltype(T::x), decltype(T::y)>> {
  using Type = decltype(T::x);
};

// It returns NumPy's name, or "any" for void and for a struct.
template <class T>
std::string dtype_of() {
  if constexpr (std::is_enum_v<T>) {
    return dtype_of<std::underlying_type_t<T>>();
  } else if constexpr (std::is_same_v<T, bool>) {
    return "bool";
  } else if constexpr (std::is_arithmetic_v<T>) {
    const char* kind = std::is_floating_point_v<T> ? "float" : std::is_signed_v<T> ? "int" : "uint";
    return kind + std::to_string(8 * sizeof(T));
  } else {
    return std::is_same_v<T, __half> ? "float16" : std::is_same_v<T, __nv_bfloat16> ? "bfloat16" : "any";
  }
}

// arguments.py reads these lines: how the parameter is passed, its dtype, and the bytes of one element.
template <class Parameter>
std::string describe() {
  using Target = std::remove_pointer_t<Parameter>;
  using Element = std::remove_cv_t<std::remove_all_extents_t<Target>>;
  const char* passing = !std::is_pointer_v<Parameter> ? "value "
                        : std::is_const_v<Target>     ? "const "
                                                      : "pointer ";
  const size_t bytes = sizeof(std::conditional_t<std::is_void_v<Element>, char, Element>);
  return passing + dtype_of<typename Scalar<Element>::Type>() + " " + std::to_string(bytes) + "\n";
}

template <class... Parameters>
const char* signature(void (*)(Parameters...)) {
  static const std::string lines = (std::string() + ... + describe<Parameters>());
  return lines.c_str();
}

// Each kernel is built apart, so what one has written to a __device__ variable must be carried to the next.
struct Variable {
  const void* symbol;
  std::string initial;
};

inline std::vector<Variable>& variables() {
  static std::vector<Variable> all;
  return all;
}

inline std::string value_of(const Variable& variable) {
  std::string value(variable.initial.size(), '\0');
  cudaMemcpyFromSymbol(value.data(), variable.symbol, value.size());
  return value;
}

// Moves the variables to or from `host`, unless that is null, and returns their bytes. A byte before each
// says whether it has changed, since an initial value may be an address that holds only in its own build.
inline size_t copy_variables(char* host, bool to_device) {
  static bool knows_initial = false;
  size_t offset = 0;
  for (Variable& variable : variables()) {
    if (!knows_initial) variable.initial = value_of(variable);
    const size_t bytes = variable.initial.size();
    if (host && to_device) {
      cudaMemcpyToSymbol(variable.symbol, host[offset] ? host + offset + 1 : variable.initial.data(), bytes);
    } else if (host) {
      const std::string value = value_of(variable);
      host[offset] = value != variable.initial;
      value.copy(host + offset + 1, bytes);
    }
    offset += 1 + bytes;
  }
  knows_initial = true;
  return offset;
}

// `shape` is the grid, the block and the bytes of shared memory. Returns an error's message, or null.
inline const char* launch(const void* kernel, const unsigned* shape, void** arguments, void* stream,
                          int device) {
  int previous = 0;
  cudaGetDevice(&previous);
  cudaSetDevice(device);
  if (shape[6] > 48 << 10)
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shape[6]);
  const cudaError_t error =
      cudaLaunchKernel(kernel, dim3(shape[0], shape[1], shape[2]), dim3(shape[3], shape[4], shape[5]),
                       arguments, shape[6], static_cast<cudaStream_t>(stream));
  cudaGetLastError();
  cudaSetDevice(previous);
  return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

inline std::string read(const std::string& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  std::string bytes(file ? static_cast<size_t>(file.tellg()) : 0, '\0');
  file.seekg(0).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  return bytes;
}

// In the simulator a launch is a program's whole run. in_simulator.py has put its order and its data in a
// folder.
inline int run_from_folder(const std::string& folder, const void* kernel) {
  std::ifstream order(folder + "/order");
  unsigned shape[7];
  size_t arrays = 0, count = 0;
  for (unsigned& extent : shape) order >> extent;
  order >> arrays >> count;

  std::vector<std::string> on_host(arrays), values(count);
  std::vector<char*> on_device(arrays);
  for (size_t i = 0; i < arrays; ++i) {
    on_host[i] = read(folder + "/array" + std::to_string(i));
    cudaMalloc(&on_device[i], on_host[i].size());
    cudaMemcpy(on_device[i], on_host[i].data(), on_host[i].size(), cudaMemcpyHostToDevice);
  }
  std::vector<void*> arguments(count);
  for (size_t i = 0; i < count; ++i) {
    values[i] = read(folder + "/value" + std::to_string(i));
    size_t array = 0, offset = 0;
    if (order >> array >> offset; array < arrays) {
      const char* pointer = on_device[array] + offset;
      std::memcpy(values[i].data(), static_cast<const void*>(&pointer), sizeof pointer);
    }
    arguments[i] = values[i].data();
  }
  std::string variables = read(folder + "/variables");
  const bool is_first = variables.empty();
  variables.resize(copy_variables(nullptr, false));
  if (!is_first) copy_variables(variables.data(), true);

  const char* error = launch(kernel, shape, arguments.data(), nullptr, 0);
  if (const cudaError_t late = cudaDeviceSynchronize(); error || late != cudaSuccess) {
    std::printf("%s\n", error ? error : cudaGetErrorString(late));
    return 1;
  }
  for (size_t i = 0; i < arrays; ++i) {
    cudaMemcpy(on_host[i].data(), on_device[i], on_host[i].size(), cudaMemcpyDeviceToHost);
    cudaFree(on_device[i]);
    std::ofstream(folder + "/array" + std::to_string(i) + ".after", std::ios::binary) << on_host[i];
  }
  copy_variables(variables.data(), false);
  std::ofstream(folder + "/variables.after", std::ios::binary) << variables;
  return 0;
}

}  // namespace ladder_python

// The compiler's start-up code registers each variable with the runtime. The linker's --wrap sends it here
// first.
extern "C" void __real___cudaRegisterVar(void**, char*, char*, const char*, int, size_t, int, int);
extern "C" void __wrap___cudaRegisterVar(void** file, char* symbol, char* address, const char* name,
                                         int is_extern, size_t bytes, int is_constant, int is_global) {
  if (!is_constant) ladder_python::variables().push_back({symbol, std::string(bytes, '\0')});
  __real___cudaRegisterVar(file, symbol, address, name, is_extern, bytes, is_constant, is_global);
}
