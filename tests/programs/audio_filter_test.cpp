// The filter against tones, whose fate is known.
#include <algorithm>
#include <cmath>
#include <ladder/sound.hpp>
#include <numbers>
#include <random>
#include <support/catch.hpp>
#include <support/program.hpp>
#include <support/scratch.hpp>

using ladder::Sound;

namespace {

constexpr int rate = 16000, frames = 2001;
constexpr double hertz[] = {250, 2000, 6000};

// A channel for each tone.
Sound tones() {
  Sound sound{{}, rate, std::size(hertz), true};
  for (int frame = 0; frame < frames; ++frame) {
    for (const double tone : hertz)
      sound.samples.push_back(0.5 * std::sin(2 * std::numbers::pi * tone * frame / rate));
  }
  return sound;
}

// Away from the ends each tone must come out times its gain, and no later.
void check_gains(std::vector<std::string> arguments, const std::vector<double>& gains) {
  const Scratch scratch;
  const std::string path = scratch.path("a.wav");
  const Sound before = tones();
  ladder::save_wav(path, before);
  arguments.insert(arguments.end(), {"--input", path, "--output", path});
  run_right("audio_filter", arguments);
  const Sound after = ladder::load_sound(path);
  REQUIRE((after.rate == rate && after.channels == 3 && after.frames() == frames && after.is_deep));
  double worst = 0;
  for (size_t i = 3 * 500; i < 3 * 1500; ++i)
    worst = std::max(worst, std::abs(after.samples[i] - gains[i % 3] * before.samples[i]));
  CHECK(worst < 0.002);
}

}  // namespace

TEST_CASE("a band's tones pass, the others do not, and one on its edge is halved") {
  check_gains({}, {1, 0, 0});
  check_gains({"--lowpass", "2000"}, {1, 0.5, 0});
  check_gains({"--highpass", "1000"}, {0, 1, 1});
  check_gains({"--highpass", "1900", "--lowpass", "2100", "--taps", "999"}, {0, 1, 0});
}

TEST_CASE("the spectrum shows a tone at its pitch and level, before and after") {
  const Scratch scratch;
  ladder::save_wav(scratch.path("a.wav"), {tones().channel(2), rate});
  const nlohmann::json spectrum =
      run_right("audio_filter", {"--input", scratch.path("a.wav")}).first_case()["panels"][1];
  const std::vector<double> before = spectrum["curves"]["before"], after = spectrum["curves"]["after"];
  const auto peak = std::max_element(before.begin(), before.end()) - before.begin();
  CHECK(spectrum["x"][peak] == 6000);
  CHECK(std::abs(before[peak] + 6.02) < 0.05);
  CHECK(after[peak] < -60);
}

TEST_CASE("a long sound's own rate decides what may pass") {
  const Scratch scratch;
  ladder::save_wav(scratch.path("a.wav"), {std::vector(1100000, 0.5f), 96000});
  const double rms = answer_of("audio_filter", {"--input", scratch.path("a.wav"), "--lowpass", "30000",
                                                "--taps", "1023", "--rung", "register_blocked"})["rms"];
  CHECK(std::abs(rms - 0.5) < 1e-4);
}

TEST_CASE("sounds of any length, with any number of taps") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 12; ++trial) {
    const std::string length = std::to_string(1 + random() % 6000);
    run_right("audio_filter", {"--size", length, "--taps", std::to_string(1 + 2 * (random() % 150))});
  }
}

TEST_CASE("what has no filter is refused") {
  const Scratch scratch;
  ladder::save_wav(scratch.path("a.wav"), tones());
  check_refused("audio_filter", {"--input", scratch.path("a.wav"), "--lowpass", "8000"}, "below 8000 Hz");
  check_refused("audio_filter", {"--size", "9", "--lowpass", "300", "--highpass", "400"},
                "nothing would pass");
  check_refused("audio_filter", {"--size", "9x4"}, "must be odd");
  check_refused("audio_filter", {"--input", scratch.write("b.wav", "hello, world\n")}, "b.wav: not a sound");
  check_refused("audio_filter", {"--output", scratch.path("a.mp3")}, "name it .wav");
}

TEST_CASE("real sounds load as expected.json says", "[.data]") {
  const char* setting = std::getenv("LADDER_TEST_DATA");
  const std::string folder = setting ? setting : ".";
  const nlohmann::json sounds = nlohmann::json::parse(content_of(folder + "/expected.json"))["audio"];
  REQUIRE(!sounds.empty());
  for (const auto& item : sounds.items()) {
    CAPTURE(item.key());
    const nlohmann::json found =
        run_right("audio_filter", {"--input", folder + "/audio/" + item.key()}).first_case()["input"];
    for (const char* fact : {"rate", "channels", "frames"}) CHECK(found[fact] == item.value()[fact]);
    CHECK(std::abs(found["rms"].get<double>() - item.value()["rms"].get<double>()) < 1e-9);
  }
}
