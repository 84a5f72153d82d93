// ladder_translate SOURCE.cu OUTPUT.cpp [NAME]: the build step between a lesson and the host compiler.
// Messages call the source NAME, if it is a copy of the user's file.
#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>

#include "translate.hpp"

int main(int argc, char** argv) {
  if (argc != 3 && argc != 4) {
    std::cerr << "usage: ladder_translate SOURCE.cu OUTPUT.cpp [NAME]\n";
    return 2;
  }
  const char* name = argv[argc == 4 ? 3 : 1];
  const std::ifstream input(argv[1], std::ios::binary);
  if (!input) {
    std::cerr << argv[1] << ": error: cannot be read\n";
    return 2;
  }
  std::ostringstream source;
  source << input.rdbuf();
  try {
    const std::string translated = ladder::cpu::translate(source.str());
    std::ofstream output(argv[2], std::ios::binary);
    // nvcc includes that header unasked. #line makes the compiler's messages point into the learner's file.
    if (output << "#include <cuda_runtime.h>\n#line 1 " << std::quoted(name) << '\n'
               << translated << std::flush)
      return 0;
    std::cerr << argv[2] << ": error: cannot be written\n";
  } catch (const ladder::cpu::SyntaxError& error) {
    std::cerr << name << ':' << error.line << ": error: " << error.what() << '\n';
  }
  return 1;
}
