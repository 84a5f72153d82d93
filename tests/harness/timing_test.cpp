// The arithmetic of timing and its report, on made-up samples.
#include <harness/machine.hpp>
#include <harness/pace.hpp>
#include <harness/parts.hpp>
#include <harness/report.hpp>
#include <harness/timeline.hpp>
#include <harness/timing.hpp>
#include <ladder/exercise.hpp>
#include <support/catch.hpp>

using namespace ladder;

TEST_CASE("an outlier moves neither the median nor the noise") {
  const Timing timing = summarize({4, 1000, 3, 5, 2});
  CHECK(timing.median_ms == 4);
  CHECK(timing.noise == 0.5);
  CHECK(timing.samples == 5);
  CHECK(summarize({1, 2}).median_ms == 1.5);
}

TEST_CASE("rungs are sampled in turn after a warm-up, and slow ones less often") {
  const double milliseconds[] = {1, 100, 4000};
  std::vector<size_t> order;
  const std::vector<Timing> timings = sample_in_turn(3, [&](size_t rung) {
    order.push_back(rung);
    return order.size() <= 3 ? 1e6 : milliseconds[rung];
  });
  CHECK(std::vector(order.begin(), order.begin() + 9) == std::vector<size_t>{0, 1, 2, 0, 1, 2, 0, 1, 2});
  CHECK(timings[0].samples == 100);
  CHECK(timings[1].samples == 10);
  CHECK(timings[2].samples == 3);
  CHECK(timings[2].noise == 0);
}

TEST_CASE("only data that L2 cannot hold can outrun the bus") {
  const MemoryBus bus{.bytes_per_second = 1e12, .l2_bytes = 5e7};
  CHECK(bus.is_outrun(1'000'000'000, 0.9));
  CHECK_FALSE(bus.is_outrun(1'000'000'000, 0.96));
  CHECK_FALSE(bus.is_outrun(40'000'000, 0.001));
}

TEST_CASE("only a card with memory of its own is held to the bus that it reports") {
  const auto integrated = [](cudaDeviceAttr) { return 128; };
  const auto discrete = [](cudaDeviceAttr attribute) { return attribute == cudaDevAttrIntegrated ? 0 : 128; };
  CHECK_FALSE(MemoryBus::of_device(integrated).is_outrun(1'000'000'000, 10));
  CHECK(MemoryBus::of_device(discrete).is_outrun(1'000'000'000, 10));
}

TEST_CASE("the table gives GB/s and the share of the card's own ceiling") {
  const Work gigabyte{.bytes = 1'000'000'000};
  const std::string table = case_table(
      {.name = "n",
       .rungs =
           {{.name = "ours", .work = gigabyte, .block = 256, .timing = Timing{2, 0.011, 10}},
            {.name = "bad", .work = gigabyte, .status = Status::wrong, .reason = "c[3]: expected 1, got 2"},
            {.name = "pcie", .kind = Kind::ceiling, .work = gigabyte, .timing = Timing{20, 0, 10}},
            {.name = "copy", .kind = Kind::ceiling, .work = gigabyte, .timing = Timing{0.5, 0, 10}}}},
      {});
  CHECK_CONTAINS(table, "2.000 ms    1.1%          500       25.0%  #####\n");
  CHECK_CONTAINS(table, "500.0 us    0.0%         2000      100.0%");
  CHECK_CONTAINS(table, "wrong    c[3]: expected 1, got 2\n");
}

TEST_CASE("a machine's faults are told apart from each other and from a kernel's") {
  const Toolchain toolchain{
      .runtime_version = 13000, .driver_version = 12040, .card_architecture = 75, .built_for = "sm_90"};
  CHECK(diagnose(cudaErrorNoKernelImageForDevice, toolchain) ==
        "built for sm_90, but the GPU is sm_75; rebuild with -DCMAKE_CUDA_ARCHITECTURES=75");
  CHECK_CONTAINS(diagnose(cudaErrorUnsupportedPtxVersion, toolchain),
                 "(CUDA 12.4) cannot compile PTX from the newer toolkit (13.0)");
  CHECK_CONTAINS(diagnose(cudaErrorInsufficientDriver, toolchain),
                 "supports CUDA 12.4, too old for toolkit 13.0");
  CHECK_CONTAINS(diagnose(cudaErrorInsufficientDriver, {}), "no NVIDIA driver");
  CHECK(diagnose(cudaErrorIllegalAddress, toolchain).empty());
}

TEST_CASE("a product is scored in flops, against the FMA peak") {
  const std::string table = case_table(
      {.name = "n",
       .rungs = {{.name = "ours", .work = {.bytes = 1, .flops = 4'000'000'000}, .timing = Timing{2, 0, 10}},
                 {.name = "peak",
                  .kind = Kind::ceiling,
                  .work = {.flops = 8'000'000'000},
                  .timing = Timing{1, 0, 10}}}},
      Score::flops());
  CHECK_CONTAINS(table, "TFLOP/s");
  CHECK_CONTAINS(table, "2.0       25.0%");
}

TEST_CASE("a rung is skipped for its pace only while it is being checked") {
  const auto crawl = [] {
    keep_pace(1e-9);  // too soon to tell
    for (const double start = seconds_worked(); seconds_worked() - start < 2.05;) continue;
    keep_pace(0.5);
    keep_pace(0.001);
  };
  CHECK_CONTAINS(message_of<Skip>([&] { at_watched_pace(crawl); }), "would take about");
  CHECK_NOTHROW(keep_pace(1e-9));
}

TEST_CASE("a rung's parts are timed in the order that they first ran, with repeats added up") {
  if (!on_gpu) return;  // the CPU back end times nothing
  constexpr size_t bytes = two_to_the(28);
  const DeviceMemory memory = allocate_device(bytes);
  Stopwatch stopwatch;
  const Parts parts = time_parts(stopwatch, [&] {
    for (int i = 0; i < 4; ++i) {
      part("work");
      check(cudaMemsetAsync(memory.get(), 0, bytes));
      part("idle");
    }
    part("a quarter");
    check(cudaMemsetAsync(memory.get(), 0, bytes));
  });
  REQUIRE(parts.size() == 3);
  CHECK((parts[0].first == "work" && parts[1].first == "idle" && parts[2].first == "a quarter"));
  CHECK(parts[0].second > parts[2].second);
}

TEST_CASE("a timeline has each span's stream, and follows the waits between them") {
  const DeviceMemory memory = allocate_device(4096);
  cudaStream_t first = nullptr, second = nullptr;
  check(cudaStreamCreate(&first));
  check(cudaStreamCreate(&second));
  const Event done = create_event();
  Stopwatch stopwatch;
  const Timeline timeline = record_timeline(stopwatch, [&] {
    on_timeline("fill", first, [&] { check(cudaMemsetAsync(memory.get(), 1, 4096, first)); });
    check(cudaEventRecord(done.get(), first));
    check(cudaStreamWaitEvent(second, done.get()));
    on_timeline("clear", second, [&] { check(cudaMemsetAsync(memory.get(), 0, 4096, second)); });
  });
  REQUIRE(timeline.size() == 2);
  CHECK((timeline[0].name == "fill" && timeline[0].stream == 0 && timeline[1].stream == 1));
  CHECK((timeline[0].start_ms <= timeline[0].end_ms && timeline[0].end_ms <= timeline[1].start_ms));
  for (cudaStream_t stream : {first, second}) check(cudaStreamDestroy(stream));
}

TEST_CASE("a long unit and a tiny rate can both be read") {
  const RungResult rung{.name = "slow", .work = {.items = 750}, .timing = Timing{1, 0, 10}};
  const std::string table = case_table({.name = "n", .rungs = {rung}}, Score::items("boid steps"));
  CHECK_CONTAINS(table, "noise  G boid steps/s");
  CHECK_CONTAINS(table, " 0.0%         0.00075\n");
}

TEST_CASE("a ceiling's rate is in the problem's unit") {
  const RungResult rung{
      .name = "ours", .work = {.bytes = 8'000'000, .items = 1'000'000}, .timing = Timing{1, 0, 10}};
  const RungResult copy{
      .name = "copy", .kind = Kind::ceiling, .work = {.bytes = 4'000'000}, .timing = Timing{2, 0, 10}};
  CHECK_CONTAINS(case_table({.name = "n", .rungs = {rung, copy}}, Score::items("cells")),
                 " 0.250      100.0%");
}

TEST_CASE("the table gives a rung's parts") {
  const RungResult rung{
      .name = "grid", .timing = Timing{2, 0, 10}, .parts = {{"sort", 0.5}, {"search", 1.5}}};
  CHECK_CONTAINS(case_table({.name = "n", .rungs = {rung}}, {}), "  grid: sort 500.0 us, search 1.500 ms\n");
}
