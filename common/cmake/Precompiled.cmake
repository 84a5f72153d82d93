# ladder_precompile(TARGET...) lets the targets' C++ sources share one precompiled standard_headers.hpp.
# A compiler accepts it only under the options that it was made with, so a source with options of its own says
# SKIP_PRECOMPILE_HEADERS.

file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/empty.cpp" CONTENT "")
add_library(ladder_precompiled OBJECT "${PROJECT_BINARY_DIR}/empty.cpp")
target_include_directories(ladder_precompiled PRIVATE "${CMAKE_CURRENT_LIST_DIR}")
target_link_libraries(ladder_precompiled PRIVATE Threads::Threads)
target_precompile_headers(ladder_precompiled PRIVATE <standard_headers.hpp>)

function(ladder_precompile)
  foreach(target IN LISTS ARGN)
    target_precompile_headers(${target} REUSE_FROM ladder_precompiled)
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  endforeach()
endfunction()
