if(LADDER_BACKEND STREQUAL "cpu")
  add_subdirectory(simulator)
  set(runtime ladder_runtime)
else()
  set(runtime CUDA::cudart_static)
endif()

# The harness, which every exercise links.
add_library(ladder STATIC
  baselines/pcie_copy.cpp
  formats/file_kinds.cpp
  formats/files.cpp
  formats/text/lines.cpp
  formats/text/numerals.cpp
  formats/text/table.cpp
  harness/arrays.cpp
  harness/blocks.cpp
  harness/buffers.cpp
  harness/caps.cpp
  harness/case.cpp
  harness/case_run.cpp
  harness/copy_ceiling.cpp
  harness/exercise.cpp
  harness/machine.cpp
  harness/memory.cpp
  harness/no_identity.cpp
  harness/no_viewer.cpp
  harness/options.cpp
  harness/pace.cpp
  harness/parts.cpp
  harness/plan.cpp
  harness/progress.cpp
  harness/report.cpp
  harness/results_file.cpp
  harness/size.cpp
  harness/store.cpp
  harness/timing.cpp
  harness/watchdog.cpp
  problems/awkward.cpp)
if(LADDER_BACKEND STREQUAL "cpu")
  target_sources(ladder PRIVATE harness/in_simulator.cpp harness/predicted_run.cpp harness/traced_run.cpp)
else()
  target_sources(ladder PRIVATE harness/on_gpu.cpp)
endif()
ladder_cuda_sources(ladder harness/empty_kernel.cu harness/fma_ceiling.cu)
target_include_directories(ladder PUBLIC include .)
target_link_libraries(ladder PUBLIC ${runtime} Threads::Threads PRIVATE fmt::fmt nlohmann_json::nlohmann_json CLI11::CLI11)
set_source_files_properties(harness/exercise.cpp PROPERTIES COMPILE_DEFINITIONS "LADDER_BUILD_TYPE=\"${CMAKE_BUILD_TYPE}\"")
set(usual_home "${PROJECT_SOURCE_DIR}")
if(LADDER_INSTALLED)
  set(usual_home .)
endif()
set_source_files_properties(harness/store.cpp PROPERTIES COMPILE_DEFINITIONS
                            "LADDER_COURSE_DIR=\"${PROJECT_SOURCE_DIR}\";LADDER_USUAL_HOME=\"${usual_home}\"")
# These two are mostly their library's templates: slow to optimise, and run once.
set_source_files_properties(harness/options.cpp harness/results_file.cpp PROPERTIES COMPILE_OPTIONS -O0
                            SKIP_PRECOMPILE_HEADERS ON)

# What an exercise may name after USES. Each is apart, so that an exercise builds only what it needs.

# A baseline from CUB or Thrust is there to be timed against. The simulator times nothing, so it goes without.
function(ladder_library_with_baseline library baseline)
  add_library(${library} STATIC "${PROJECT_BINARY_DIR}/empty.cpp" ${ARGN})
  target_link_libraries(${library} PUBLIC ladder)
  if(LADDER_BACKEND STREQUAL "gpu")
    target_sources(${library} PRIVATE baselines/${baseline}.cu)
  endif()
endfunction()

ladder_library_with_baseline(ladder_sum cub_sum problems/sum.cpp)
ladder_library_with_baseline(ladder_thrust thrust_add)
ladder_library_with_baseline(ladder_activation thrust_activation problems/activation.cpp)
ladder_library_with_baseline(ladder_row_means cub_row_means)
foreach(algorithm IN ITEMS scan histogram sort)
  ladder_library_with_baseline(ladder_cub_${algorithm} cub_${algorithm})
endforeach()

if(TARGET CUDA::nppicc)
  add_library(ladder_npp STATIC baselines/npp.cpp)
  target_compile_definitions(ladder_npp PUBLIC LADDER_WITH_NPP)
  target_link_libraries(ladder_npp PUBLIC ladder PRIVATE CUDA::nppial CUDA::nppicc CUDA::nppidei CUDA::nppif CUDA::nppc)
else()
  add_library(ladder_npp INTERFACE) # its rungs are then skipped, with the reason
endif()

if(NOT LADDER_LACKING_images)
  add_library(ladder_images STATIC formats/image.cpp formats/orientation.cpp formats/pnm.cpp formats/stb_codec.cpp
                                   formats/stb_library.cpp problems/picture.cpp)
  target_include_directories(ladder_images SYSTEM PRIVATE "${STB_INCLUDE_DIR}" "${EXIF_INCLUDE_DIR}")
  target_link_libraries(ladder_images PUBLIC ladder PRIVATE fmt::fmt "${EXIF_LIBRARY}")
  set_source_files_properties(formats/stb_library.cpp PROPERTIES COMPILE_OPTIONS -w)
endif()

if(NOT LADDER_LACKING_images AND NOT LADDER_LACKING_film)
  add_library(ladder_film STATIC film/color_maps.cpp film/easel.cpp film/film.cpp film/palette.cpp film/reel.cpp
                                 formats/gif.cpp simulation/patch.cpp simulation/simulation.cpp)
  target_link_libraries(ladder_film PUBLIC ladder_images PRIVATE GIF::GIF fmt::fmt)
endif()

add_library(ladder_matrix_files STATIC formats/matrix_file.cpp)
target_link_libraries(ladder_matrix_files PUBLIC ladder PRIVATE fmt::fmt)

add_library(ladder_line_files STATIC formats/line_file.cpp)
target_link_libraries(ladder_line_files PUBLIC ladder PRIVATE fmt::fmt)

add_library(ladder_patterns STATIC formats/life_pattern.cpp formats/life_rule.cpp)
target_link_libraries(ladder_patterns PUBLIC ladder PRIVATE fmt::fmt)

if(NOT LADDER_LACKING_sounds)
  add_library(ladder_sounds STATIC formats/series_file.cpp formats/sound.cpp signal/fir.cpp signal/tune.cpp)
  target_include_directories(ladder_sounds SYSTEM PRIVATE "${SNDFILE_INCLUDE_DIR}")
  target_link_libraries(ladder_sounds PUBLIC ladder PRIVATE fmt::fmt "${SNDFILE_LIBRARY}")
endif()

if(TARGET CUDA::cufft)
  add_library(ladder_cufft STATIC baselines/cufft_fir.cu)
  target_compile_definitions(ladder_cufft PUBLIC LADDER_WITH_CUFFT)
  target_link_libraries(ladder_cufft PUBLIC ladder PRIVATE CUDA::cufft)
else()
  add_library(ladder_cufft INTERFACE)
endif()

# The viewer. A session is all of it but the window, so it can be tested where there is none.
if(TARGET ladder_film)
  add_library(ladder_session STATIC viewer/session.cpp)
  target_link_libraries(ladder_session PUBLIC ladder_film)
endif()
if(TARGET ladder_session AND NOT LADDER_LACKING_viewer)
  add_library(ladder_window OBJECT viewer/reloader.cpp viewer/viewer.cpp viewer/window.cpp)
  target_include_directories(ladder_window SYSTEM PRIVATE "${IMGUI_INCLUDE_DIR}" "${IMGUI_INCLUDE_DIR}/backends")
  target_link_libraries(ladder_window PUBLIC ladder_session "${IMGUI_LIBRARY}" "${STB_LIBRARY}" SDL2::SDL2 OpenGL::GL
                                             ${CMAKE_DL_LIBS})
endif()
add_library(ladder_reloading INTERFACE) # the viewer then takes the lesson anew at each save

if(NOT LADDER_LACKING_primitives)
  add_library(ladder_primitives STATIC)
  ladder_cuda_sources(ladder_primitives baselines/primitives.cu)
  target_link_libraries(ladder_primitives PUBLIC ladder)
endif()

add_library(ladder_graphs STATIC
  formats/graphs/batches.cpp
  formats/graphs/edge_list.cpp
  formats/graphs/load.cpp
  formats/graphs/matrix_market.cpp
  formats/graphs/numbering.cpp
  graphs/generators.cpp
  graphs/graph.cpp
  problems/graph_problem.cpp)
target_link_libraries(ladder_graphs PUBLIC ladder PRIVATE fmt::fmt)

if(TARGET CUDA::cusparse)
  target_sources(ladder_row_means PRIVATE baselines/cusparse_row_means.cpp)
  target_compile_definitions(ladder_row_means PUBLIC LADDER_WITH_CUSPARSE)
  target_link_libraries(ladder_row_means PRIVATE CUDA::cusparse)
endif()

add_library(ladder_matrices STATIC problems/matmul.cpp problems/matrices.cpp problems/product_reference.cpp
                                   problems/transpose.cpp)
target_link_libraries(ladder_matrices PUBLIC ladder)
if(TARGET CUDA::cublas)
  target_sources(ladder_matrices PRIVATE baselines/cublas.cpp)
  target_compile_definitions(ladder_matrices PUBLIC LADDER_WITH_CUBLAS)
  target_link_libraries(ladder_matrices PRIVATE CUDA::cublas)
endif()

# Neither `native` nor 90 includes the instructions that only Hopper has. This adds them to any build.
add_library(ladder_hopper INTERFACE)
target_compile_options(ladder_hopper INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:-gencode=arch=compute_90a,code=sm_90a>")

# Without it, the rungs for all cores are skipped, with the reason.
add_library(ladder_openmp INTERFACE)
if(LADDER_BACKEND STREQUAL "gpu")
  find_package(OpenMP QUIET COMPONENTS CXX)
elseif(OPENMP_LIBRARY)
  target_compile_options(ladder_openmp INTERFACE -fopenmp)
  target_link_libraries(ladder_openmp INTERFACE "${OPENMP_LIBRARY}")
endif()
if(OpenMP_CXX_FOUND)
  target_compile_options(ladder_openmp INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${OpenMP_CXX_FLAGS}>")
  target_link_libraries(ladder_openmp INTERFACE OpenMP::OpenMP_CXX)
endif()

get_directory_property(libraries BUILDSYSTEM_TARGETS)
foreach(library IN LISTS libraries)
  get_target_property(type ${library} TYPE)
  if(type STREQUAL "STATIC_LIBRARY")
    ladder_precompile(${library})
  endif()
endforeach()
