// The IDX files in which MNIST and its relatives are published.
#pragma once

#include <ladder/npy_file.hpp>

namespace ladder {

// Returns an IDX file's array, or a .npy file's of any kind of number. The content says which it is.
Tensor load_idx_or_npy(const std::string& path);

}  // namespace ladder
