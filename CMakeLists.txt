cmake_minimum_required(VERSION 3.24)
project(cuda_ladder LANGUAGES CXX)

include(common/cmake/Backend.cmake)
include(common/cmake/Dependencies.cmake)
include(common/cmake/Precompiled.cmake)
include(common/cmake/Unity.cmake)
include(common/cmake/Exercise.cmake)
include(common/cmake/Install.cmake)
add_subdirectory(common)

# Each dayNN_name/ and projects/name/ that holds a .cu file of its own name is an exercise.
ladder_find_exercises()

if(NOT LADDER_INSTALLED)
  enable_testing()
  add_subdirectory(tests)
endif()
