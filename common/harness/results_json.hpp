// The parts of the results' format that a peer's messages use too.
#pragma once

#include <nlohmann/json.hpp>

#include "results.hpp"

namespace ladder {

using Json = nlohmann::ordered_json;

Json to_json(const Facts& facts);
RungResult rung_from(const Json& json);

}  // namespace ladder
