#include <cmath>
#include <ladder/files.hpp>
#include <ladder/sound.hpp>
#include <random>
#include <support/catch.hpp>
#include <support/scratch.hpp>

using namespace std::string_literals;

TEST_CASE("a WAV file is its header and then its samples") {
  const Scratch scratch;
  ladder::save_wav(scratch.path("a.wav"), {{0, 1, -1}});
  CHECK(
      content_of(scratch.path("a.wav")) ==
      "RIFF\x2a\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x44\xac\0\0\x88\x58\1\0\2\0\x10\0data\6\0\0\0\0\0\xff\x7f\0\x80"s);
}

TEST_CASE("full volume scales the peak, and leaves silence") {
  CHECK(ladder::at_full_volume({0.25f, -0.5f}) == std::vector{0.45f, -0.9f});
  CHECK(ladder::at_full_volume({0, 0}) == std::vector{0.0f, 0.0f});
}

TEST_CASE("a sound comes back as it was saved: in 16 bits, or in floats if it needs them") {
  const Scratch scratch;
  const auto round_trip = [&](const ladder::Sound& sound) {
    ladder::save_wav(scratch.path("a.wav"), sound);
    const ladder::Sound back = ladder::load_sound(scratch.path("a.wav"));
    CHECK((back.samples == sound.samples && back.rate == sound.rate && back.channels == sound.channels));
    return back.is_deep;
  };
  ladder::Sound every_level{{}, 8000, 2};
  for (int level = -32768; level < 32768; ++level)
    every_level.samples.push_back(static_cast<float>(level) / 32768);
  CHECK_FALSE(round_trip(every_level));
  CHECK(round_trip({{0.1f, 1.5f}}));
  CHECK(round_trip({{1e-9f}, 96000, 1, true}));
}

TEST_CASE("a sound with no samples, or one that is no number, is refused") {
  for (const std::vector<float>& samples : {std::vector<float>(), {0, NAN}, {INFINITY}}) {
    const Scratch scratch;
    ladder::save_wav(scratch.path("a.wav"), {samples, 8000, 1, true});
    CHECK_THROWS_AS(ladder::load_sound(scratch.path("a.wav")), ladder::UsageError);
  }
}

TEST_CASE("a damaged sound is refused, or has no more samples than its file holds") {
  const Scratch scratch;
  ladder::save_wav(scratch.path("a.wav"), {std::vector(50, 0.5f), 8000, 2});
  const std::string whole = content_of(scratch.path("a.wav"));
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 500; ++trial) {
    std::string damaged = whole.substr(0, trial % 2 ? whole.size() : 44 + random() % 100);
    const size_t at = random() % 44;
    damaged[at] = static_cast<char>(random());
    try {
      const ladder::Sound sound = ladder::decode_sound("damaged", damaged);
      CHECK(sound.samples.size() <= 2 * damaged.size());
    } catch (const ladder::UsageError&) {
      ++refused;
    }
  }
  CHECK(refused > 100);
}

TEST_CASE("a sound that is cut short says how much is missing, unless its header gives no length") {
  const Scratch scratch;
  ladder::save_wav(scratch.path("a.wav"), {std::vector(8000, 0.5f), 8000});
  const std::string whole = content_of(scratch.path("a.wav"));
  const auto summary_of = [](const std::string& bytes) {
    ladder::decode_sound("noted", bytes);
    const std::string all = ladder::describe_inputs(), rest = all.substr(all.find("Read noted: ") + 12);
    return rest.substr(0, rest.find('\n'));
  };
  CHECK(summary_of(whole) == "8000 frames of 1 channel at 8000 Hz, 1.000 s");
  CHECK(summary_of(whole.substr(0, 44 + 4000))
            .ends_with("cut short, with 6000 of 8000 frames missing, 0.750 s"));
  CHECK(summary_of(std::string(whole).replace(40, 4, "\xff\xff\xff\xff")) == summary_of(whole));
}
