// The drum and the pipe against acoustics, by the spectra of their sound files.
#include <complex>
#include <cstring>
#include <numbers>
#include <random>
#include <support/catch.hpp>
#include <support/gif_file.hpp>
#include <support/program.hpp>
#include <support/scratch.hpp>

namespace {

struct Peak {
  double hertz = 0, strength = 0;
};

class Recording {
 public:
  explicit Recording(std::vector<std::string> arguments) {
    const Scratch scratch;
    arguments.insert(arguments.end(), {"--steps", std::to_string(length), "--output", scratch.path("a.wav")});
    pitch = run_right("drum", arguments).first_case()["input"]["pitch"];
    const std::string file = content_of(scratch.path("a.wav"));
    REQUIRE(file.size() == 44 + 2 * length);
    std::memcpy(samples_.data(), file.data() + 44, 2 * length);
  }

  // The strongest frequency within that fraction of `hertz`.
  Peak peak_near(double hertz, double fraction) const {
    Peak best;
    for (int step = -20; step <= 20; ++step) {
      const double tried = hertz * (1 + fraction * step / 20);
      if (const double strength = strength_at(tried); strength > best.strength) best = {tried, strength};
    }
    return best;
  }

  double pitch;

 private:
  static constexpr size_t length = 22050;

  double strength_at(double hertz) const {
    constexpr double turn = 2 * std::numbers::pi;
    std::complex<double> sum;
    for (size_t i = 0; i < length; ++i) {
      const auto at = static_cast<double>(i);
      sum += samples_[i] * (1 - std::cos(turn * at / length)) * std::polar(1.0, turn * hertz * at / 44100);
    }
    return std::abs(sum);
  }

  std::vector<int16_t> samples_ = std::vector<int16_t>(length);
};

}  // namespace

TEST_CASE("a drum's modes are in the ratios of the Bessel functions' zeros") {
  const Recording drum({"--strike", "0.7,0.1"});
  const Peak lowest = drum.peak_near(147, 0.035);
  CHECK(std::abs(lowest.hertz / 147 - 1) < 0.01);
  for (const double ratio : {1.5933, 2.1355, 2.2954, 2.6531}) {
    const Peak mode = drum.peak_near(ratio * lowest.hertz, 0.035);
    CAPTURE(ratio, mode.hertz, mode.strength, lowest.strength);
    CHECK(std::abs(mode.hertz / lowest.hertz / ratio - 1) < 0.02);
    CHECK(mode.strength > 0.01 * lowest.strength);
  }
}

TEST_CASE("a strike in the middle sounds only the round modes") {
  const Recording drum({"--strike", "0,0", "--pitch", "200"});
  const double round = drum.peak_near(2.2954 * 200, 0.02).strength;
  CHECK(round > 0.01 * drum.peak_near(200, 0.02).strength);
  for (const double ratio : {1.5933, 2.1355, 2.6531})
    CHECK(drum.peak_near(ratio * 200, 0.02).strength < 0.02 * round);
}

TEST_CASE("a pipe that is closed at one end sounds its odd harmonics") {
  const Recording pipe({"--scene", "pipe"});
  const Peak lowest = pipe.peak_near(0.93 * pipe.pitch, 0.08);  // its air moves a little past its open end
  CHECK((lowest.hertz > 0.88 * pipe.pitch && lowest.hertz < pipe.pitch));
  const auto harmonic = [&](int n) { return pipe.peak_near(n * lowest.hertz, 0.01).strength; };
  CAPTURE(lowest.hertz, harmonic(1), harmonic(2), harmonic(3), harmonic(4), harmonic(5));
  CHECK(harmonic(3) > 0.05 * harmonic(1));
  CHECK(harmonic(3) > 4 * harmonic(2));
  CHECK(harmonic(5) > 2 * harmonic(4));
}

TEST_CASE("a sound may be longer than one run of a rung") {
  const Scratch scratch;
  const auto samples_of = [&](const char* size) {
    run_right("drum", {"--size", size, "--output", scratch.path("a.wav")});
    return content_of(scratch.path("a.wav")).substr(44);
  };
  const std::string whole = samples_of("9x9x50000");
  CHECK(whole.size() == 2 * 50000);
  CHECK(whole.starts_with(samples_of("9x9x1000")));
}

TEST_CASE("a drum that has died away is still right") {
  const nlohmann::json answer =
      answer_of("drum", {"--size", "5x5x1000000", "--rung", "persistent", "--block", "32"});
  CHECK(answer["rms"] < 1e-37);
}

TEST_CASE("drums of any shape, filmed") {
  const Scratch scratch;
  std::mt19937 random(1);
  const auto from_5_to = [&](int most) { return std::to_string(5 + random() % (most - 4)); };
  for (int trial = 0; trial < 4; ++trial) {
    const std::string size = from_5_to(70) + "x" + from_5_to(70) + "x" + from_5_to(90);
    run_right("drum", {"--size", size, "--frames", "2", "--output", scratch.path("a.gif")});
    CHECK(read_gif(scratch.path("a.gif")).frames.size() == 2);
  }
}

TEST_CASE("an instrument that cannot be played is refused") {
  check_refused("drum", {"--pitch", "86"}, "the Courant limit allows 85 Hz");
  check_refused("drum", {"--strike", "0.8,0.8"}, "off the skin");
  check_refused("drum", {"--strike", "0.5"}, "expected X,Y");
  check_refused("drum", {"--size", "4"}, "from 5 to 1,024 cells");
  check_refused("drum", {"--scene", "pipe", "--pitch", "99"}, "are for the drum");
}
