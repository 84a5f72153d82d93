// The two hashes on the host. They share no code with the kernels, and compute the constants that the kernels
// take from tables.
#pragma once

#include "digest.hpp"

Digest reference_sha256(std::string_view message);
Digest reference_ripemd160(std::string_view message);
