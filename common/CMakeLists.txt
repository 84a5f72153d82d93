# Each folder is one library. Only include/ is on a lesson's include path, so all other headers are private.

if(LADDER_BACKEND STREQUAL "cpu")
  add_subdirectory(simulator)
  set(runtime ladder_runtime)
else()
  set(runtime CUDA::cudart_static)
endif()

# ladder_library(FOLDER [WITHOUT regex...] [PUBLIC library...] [PRIVATE library...]) makes ladder_FOLDER.
function(ladder_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "WITHOUT;PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${folder}/*.cpp ${folder}/*.cu)
  foreach(pattern IN LISTS arg_WITHOUT)
    list(FILTER sources EXCLUDE REGEX "${pattern}")
  endforeach()
  set(kernels ${sources})
  list(FILTER kernels INCLUDE REGEX "[.]cu$")
  add_library(ladder_${folder} STATIC ${sources})
  ladder_cuda_sources(ladder_${folder} ${kernels})
  target_include_directories(ladder_${folder} PUBLIC include PRIVATE ${folder})
  target_link_libraries(ladder_${folder} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE} fmt::fmt Threads::Threads)
  ladder_precompile(ladder_${folder})
  ladder_list_link(ladder_${folder} ladder_${folder} ${arg_PRIVATE} fmt::fmt)
endfunction()

ladder_library(support)

if(LADDER_BACKEND STREQUAL "cpu")
  set(other_backend "on_gpu")
else()
  set(other_backend "in_simulator|predicted_run|traced_run")
endif()
ladder_library(harness WITHOUT "/(${other_backend})[.]" PUBLIC ladder_support ${runtime}
               PRIVATE nlohmann_json::nlohmann_json CLI11::CLI11)
set_source_files_properties(harness/exercise.cpp PROPERTIES COMPILE_DEFINITIONS "LADDER_BUILD_TYPE=\"${CMAKE_BUILD_TYPE}\"")
set(usual_home "${PROJECT_SOURCE_DIR}")
if(LADDER_INSTALLED)
  set(usual_home .)
endif()
set_source_files_properties(harness/script.cpp harness/store.cpp PROPERTIES COMPILE_DEFINITIONS
                            "LADDER_COURSE_DIR=\"${PROJECT_SOURCE_DIR}\";LADDER_USUAL_HOME=\"${usual_home}\"")
# These are mostly their library's templates: slow to optimise, and run once.
set_source_files_properties(harness/options.cpp harness/peer.cpp harness/results_file.cpp harness/script.cpp
                            PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
# The linker must be free to leave each of these out.
set_source_files_properties(harness/no_identity.cpp harness/no_viewer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# A format whose library is missing is left out, and so is each exercise that needs it.
set(codecs "")
set(left_out "")
if(LADDER_LACKING_images)
  list(APPEND left_out /images/ /animation/)
else()
  list(APPEND codecs "${EXIF_LIBRARY}")
  set_source_files_properties(media/images/stb_library.cpp PROPERTIES COMPILE_OPTIONS -w)
endif()
if(LADDER_LACKING_film)
  list(APPEND left_out /animation/)
else()
  list(APPEND codecs GIF::GIF)
endif()
if(LADDER_LACKING_sounds)
  list(APPEND left_out /sound/)
else()
  list(APPEND codecs "${SNDFILE_LIBRARY}")
endif()
ladder_library(media WITHOUT ${left_out} PUBLIC ladder_support PRIVATE ${codecs} nlohmann_json::nlohmann_json)
foreach(folder IN ITEMS "${STB_INCLUDE_DIR}" "${EXIF_INCLUDE_DIR}" "${SNDFILE_INCLUDE_DIR}")
  target_include_directories(ladder_media SYSTEM PRIVATE "$<$<BOOL:${folder}>:${folder}>")
endforeach()

# A baseline is there to be timed against, so the simulator goes without. So does a toolkit that lacks its
# library, and the rung is then skipped with that reason.
set(left_out "")
set(toolkit "")
set(definitions "")
macro(ladder_baseline name)
  if(TARGET ${ARGV1})
    list(APPEND toolkit ${ARGN})
    string(TOUPPER LADDER_WITH_${name} definition)
    list(APPEND definitions ${definition})
  else()
    list(APPEND left_out /${name})
  endif()
endmacro()
ladder_baseline(cublas CUDA::cublas CUDA::cublasLt)
ladder_baseline(cufft CUDA::cufft)
ladder_baseline(cusparse CUDA::cusparse)
ladder_baseline(npp CUDA::nppicc CUDA::nppial CUDA::nppidei CUDA::nppif CUDA::nppc)
if(LADDER_BACKEND STREQUAL "cpu")
  list(APPEND left_out "[.]cu$")
endif()
ladder_library(problems WITHOUT ${left_out} PUBLIC ladder_harness PRIVATE ${toolkit})
target_compile_definitions(ladder_problems PUBLIC ${definitions})
set(for_hopper -gencode=arch=compute_90a,code=sm_90a)
set_source_files_properties(problems/baselines/tensor_ceiling.cu PROPERTIES COMPILE_OPTIONS ${for_hopper})

if(NOT LADDER_LACKING_primitives)
  ladder_library(primitives PUBLIC ladder_harness)
endif()

ladder_library(simulation PUBLIC ladder_media ladder_harness)

# The viewer runs a lesson as the harness does, so it alone sees the private headers. A session is all of it but the
# window, and can be tested where there is none.
ladder_library(viewer WITHOUT "/(reloader|viewer|window)[.]" PUBLIC ladder_simulation)
target_include_directories(ladder_viewer PUBLIC .)
if(NOT LADDER_LACKING_viewer)
  add_library(ladder_window OBJECT viewer/reloader.cpp viewer/viewer.cpp viewer/window.cpp)
  target_include_directories(ladder_window SYSTEM PRIVATE "${IMGUI_INCLUDE_DIR}" "${IMGUI_INCLUDE_DIR}/backends")
  target_link_libraries(ladder_window PUBLIC ladder_viewer "${IMGUI_LIBRARY}" "${STB_LIBRARY}" SDL2::SDL2 OpenGL::GL
                                             ${CMAKE_DL_LIBS})
endif()

# ladder_problems is not among these. As one object, it would make every lesson link the readers of images and graphs.
ladder_unity(ladder_support ladder_harness ladder_media)

# Neither `native` nor 90 includes the instructions that only Hopper has. This adds them to any build.
add_library(ladder_hopper INTERFACE)
target_compile_options(ladder_hopper INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:${for_hopper}>")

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
