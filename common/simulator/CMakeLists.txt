# The simulator knows no lesson and no harness. docs/simulator.md describes its parts.

file(GLOB machine_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ptx/*.cpp machine/*.cpp instructions/*.cpp)
add_library(ladder_machine STATIC ${machine_sources})
target_include_directories(ladder_machine PUBLIC . include)
target_link_libraries(ladder_machine PUBLIC Threads::Threads PRIVATE fmt::fmt)
# An instruction is a loop over 32 lanes, which the compiler turns into this processor's vector instructions. It
# must round each operation as it is written.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-march=native LADDER_HAS_MARCH_NATIVE)
set(native $<$<BOOL:${LADDER_HAS_MARCH_NATIVE}>:-march=native>)
target_compile_options(ladder_machine PRIVATE ${native} -O2 -ftree-vectorize -ffp-contract=off -fno-math-errno
                                              -fno-trapping-math -fno-strict-aliasing -fwrapv -Wno-psabi)

file(GLOB runtime_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" runtime/*.cpp libraries/*.cpp)
add_library(ladder_simulator STATIC ${runtime_sources})
target_include_directories(ladder_simulator PUBLIC include)
target_link_libraries(ladder_simulator PRIVATE ladder_machine fmt::fmt)
set_source_files_properties(libraries/product.cpp PROPERTIES COMPILE_OPTIONS "${native};-ffp-contract=fast")

# A lesson, and a program under `./ladder explain` or `predict`, is linked with all of this. The tracer installs itself
# when LADDER_TRACE is set, and the timing model when LADDER_PREDICT is.
file(GLOB analysis_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" analysis/*.cpp prediction/*.cpp)
add_library(ladder_analysis OBJECT ${analysis_sources})
target_link_libraries(ladder_analysis PRIVATE ladder_simulator ladder_machine fmt::fmt nlohmann_json::nlohmann_json
                                              ${CMAKE_DL_LIBS})
# These are mostly their library's templates.
set_source_files_properties(analysis/report_file.cpp prediction/report.cpp PROPERTIES COMPILE_OPTIONS -O0)
ladder_list_link(ladder_analysis ladder_analysis)

ladder_unity(ladder_machine ladder_simulator ladder_analysis) # A learner's first run waits for this build.

ladder_list_link(ladder_simulator ladder_simulator ladder_machine fmt::fmt)

# This stands where a GPU build has NVIDIA's runtime.
add_library(ladder_runtime INTERFACE)
target_link_libraries(ladder_runtime INTERFACE "$<FILTER:$<TARGET_OBJECTS:ladder_analysis>,INCLUDE,[.]o$>" ladder_simulator
                                               $<LINK_ONLY:ladder_machine> fmt::fmt ${CMAKE_DL_LIBS})
add_dependencies(ladder_runtime ladder_analysis)
