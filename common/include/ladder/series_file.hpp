// One series of samples, from a sound or from numbers in a text file.
#pragma once

#include <ladder/sound.hpp>
#include <ladder/table_options.hpp>
#include <optional>

namespace ladder {

// `channel` counts from 1, and in a text it is a column. With none, a sound gives its first, and a text must
// have only one column or one row. The result has one channel. Throws UsageError.
Sound load_series(const std::string& path, std::optional<size_t> channel, TableOptions options = {});

}  // namespace ladder
