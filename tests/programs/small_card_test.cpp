// The harness on a card that LADDER_CARD_MIB and LADDER_SHARED_KIB make seem small.
#include <cstdlib>
#include <ladder/device.hpp>
#include <support/catch.hpp>
#include <support/program.hpp>

#include "names.hpp"

using ladder::on_gpu;

namespace {

// Holds for the programs that are run while it lives.
class Cap {
 public:
  Cap(const char* variable, const char* value) : variable_(variable) { setenv(variable, value, 1); }
  Cap(const Cap&) = delete;
  Cap& operator=(const Cap&) = delete;
  ~Cap() { unsetenv(variable_); }

 private:
  const char* variable_;
};

}  // namespace

TEST_CASE("a standard case shrinks to fit a small card, and a size that was asked for is refused") {
  const Cap cap("LADDER_CARD_MIB", on_gpu ? "2048" : "33");  // the harness keeps 256, or 24
  const Outcome outcome = run_right(day11, {});
  CHECK_CONTAINS(outcome.out, "The GPU's memory is capped");
  CHECK(outcome.rung("sequential")["status"] == "ok");
  if (on_gpu) {  // how far depends on what the driver has taken
    CHECK(outcome.rung("sequential")["bytes"] < 1 << 30);
    check_refused(day11, {"--size", "2^29"}, "needs 2.0 GiB of the GPU's memory");
    check_refused(day11, {"--record"}, "--record needs the whole GPU");
  } else {
    CHECK(outcome.first_case()["name"] == "2^21");
    check_refused(day11, {"--size", "2^22"}, "needs 17 MiB of the GPU's memory, and 9 MiB is free");
  }
}

#ifdef LADDER_SIMULATOR
TEST_CASE("a case that only just fits has room for its guard bands") {
  const Cap cap("LADDER_CARD_MIB", "29");
  run_right(day11, {"--size", std::to_string((5 << 20) / sizeof(int) - 64)});
  check_refused(day11, {"--size", std::to_string((5 << 20) / sizeof(int) + 1)},
                "needs 6 MiB of the GPU's memory, and 5 MiB is free");
}
#endif

TEST_CASE("a rung that needs more shared memory than there is is skipped, and the next one runs") {
  const std::vector<std::string> arguments{"--size", "9", "--rung", "large_shared,right_again"};
  {
    const Cap just_enough("LADDER_SHARED_KIB", "60");
    CHECK(run_right(faulty, arguments).rung("large_shared")["status"] == "ok");
  }
  const Cap too_little("LADDER_SHARED_KIB", "59");
  const Outcome outcome = run_right(faulty, arguments);
  CHECK(outcome.rung("large_shared")["status"] == "skipped");
  CHECK(outcome.rung("large_shared")["reason"] == "needs 60 KiB of shared memory, and a block here has 59");
  CHECK(outcome.rung("right_again")["status"] == "ok");
}

TEST_CASE("under a watchdog a standard case shrinks, and a rung is skipped at a size that was asked for") {
  const std::string day06 = "day06_matmul_row_col", large = on_gpu ? "4096" : "1024";
  const Cap watchdog("LADDER_WATCHDOG_MS", on_gpu ? "2000" : "1");
  const Outcome shrunk = run_right(day06, {});
  CHECK(std::stoi(shrunk.first_case()["name"].get<std::string>()) < (on_gpu ? 4096 : 256));
  CHECK(shrunk.rung("thread_per_row")["status"] == "ok");
  const Outcome asked = run_program(day06, {"--size", large});
  CHECK(asked.rung("thread_per_row")["status"] == "skipped");
  CHECK_CONTAINS(asked.rung("thread_per_row")["reason"], "the display's watchdog stops one at");
}

TEST_CASE("a cap that is no whole number is refused") {
  for (const char* variable : {"LADDER_CARD_MIB", "LADDER_SHARED_KIB", "LADDER_WATCHDOG_MS"}) {
    for (const char* value : {"4GB", "-1", "1.5", "99999999999"}) {
      const Cap cap(variable, value);
      check_refused(day11, {}, std::string(variable) + " is '" + value + "': expected a whole number");
    }
  }
}
