// The harness seen from outside: verdicts, refusals and the results file.
#include <ladder/device.hpp>
#include <support/catch.hpp>
#include <support/program.hpp>
#include <support/scratch.hpp>

#include "names.hpp"

using ladder::on_gpu;

TEST_CASE("a wrong rung is named with its mistake, is not timed, and spares the others") {
  const Outcome outcome = run_program(faulty, {"--size", "1", "--values", "highest", "--rung",
                                               "idle,uncleared,own_index,overrun,bad_launch,right_again"});
  CHECK(outcome.status == 1);
  const std::pair<const char*, const char*> mistakes[] = {
      {"idle", "total[0]: expected 1048576, got -1 (never written?)"},
      {"uncleared", "got 1048575"},
      {"own_index", "got 0"},
      {"overrun", "wrote total[1], past the end"},
      {"bad_launch", "a launch or call failed"}};
  for (const auto& mistake : mistakes) {
    const nlohmann::json& rung = outcome.rung(mistake.first);
    CHECK(rung["status"] == "wrong");
    CHECK_FALSE(rung.contains("median_ms"));
    CHECK_CONTAINS(rung["reason"], mistake.second);
    CHECK_CONTAINS(outcome.out, mistake.second);
  }
  CHECK(outcome.rung("right_again")["status"] == "ok");
  CHECK(outcome.rung("right_again").contains("median_ms") == on_gpu);
}

TEST_CASE("the answer is the last kernel's, not the reference's") {
  CHECK(run_program(faulty, {"--size", "9", "--rung", "right,own_index"}).first_case()["answer"]["sum"] == 0);
}

TEST_CASE("a rung that faults is named, and the results before it survive") {
  const Outcome outcome = run_program(faulty, {"--size", "9", "--rung", "right,fault,right_again"});
  CHECK(outcome.status == 1);
  CHECK(outcome.rung("right")["status"] == "ok");
  CHECK_CONTAINS(outcome.rung("fault")["reason"], "faulted the device: an illegal memory access");
  CHECK(outcome.rung("right_again")["reason"] == "fault faulted the device");
}

TEST_CASE("a rung that changes its input is blamed, and not the next") {
  const Outcome outcome = run_program(faulty, {"--size", "9", "--rung", "in_place,right_again"});
  CHECK(outcome.status == 1);
  CHECK(outcome.rung("in_place")["reason"] == "changed its input, values[2]");
  CHECK(outcome.rung("right_again")["status"] == "skipped");
}

TEST_CASE("a rung that is right only once is found, by --check or after its timing") {
  std::vector<std::string> arguments{"--size", "9", "--rung", "right_once"};
  if (!on_gpu) arguments.emplace_back("--check");
  const Outcome outcome = run_program(faulty, arguments);
  CHECK(outcome.rung("right_once")["status"] == "wrong");
  CHECK_FALSE(outcome.rung("right_once").contains("median_ms"));
}

TEST_CASE("a rung that would take minutes is skipped") {
  const Outcome outcome = run_program(faulty, {"--size", "2^26", "--rung", "slow"});
  CHECK(outcome.status == 3);
  CHECK_CONTAINS(outcome.rung("slow")["reason"], "would take about 1 min");
}

TEST_CASE("a launch that timed out is named as such, and is not judged") {
  for (const char* mode : {"--check", "--no-guard-bands"}) {
    const Outcome outcome = run_program(faulty, {"--size", "9", "--rung", "right,stopped", mode});
    CHECK(outcome.status == 3);
    CHECK((outcome.rung("stopped")["status"] == "skipped" && outcome.rung("stopped")["stopped"] == true));
    CHECK_CONTAINS(outcome.out, on_gpu ? "stopped by the watchdog" : "ran past LADDER_BLOCK_SECONDS");
  }
}

TEST_CASE("a rung's blocks are held to what its kernel can launch") {
  const std::vector<std::string> rung{"--size", "99", "--rung", "many_registers"};
  const auto with = [&](std::vector<std::string> more) {
    more.insert(more.end(), rung.begin(), rung.end());
    return run_program(faulty, more);
  };
  const Outcome checked = with({"--check"}), asked = with({"--block", "1024"});
  CHECK((checked.status == 0 && checked.rung("many_registers")["status"] == "ok"));
  CHECK(asked.rung("many_registers")["status"] == "skipped");
  CHECK_CONTAINS(asked.rung("many_registers")["reason"], "1024 threads needs more registers");
  CHECK(with({"--sweep"}).status == 0);
}

#ifdef LADDER_SIMULATOR
TEST_CASE("a race is wrong although its result is right, and --check tries the other order") {
  const Outcome plain = run_program(faulty, {"--size", "1", "--rung", "racy"});
  CHECK(plain.status == 1);
  CHECK_CONTAINS(plain.out, "it has a race in shared memory, between warps of one block, at faulty.cu:20");
  const Outcome checked = run_program(faulty, {"--size", "1", "--rung", "racy", "--check"});
  CHECK(checked.status == 1);
  CHECK_CONTAINS(checked.out, "when the last warp runs first");
}

TEST_CASE("the CPU back end records nothing, and profiles nothing") {
  check_refused(day11, {"--record"}, "--record needs a GPU");
  check_refused(day11, {"--profile"}, "--profile needs a GPU");
}
#else
TEST_CASE("a rate beyond the memory bus is an error") {
  const Outcome outcome =
      run_program(faulty, {"--size", "2^26", "--values", "highest", "--rung", "reads_nothing"});
  CHECK(outcome.status == 1);
  CHECK_CONTAINS(outcome.rung("reads_nothing")["reason"], "faster than the memory bus");
}
#endif

TEST_CASE("bad usage gets one line and status 2") {
  check_refused(day11, {"--size", "0"}, "--size 0: a size is at least 1");
  check_refused(day11, {"--size", "banana"}, "--size banana: expected a count");
  check_refused(day11, {"--size", "2^45"}, "size 2^45 needs 131072.0 GiB");
  check_refused(day11, {"--size", "3x4"}, "expected a count");
  check_refused(day11, {"--block", "96"}, "rung sequential takes a power of two from 1 to 1024");
  check_refused(day11, {"--block", "0"}, "from 1 to 1024");
  check_refused(day11, {"--rung", "fast"}, "expected one of sequential");
  check_refused(day11, {"--seed", "-1"}, "--seed -1");
  check_refused(day11, {"--values", "odd"}, "expected one of random, highest, lowest");
  check_refused(day11, {"--frobnicate", "3"}, "not expected: --frobnicate 3");
  check_refused(day11, {"--record", "--size", "5"}, "--record");
  check_refused(day11, {"--json", "/no/such/folder/r.json"}, "cannot be written");
  check_refused(day11, {"--json", Scratch().write("notes.txt", "mine")}, "will not be overwritten");
}

TEST_CASE("results are in format 1") {
  const Outcome outcome = run_program(day11, {"--size", "2^12", "--block", "64"});
  REQUIRE(outcome.status == 0);
  CHECK(outcome.results["format"] == 1);
  CHECK(outcome.results["exercise"] == day11);
  CHECK(outcome.results["family"] == "reduce");
  CHECK(outcome.results["device"]["backend"] == (on_gpu ? "gpu" : "cpu"));
  CHECK(outcome.first_case()["name"] == "2^12");
  CHECK(outcome.first_case()["series"] == "standard");
  CHECK(outcome.rung("sequential")["bytes"] == 16384);
  CHECK(outcome.rung("sequential")["block"] == 64);
  CHECK(outcome.rung("sequential").value("samples", 0) == (on_gpu ? 100 : 0));
  CHECK(outcome.rung("cub")["kind"] == "library");
  CHECK(outcome.rung("copy")["status"] == (on_gpu ? "ok" : "skipped"));
}

TEST_CASE("several blocks make a series, and a sweep skips those that a rung does not take") {
  const nlohmann::json listed = run_program(day11, {"--size", "99", "--block", "32,64"}).results["cases"];
  CHECK(listed.at(1)["series"] == "block");
  CHECK(listed.at(1)["x"] == 64);
  const Outcome swept = run_program("day12_reduce_add_on_load", {"--size", "2^12", "--sweep"});
  CHECK(swept.status == 0);
  CHECK(swept.results["cases"].back()["rungs"][0]["status"] == "skipped");
}
