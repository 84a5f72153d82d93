#include "instrument.hpp"

#include <algorithm>
#include <cmath>
#include <ladder/errors.hpp>
#include <ladder/sound.hpp>
#include <numbers>

using namespace ladder;
using std::numbers::pi;

namespace {

constexpr double first_bessel_zero = 2.404826;

// The skin's true edge lies between its last moving spots and the still ones, about a third of a cell past
// this radius.
double radius_of(const Instrument& drum) { return (std::min(drum.width, drum.height) - 3) / 2.0; }

std::pair<double, double> strike_of(const Case& chosen) {
  if (!chosen.has("--strike")) return {0.4, 0.1};
  const std::string& text = chosen.text("--strike");
  const size_t comma = text.find(',');
  if (comma == text.npos) throw UsageError("--strike " + text + ": expected X,Y, such as 0.5,0 or 0,0");
  const auto real = [](const std::string& part) {
    return Case{{}, {{"--strike", part}}}.real("--strike", -1, 1);
  };
  const double x = real(text.substr(0, comma)), y = real(text.substr(comma + 1));
  if (std::hypot(x, y) >= 1)
    throw UsageError("--strike " + text + ": that is off the skin, whose radius is 1");
  return {x, y};
}

void make_drum(Instrument& drum, const Case& chosen) {
  const double radius = radius_of(drum), middle_x = (drum.width - 1) / 2.0,
               middle_y = (drum.height - 1) / 2.0;
  const double courant_for_1_hz = 2 * pi * (radius + 0.35) / (first_bessel_zero * sample_rate);
  const double highest = std::floor(most_courant / courant_for_1_hz);
  drum.pitch = chosen.has("--pitch") ? chosen.real("--pitch", 10, HUGE_VAL) : std::min(147.0, highest);
  if (drum.pitch > highest) {
    throw UsageError("--pitch " + chosen.text("--pitch") + ": unstable; at size " +
                     Size{size_t(drum.width), size_t(drum.height)}.text() + " the Courant limit allows " +
                     std::to_string(static_cast<int>(highest)) + " Hz, and a smaller --size allows more");
  }
  const double courant = drum.pitch * courant_for_1_hz;
  drum.medium = {static_cast<float>(courant * courant), 0.1f};

  const auto keep = static_cast<float>(std::exp(-2 * 3.5 / sample_rate));  // it fades by e in 1/3.5 s
  for (int y = 0; y < drum.height; ++y) {
    for (int x = 0; x < drum.width; ++x) {
      if (std::hypot(x - middle_x, y - middle_y) <= radius)
        drum.spots[y * drum.width + x] = {keep, 4, Role::moving};
    }
  }
  drum.microphone =
      std::lround(middle_y - 0.12 * radius) * drum.width + std::lround(middle_x + 0.55 * radius);
  const auto [x, y] = strike_of(chosen);
  drum.strike(middle_x + x * radius, middle_y - y * radius, drum.velocities.data());
}

// A pipe lies along the middle, closed at the left by its reed. The air round it fades towards the edges.
void make_pipe(Instrument& pipe, const Case& chosen) {
  if (chosen.has("--pitch") || chosen.has("--strike"))
    throw UsageError("--pitch and --strike are for the drum; a pipe's pitch is set by the width of --size");
  if (pipe.width < 32 || pipe.height < 16) throw UsageError("--scene pipe needs at least 32x16 cells");
  const int half_bore = pipe.height / 32, left = 3, length = pipe.width * 3 / 5, middle = pipe.height / 2;
  pipe.medium = {static_cast<float>(most_courant * most_courant), 0.1f, 0.52f,
                 static_cast<float>(0.25 * most_courant)};
  pipe.pitch = most_courant * sample_rate / (4.0 * length);

  const auto is_by_pipe = [&](int x, int y, int reach) {
    return x >= left - reach && x < left + length && std::abs(y - middle) <= half_bore + reach;
  };
  const auto is_wall = [&](int x, int y) { return is_by_pipe(x, y, 1) && !is_by_pipe(x, y, 0); };
  for (int y = 1; y < pipe.height - 1; ++y) {
    for (int x = 1; x < pipe.width - 1; ++x) {
      if (is_wall(x, y)) continue;
      const int from_edge = std::min({x, y, pipe.width - 1 - x, pipe.height - 1 - y});
      const double depth = is_by_pipe(x, y, 0) ? 0 : std::max(0.0, 1 - 3.0 * from_edge / pipe.height);
      const int walls = is_wall(x - 1, y) + is_wall(x + 1, y) + is_wall(x, y - 1) + is_wall(x, y + 1);
      pipe.spots[y * pipe.width + x] = {static_cast<float>(1 - 0.03 * depth * depth),
                                        static_cast<uint8_t>(4 - walls),
                                        x == left && is_by_pipe(x, y, 0) ? Role::reed : Role::moving};
    }
  }
  pipe.microphone = middle * pipe.width + left + 1;
}

}  // namespace

bool Instrument::strike(double x, double y, float* velocity) const {
  const double reach = std::max(2.0, 0.2 * radius_of(*this)),
               speed = std::sqrt(medium.courant_squared) / reach;
  bool has_hit = false;
  for (int spot = 0; spot < width * height; ++spot) {
    const int row = spot / width;
    const double away = std::hypot(spot % width - x, row - y) / reach;
    if (away >= 1 || spots[spot].role == Role::still) continue;
    velocity[spot] += static_cast<float>(4 * speed * (1 + std::cos(pi * away)));
    has_hit = true;
  }
  return has_hit;
}

Instrument instrument_for(const Case& chosen) {
  const size_t width = chosen.size.extents[0], height = chosen.size.extents[1];
  if (std::min(width, height) < 5 || std::max(width, height) > 1024)
    throw UsageError("size " + chosen.size.text() + ": an instrument has from 5 to 1,024 cells each way");
  Instrument made{static_cast<int>(width),
                  static_cast<int>(height),
                  {},
                  std::vector<Spot>(width * height),
                  std::vector<float>(width * height)};
  if (chosen.text("--scene") == "pipe") {
    make_pipe(made, chosen);
  } else {
    make_drum(made, chosen);
  }
  return made;
}
