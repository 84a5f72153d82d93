// Lets a problem use a library that only Python has.
#pragma once

#include <string>
#include <vector>

namespace ladder {

// `script` is a path within the course. It is started by the first question, and stays until the program
// ends. It reads each question as a line of JSON, and writes a line with {"answer": [...]}, or with an
// "error" and its exit "status". An error is thrown as a UsageError or a MachineError.
std::vector<std::string> ask_script(const std::string& script, const std::vector<std::string>& question);

}  // namespace ladder
