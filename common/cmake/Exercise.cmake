# ladder_exercise(FOLDER FAMILY family [USES library...])
# Builds FOLDER/NAME.cu, with the .cpp files beside it, as the target NAME, which is the folder's own name.
# USES sum links ladder_sum, from common/CMakeLists.txt.
# NAME_host is all but the kernels, with its libraries, for any other program that stands in for the lesson.
function(ladder_exercise folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" FAMILY USES)
  cmake_path(GET folder FILENAME name)
  if(TARGET test_support)
    message(FATAL_ERROR "${name} would go untested: move its line above add_subdirectory(tests)")
  endif()
  foreach(library IN LISTS arg_USES)
    if(LADDER_LACKING_${library})
      message(STATUS "${name} is left out: it needs ${LADDER_LACKING_${library}}")
      return()
    endif()
  endforeach()

  set(folder "${PROJECT_SOURCE_DIR}/${folder}")
  file(GLOB kernel_headers CONFIGURE_DEPENDS "${folder}/[a-z]*.cuh")
  file(GLOB host_sources CONFIGURE_DEPENDS "${folder}/[a-z]*.[ch]pp")
  set(sources "${folder}/${name}.cu" ${kernel_headers} ${host_sources})

  set(identity "${PROJECT_BINARY_DIR}/identity/${name}.cpp")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteIdentity.cmake")
  add_custom_command(OUTPUT "${identity}" DEPENDS ${sources} "${script}" VERBATIM
                     COMMAND "${CMAKE_COMMAND}" -DEXERCISE=${name} -DFAMILY=${arg_FAMILY} "-DSOURCES=${sources}"
                             "-DOUTPUT=${identity}" -P "${script}")

  list(TRANSFORM arg_USES PREPEND ladder_)
  add_library(${name}_host OBJECT "${identity}" ${host_sources})
  target_link_libraries(${name}_host PUBLIC ${arg_USES} ladder)

  add_executable(${name})
  ladder_cuda_sources(${name} "${folder}/${name}.cu" ${kernel_headers})
  target_link_libraries(${name} PRIVATE ${name}_host)
  set_property(GLOBAL APPEND PROPERTY LADDER_EXERCISES ${name})
  if(LADDER_BACKEND STREQUAL "gpu")
    ladder_practice_target(${name} "${folder}")
  else()
    ladder_traced_parts(${name} ${name}_host ${arg_USES} ladder)
  endif()
endfunction()

# NAME_practice is the learner's version. common/launcher/on_card.py has the stub include their file, so that
# its path never meets CMake's quoting.
function(ladder_practice_target name folder)
  set(stub "${PROJECT_BINARY_DIR}/practice/${name}.cu")
  if(NOT EXISTS "${stub}")
    file(WRITE "${stub}" "#error ./ladder check builds this target\n")
  endif()
  add_executable(${name}_practice EXCLUDE_FROM_ALL "${stub}")
  target_include_directories(${name}_practice PRIVATE "${folder}")
  target_link_libraries(${name}_practice PRIVATE ${name}_host)
endfunction()

# `./ladder explain` compiles kernels itself, with clang. NAME_traced_parts builds all else that they are linked
# with, and traced/NAME.txt lists the translator and then those files, in order.
function(ladder_traced_parts name)
  set(files "$<TARGET_FILE:ladder_translate>\n")
  foreach(part IN LISTS ARGN ITEMS ladder_trace ladder_cpu fmt::fmt Boost::context)
    get_target_property(type ${part} TYPE)
    if(type STREQUAL "OBJECT_LIBRARY")
      string(APPEND files "$<JOIN:$<TARGET_OBJECTS:${part}>,\n>\n")
    elseif(NOT type STREQUAL "INTERFACE_LIBRARY")
      string(APPEND files "$<TARGET_FILE:${part}>\n")
    endif()
  endforeach()
  if(ladder_images IN_LIST ARGN)
    string(APPEND files "${EXIF_LIBRARY}\n")
  endif()
  file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/traced/${name}.txt" CONTENT "${files}")
  add_custom_target(${name}_traced_parts)
  add_dependencies(${name}_traced_parts ladder_translate ladder_trace ${ARGN})
endfunction()
