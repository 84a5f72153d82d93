# Chooses between nvcc and the simulator, and defines ladder_cuda_sources() for the one chosen.

set(LADDER_BACKEND auto CACHE STRING "gpu, cpu, or auto: the GPU if there is one and an nvcc")
if(NOT LADDER_BACKEND MATCHES "^(auto|gpu|cpu)$")
  message(FATAL_ERROR "LADDER_BACKEND is gpu, cpu or auto, not ${LADDER_BACKEND}")
endif()
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Only Release timings can be recorded" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(NOT PROJECT_BINARY_DIR STREQUAL "${PROJECT_SOURCE_DIR}/build") # There clangd would prefer it to compile_flags.txt.
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>")
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>") # g++ 12 sees overlaps in std::string
# On the host -O3 only makes the build slower.
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

execute_process(COMMAND nvidia-smi --list-gpus RESULT_VARIABLE no_card OUTPUT_QUIET ERROR_QUIET)
if(LADDER_BACKEND STREQUAL "auto")
  set(LADDER_BACKEND cpu)
  if(no_card EQUAL 0)
    include(CheckLanguage)
    check_language(CUDA)
    if(CMAKE_CUDA_COMPILER)
      set(LADDER_BACKEND gpu)
    else()
      message(WARNING "There is a GPU but no working nvcc, so this is a CPU build. ./ladder doctor says more.")
    endif()
  elseif(no_card MATCHES "^[0-9]+$")
    message(WARNING "nvidia-smi finds no usable GPU, so this is a CPU build. ./ladder doctor says more.")
  endif()
endif()
message(STATUS "Back end: ${LADDER_BACKEND}")

if(LADDER_BACKEND STREQUAL "gpu")
  if("$ENV{CUDAARCHS}" MATCHES "^$|(^|;)([1-6][0-9]|7[0-4])(-|;|$)") # conda's has cards too old for the course
    unset(ENV{CUDAARCHS})
  endif()
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    if(no_card EQUAL 0)
      set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "The GPUs to compile for")
    else()
      set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "The GPUs to compile for") # native needs a card to ask
    endif()
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 12 REQUIRED)
  if(CMAKE_VERSION VERSION_LESS 3.25.2) # which does not know that nvcc has C++20
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  endif()
  set(CMAKE_CUDA_STANDARD 20)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>") # for ncu and compute-sanitizer
endif()
include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=gold LADDER_HAS_GOLD) # It links the simulator into a lesson in half the time.
if(LADDER_HAS_GOLD AND LADDER_BACKEND STREQUAL "cpu")
  add_link_options(-fuse-ld=gold)
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Adds .cu files to a target. For the simulator they pass as C++, so that CMake gives them the target's options,
# and compile_cuda.py takes them to clang.
function(ladder_cuda_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  if(LADDER_BACKEND STREQUAL "cpu" AND ARGN)
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX SKIP_PRECOMPILE_HEADERS ON)
    set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER "${Python3_EXECUTABLE}"
                 "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compile_cuda.py" ${CMAKE_CXX_COMPILER_LAUNCHER})
  endif()
endfunction()
