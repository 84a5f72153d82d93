#include <cmath>
#include <ladder/errors.hpp>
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
  const Scratch scratch;
  for (const std::vector<float>& samples : {std::vector<float>(), {0, NAN}, {INFINITY}}) {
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
      const ladder::Sound sound = ladder::decode_sound(damaged);
      CHECK(sound.samples.size() <= 2 * damaged.size());
    } catch (const ladder::UsageError&) {
      ++refused;
    }
  }
  CHECK(refused > 100);
}
