// One series of samples, from a sound or from numbers in a text file.
#pragma once

#include <ladder/sound.hpp>
#include <ladder/table_options.hpp>
#include <optional>

namespace ladder {

// `channel` counts from 1, and means a column in a text file. Without it, a sound gives its first channel,
// and a text file must have only one column or one row. The result has one channel. Throws UsageError.
Sound load_series(const std::string& path, std::optional<size_t> channel, TableOptions options = {});

}  // namespace ladder
