if(NOT Catch2_FOUND OR LADDER_LACKING_images OR LADDER_LACKING_film OR LADDER_LACKING_sounds
   OR LADDER_LACKING_primitives)
  message(STATUS "The tests are left out: they need Catch2, CUB, giflib, libexif, libsndfile and stb")
  return()
endif()

if(Catch2_VERSION VERSION_LESS 3)
  add_library(test_support STATIC support/main.cpp)
  target_link_libraries(test_support PUBLIC Catch2::Catch2)
else()
  add_library(test_support STATIC)
  target_link_libraries(test_support PUBLIC Catch2::Catch2WithMain)
endif()
target_sources(test_support PRIVATE support/program.cpp)
target_include_directories(test_support PUBLIC . ../common) # Tests may use private headers.
target_compile_definitions(test_support PRIVATE "LADDER_BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")
target_compile_definitions(test_support PUBLIC LADDER_CATCH_VERSION=${Catch2_VERSION_MAJOR}) # a machine may have both
target_compile_options(test_support PRIVATE -O0)
target_link_libraries(test_support PUBLIC ladder_harness nlohmann_json::nlohmann_json)

# Builds and registers every *_test.cpp and *_test.cu of a folder, with any further libraries.
function(ladder_test_folder folder)
  file(GLOB host_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${folder}/*_test.cpp)
  file(GLOB kernel_sources CONFIGURE_DEPENDS ${folder}/*_test.cu)
  add_library(${folder}_host_tests OBJECT ${host_sources})
  ladder_unity(${folder}_host_tests)
  target_sources(${folder}_host_tests PRIVATE "${PROJECT_BINARY_DIR}/empty.cpp") # A folder may have no .cpp file.
  target_compile_options(${folder}_host_tests PRIVATE -O0) # These tests then compile in half the time.
  target_include_directories(${folder}_host_tests PUBLIC "${PROJECT_SOURCE_DIR}") # for the projects' own headers
  target_link_libraries(${folder}_host_tests PUBLIC test_support ${ARGN})
  add_executable(${folder}_tests)
  ladder_cuda_sources(${folder}_tests ${kernel_sources})
  target_link_libraries(${folder}_tests PRIVATE ${folder}_host_tests)
  add_test(NAME ${folder} COMMAND ${folder}_tests)
endfunction()

ladder_test_folder(cuda)
ladder_test_folder(harness ladder_problems ladder_primitives)
ladder_test_folder(formats ladder_simulation GIF::GIF)
ladder_test_folder(hopper ladder_hopper)
ladder_test_folder(programs ladder_media GIF::GIF)
set_tests_properties(programs PROPERTIES COST 200) # the longest starts first, so that it does not end alone

add_executable(faulty)
ladder_cuda_sources(faulty programs/faulty.cu)
target_link_libraries(faulty PRIVATE ladder_problems)

add_library(view_probe OBJECT viewer/probe.cpp)
target_compile_options(view_probe PRIVATE -O0)
target_link_libraries(view_probe PUBLIC ladder_viewer nlohmann_json::nlohmann_json)

# A card of 4 GB with a T4's shared memory. The CPU back end's cases are small already, so its card is tiny.
set(small_card LADDER_CARD_MIB=4096 LADDER_SHARED_KIB=64 "LADDER_HOME=${CMAKE_CURRENT_BINARY_DIR}/small_card")
if(LADDER_BACKEND STREQUAL "cpu")
  list(TRANSFORM small_card REPLACE =4096$ =29) # of which the harness keeps 24
endif()

get_property(exercises GLOBAL PROPERTY LADDER_EXERCISES)
foreach(exercise IN LISTS exercises)
  if(TARGET ${exercise}_scene)
    add_executable(${exercise}_probe)
    target_link_libraries(${exercise}_probe PRIVATE view_probe ${exercise}_scene ${exercise}_lesson ${exercise}_host)
  endif()
  add_test(NAME ${exercise} COMMAND ${exercise} --check)
  add_test(NAME ${exercise}_small_card COMMAND ${exercise})
  set_tests_properties(${exercise}_small_card PROPERTIES ENVIRONMENT "${small_card}")
  if(LADDER_BACKEND STREQUAL "gpu")
    add_test(NAME ${exercise}_exported WORKING_DIRECTORY "${PROJECT_BINARY_DIR}"
             COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/build_exported.sh" ${exercise})
  else() # with no band to land in, a read past the end faults even if its value is thrown away
    add_test(NAME ${exercise}_exact COMMAND ${exercise} --check --no-guard-bands)
  endif()
endforeach()
if(LADDER_BACKEND STREQUAL "cpu" OR no_card EQUAL 0) # with no card to run them, nvcc's would show nothing
  include(Mutants.cmake)
endif()

if(DEFINED ENV{LADDER_TEST_DATA})
  add_test(NAME sample_files COMMAND formats_tests [data] WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  add_test(NAME sample_graphs COMMAND programs_tests [data] WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(sample_files sample_graphs PROPERTIES ENVIRONMENT "LADDER_TEST_DATA=$ENV{LADDER_TEST_DATA}")
endif()

# The launcher builds these programs itself. As targets, they are seen by nvcc and by clang-tidy.
add_library(calibration OBJECT)
ladder_cuda_sources(calibration "${PROJECT_SOURCE_DIR}/common/calibration/calibrate.cu")
file(GLOB standalone "${PROJECT_SOURCE_DIR}/common/standalone/*.cu")
add_library(own_lessons OBJECT)
ladder_cuda_sources(own_lessons ${standalone} "${PROJECT_SOURCE_DIR}/common/launcher/lessons/template.cu"
                    "${PROJECT_SOURCE_DIR}/docs/softmax.cu")
target_include_directories(own_lessons PRIVATE ../common)
target_link_libraries(own_lessons PRIVATE ladder_harness)

if(LADDER_BACKEND STREQUAL "gpu")
  add_test(NAME huge_sizes COMMAND programs_tests [huge])
else()
  file(GLOB timed_kernels CONFIGURE_DEPENDS prediction/*/*.cu)
  ladder_cuda_sources(calibration ${timed_kernels})
  set_target_properties(calibration own_lessons PROPERTIES EXCLUDE_FROM_ALL ON)
  ladder_test_folder(cpu)
  if(LADDER_PYTHON) # an interpreter with matplotlib and pytest, which ./ladder test provides
    function(ladder_pytest name)
      add_test(NAME ${name} COMMAND "${LADDER_PYTHON}" -m pytest -q ${ARGN} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    endfunction()
    ladder_pytest(python --ignore=tests/python/traced --ignore=tests/python/simulated --ignore=tests/python/predicted
                  --ignore=tests/python/lessons --ignore=tests/python/test_window.py)
    find_program(XVFB Xvfb)
    find_program(XDOTOOL xdotool)
    if(TARGET ladder_window AND XVFB AND XDOTOOL)
      ladder_pytest(window tests/python/test_window.py)
      set_tests_properties(window PROPERTIES RUN_SERIAL ON) # its clicks wait for frames
    endif()
    foreach(subject IN ITEMS check command endings faults host_findings properties readings slips)
      ladder_pytest(traced_${subject} tests/python/traced/test_${subject}.py)
    endforeach()
    foreach(subject IN ITEMS instructions parser programs run_file)
      ladder_pytest(simulated_${subject} tests/python/simulated/test_${subject}.py)
    endforeach()
    foreach(subject IN ITEMS accuracy predict)
      ladder_pytest(predicted_${subject} tests/python/predicted/test_${subject}.py)
    endforeach()
    foreach(subject IN ITEMS export load own_lesson peer train)
      ladder_pytest(lessons_${subject} tests/python/lessons/test_${subject}.py)
    endforeach()
    ladder_pytest(lessons_gpt2 tests/python/lessons/test_gpt2.py -k "not published")
    ladder_pytest(published_gpt2 tests/python/lessons/test_gpt2.py -k published -rs)
    set_tests_properties(published_gpt2 PROPERTIES SKIP_REGULAR_EXPRESSION "1 skipped")
    set_tests_properties(lessons_gpt2 published_gpt2 PROPERTIES RESOURCE_LOCK pip) # The first installs a tokenizer.
    set_tests_properties(predicted_accuracy PROPERTIES COST 100)
    foreach(exercise IN LISTS exercises)
      ladder_pytest(${exercise}_traced tests/python/traced/test_exercises.py -k ${exercise})
    endforeach()
  endif()
endif()
