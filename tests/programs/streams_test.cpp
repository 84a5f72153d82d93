// Round trips in any number of chunks.
#include <random>
#include <support/catch.hpp>
#include <support/program.hpp>

TEST_CASE("every rung gives the same bytes, however they are cut up") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 6; ++trial) {
    const std::string size = std::to_string(1 + random() % 20000),
                      chunks = std::to_string(1 + random() % 200);
    const auto answer = [&](const char* rung) {
      return answer_of("streams", {"--size", size, "--chunks", chunks, "--rung", rung});
    };
    const nlohmann::json whole = answer("pageable");
    for (const char* rung : {"prefetched", "stream_per_slot", "stream_per_step"})
      CHECK(answer(rung) == whole);
  }
}
