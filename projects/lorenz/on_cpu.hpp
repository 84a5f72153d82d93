// The same two jobs in plain C++, written to give the CPU its best chance.
#pragma once

#include "system.hpp"

// Stores the point after each step.
void follow_one_on_cpu(Method method, Vector3 start, Vector3* path, int steps);

// On all cores, with the widest vectors that they have.
void follow_each_on_cpu(Method method, const Vector3* starts, Vector3* ends, size_t count, int steps);
