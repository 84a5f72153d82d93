#include <ladder/sound.hpp>
#include <support/catch.hpp>
#include <support/scratch.hpp>

using namespace std::string_literals;

TEST_CASE("a WAV file is its header and then its samples") {
  const Scratch scratch;
  ladder::save_wav(scratch.path("a.wav"), {0, 1, -1});
  CHECK(
      content_of(scratch.path("a.wav")) ==
      "RIFF\x2a\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x44\xac\0\0\x88\x58\1\0\2\0\x10\0data\6\0\0\0\0\0\xff\x7f\1\x80"s);
}

TEST_CASE("full volume scales the peak, and leaves silence") {
  CHECK(ladder::at_full_volume({0.25f, -0.5f}) == std::vector{0.45f, -0.9f});
  CHECK(ladder::at_full_volume({0, 0}) == std::vector{0.0f, 0.0f});
}
