add_library(ladder_translator STATIC translate/tokenizer.cpp translate/translate.cpp translate/unsupported.cpp)
target_include_directories(ladder_translator PUBLIC translate)
add_executable(ladder_translate translate/main.cpp)
target_link_libraries(ladder_translate PRIVATE ladder_translator)

add_library(ladder_cpu STATIC
  runtime/block_runner.cpp
  runtime/device.cpp
  runtime/device_calls.cpp
  runtime/errors.cpp
  runtime/launch.cpp
  runtime/memory.cpp
  runtime/occupancy.cpp
  runtime/pages.cpp
  runtime/pitched_memory.cpp
  runtime/shared_memory.cpp
  runtime/signals.cpp
  runtime/streams.cpp
  runtime/workers.cpp)
target_include_directories(ladder_cpu PUBLIC include)
target_compile_definitions(ladder_cpu PUBLIC LADDER_CPU_BACKEND)
target_link_libraries(ladder_cpu PRIVATE Boost::context Threads::Threads)
