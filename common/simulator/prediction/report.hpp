// The two JSON files by which common/launcher/predict asks for predictions, and gets them.
#pragma once

#include "section.hpp"

namespace ladder::simulator::prediction {

struct Order {
  Card card;
  double seconds;           // for running the blocks outside the samples
  double sampling_seconds;  // for each kernel's launches that have new arguments
};

Order read_order(const std::string& path);
void write_report(const std::string& path, const std::vector<Section>& sections, const Card& card);

}  // namespace ladder::simulator::prediction
