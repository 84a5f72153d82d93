# Makes the exercises' targets. common/launcher/course.py finds the exercises, their sources and the libraries that
# they include, so that ./ladder and CMake cannot disagree.

set(LADDER_EXERCISES_SCRIPT "${CMAKE_CURRENT_LIST_DIR}/exercises.py")

function(ladder_find_exercises)
  file(GLOB unused CONFIGURE_DEPENDS day*/*.cu* day*/*.?pp projects/*/*.cu* projects/*/*.?pp) # to see a new file
  execute_process(COMMAND "${Python3_EXECUTABLE}" "${LADDER_EXERCISES_SCRIPT}" OUTPUT_VARIABLE calls
                  COMMAND_ERROR_IS_FATAL ANY)
  cmake_language(EVAL CODE "${calls}")
endfunction()

# Builds FOLDER/NAME.cu as the target NAME, where that is the folder's own name. NAME_host is its other sources, with
# its libraries, for any program that stands in for the lesson.
function(ladder_exercise folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;NEEDS")
  cmake_path(GET folder FILENAME name)
  ladder_install(${folder})
  foreach(need IN LISTS arg_NEEDS)
    if(LADDER_LACKING_${need})
      message(STATUS "${name} is left out: it needs ${LADDER_LACKING_${need}}")
      return()
    endif()
  endforeach()

  set(folder "${PROJECT_SOURCE_DIR}/${folder}")
  list(TRANSFORM arg_SOURCES PREPEND "${folder}/")
  set(identity "${PROJECT_BINARY_DIR}/identity/${name}.cpp")
  add_custom_command(OUTPUT "${identity}" DEPENDS ${arg_SOURCES} VERBATIM
                     COMMAND "${Python3_EXECUTABLE}" "${LADDER_EXERCISES_SCRIPT}" ${name} "${identity}")

  list(REMOVE_ITEM arg_SOURCES "${folder}/${name}.cu")
  ladder_host_target(${name}_host)
  if(LADDER_BACKEND STREQUAL "cpu") # `./ladder predict` wants the sizes that the lesson has on a GPU.
    ladder_host_target(${name}_full_size EXCLUDE_FROM_ALL)
    target_compile_definitions(${name}_full_size PRIVATE LADDER_FULL_SIZE)
    set_target_properties(${name}_full_size PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()

  add_library(${name}_identity OBJECT "${identity}") # apart, so that the lesson's compile need not wait for it
  add_library(${name}_lesson OBJECT)
  target_sources(${name}_lesson INTERFACE "$<TARGET_OBJECTS:${name}_identity>")
  ladder_cuda_sources(${name}_lesson "${folder}/${name}.cu")
  target_link_libraries(${name}_lesson PRIVATE ${name}_host)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE ${name}_lesson ${name}_host)
  if(EXISTS "${folder}/view.cu")
    ladder_view_target(${name} "${folder}")
  endif()
  set_property(GLOBAL APPEND PROPERTY LADDER_EXERCISES ${name})
  set_property(TARGET ${name} PROPERTY LADDER_FOLDER "${folder}")
endfunction()

# It takes arg_SOURCES and arg_LIBRARIES from ladder_exercise.
function(ladder_host_target target)
  add_library(${target} OBJECT ${ARGN} "${PROJECT_BINARY_DIR}/empty.cpp" ${arg_SOURCES})
  list(FILTER arg_SOURCES INCLUDE REGEX "[.]cu$")
  ladder_cuda_sources(${target} ${arg_SOURCES})
  target_link_libraries(${target} PUBLIC ${arg_LIBRARIES})
  if(NOT ladder_openmp IN_LIST arg_LIBRARIES)
    ladder_precompile(${target})
  endif()
  ladder_list_link(${target} ${target})
endfunction()

# NAME_view is the lesson in a window. NAME_scene is its view.cu, for any program that stands in for the window.
function(ladder_view_target name folder)
  add_library(${name}_scene OBJECT)
  ladder_cuda_sources(${name}_scene "${folder}/view.cu")
  target_link_libraries(${name}_scene PRIVATE ${name}_host)
  if(TARGET ladder_window)
    add_executable(${name}_view)
    target_link_libraries(${name}_view PRIVATE ladder_window ${name}_scene ${name}_lesson ${name}_host)
    set_target_properties(${name}_view PROPERTIES ENABLE_EXPORTS ON)
    ladder_module_target(${name}_module ${name} "${folder}/${name}.cu")
    set_target_properties(${name}_module PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

# NAME_module is the lesson alone, for an open window to load. It finds the harness in NAME_view, but must prefer
# its own kernels to the older ones there.
function(ladder_module_target module name)
  add_library(${module} MODULE)
  ladder_cuda_sources(${module} ${ARGN})
  target_include_directories(${module} PRIVATE "$<TARGET_PROPERTY:${name}_lesson,INCLUDE_DIRECTORIES>")
  target_compile_definitions(${module} PRIVATE "$<TARGET_PROPERTY:${name}_lesson,COMPILE_DEFINITIONS>")
  target_link_options(${module} PRIVATE LINKER:-Bsymbolic)
  set_target_properties(${module} PROPERTIES PREFIX "")
endfunction()

# The launcher compiles a learner's file itself. link/TARGET.txt tells it what using the target takes: a line for
# each file to link, and one that starts with -D for each macro.
function(ladder_list_link target)
  set(lines "")
  foreach(part IN LISTS ARGN)
    if(NOT TARGET ${part})
      string(APPEND lines "${part}\n")
      continue()
    endif()
    get_target_property(type ${part} TYPE)
    if(type STREQUAL "OBJECT_LIBRARY")
      string(APPEND lines "$<JOIN:$<FILTER:$<TARGET_OBJECTS:${part}>,INCLUDE,[.]o$>,\n>\n")
    elseif(NOT type STREQUAL "INTERFACE_LIBRARY")
      string(APPEND lines "$<TARGET_FILE:${part}>\n")
    endif()
  endforeach()
  set(macros "$<FILTER:$<TARGET_PROPERTY:${target},INTERFACE_COMPILE_DEFINITIONS>,INCLUDE,^LADDER_>")
  string(APPEND lines "$<$<BOOL:${macros}>:-D$<JOIN:${macros},\n-D>\n>")
  file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/link/${target}.txt" CONTENT "${lines}")
endfunction()
