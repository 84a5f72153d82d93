// The programs that more than one file of tests runs.
#pragma once

#include <string>

inline const std::string faulty = "tests/faulty";
inline const std::string grayscale = "day04_grayscale", day11 = "day11_reduce_sequential";
