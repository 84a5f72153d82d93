// The linker takes this only for a program that brings no viewer of its own.
#include "viewing.hpp"

bool ladder::run_if_viewed(const Lesson&, const Options&) { return false; }
