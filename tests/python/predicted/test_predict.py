"""./ladder predict on programs and lessons, and the predictions of `check` and `run`."""

import json
import random
import re
import subprocess

import pytest

from common.launcher import course
from common.launcher.errors import UsageError
from common.launcher.predict import calibration, cards, running
from common.launcher.programs import with_clang
from common.launcher.programs.request import Request

# One program serves many tests, so that it is compiled once. Its first argument picks what it does.
PROGRAM = r"""
#include <cstdio>
#include <cstdlib>
#include <string>
#define I (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void copy(const float4* in, float4* out) { out[I] = in[I]; }
__global__ void column(const float* in, float* out) { out[I] = in[I % 1024 * 1024 + I / 1024]; }
__global__ void conflicts(float* out, int rounds) {
  __shared__ float tile[32][32];
  for (int i = 0; i < rounds; ++i) out[I] += ((volatile float*)tile[threadIdx.x % 32])[i % 32];
}
__global__ void one_total(float* total) { atomicAdd(total, 1.0f); }
__global__ void doubles(double* x) { for (int i = 0; i < 200; ++i) x[I] = x[I] * x[I] + 0.1; }
__global__ void tiled(float* out) { extern __shared__ float s[]; s[threadIdx.x] = 1; out[I] = s[0]; }
__global__ void few(const float* in, float* out, int n) {
  for (int i = I; i < n; i += blockDim.x * gridDim.x) out[i] = in[i];
}
__global__ void number(unsigned* out) { out[I] = I * 7919 % (1 << 20); }
__global__ void gather(const unsigned* at, const float* in, float* out) { out[I] = in[at[I]]; }
__global__ void count(unsigned* counts, unsigned n) {
  for (unsigned k = 0; k < n; ++k) ++((volatile unsigned*)counts)[I];
}
__global__ void in_turn(volatile unsigned* turn) {
  atomicAdd((unsigned*)turn + 2, 1);
  if (threadIdx.x == 0) { while (*turn != blockIdx.x) {} *turn = blockIdx.x + 1; }
}
__device__ float slowly(float x) { for (int i = 0; i < 500; ++i) x = x * x + 0.1f; return x; }
__global__ void dealt(float* x, unsigned n) {
  for (unsigned i = I; i < n; i += 132 * 512) x[i] = slowly(x[i]);
}
__global__ void drawn(float* x, unsigned n, unsigned* next) {
  for (unsigned i; (i = atomicAdd(next, 1)) < n;) x[i] = slowly(x[i]);
}
__global__ void spin(float* x, int n, unsigned block) {
  if (block == ~0u || blockIdx.x == block) for (int i = 0; i < n; ++i) x[I] = x[I] * x[I] + 0.1f;
}
__global__ void fetch(cudaTextureObject_t texture, float4* out) { out[I] = tex1Dfetch<float4>(texture, I); }
int main(int, char** argv) {
  const std::string what = argv[1];
  const int n = 1 << 24;
  float *in, *out;
  unsigned* words;
  cudaMalloc(&in, 16 * n), cudaMalloc(&out, 16 * n), cudaMalloc(&words, 4 * n);
  unsigned last = 0;
  if (what == "limits") {
    copy<<<n / 256, 256>>>((float4*)in, (float4*)out);
    column<<<4096, 256>>>(in, out);
    conflicts<<<1024, 256>>>(out, 64);
    one_total<<<1024, 256>>>(out);
    doubles<<<4096, 256>>>((double*)out);
    cudaFuncSetAttribute(tiled, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000);
    tiled<<<4096, 128, 100000>>>(out);
    few<<<2, 256>>>(in, out, 1 << 18);
    number<<<n / 32, 32>>>(words);
  } else if (what == "repeats") {
    for (int i = 0; i < 2000; ++i) few<<<64, 256>>>(in, out, 1 << 14);
    few<<<64, 256>>>(in, out, 1 << 22);
  } else if (what == "chain") {
    number<<<n / 256, 256>>>(words);
    gather<<<n / 256 / 4, 256>>>(words, in, out);
    cudaMemcpy(&last, words + 257, 4, cudaMemcpyDeviceToHost);
    if (last != 257 * 7919 % (1 << 20)) return puts("Mismatch"), 1;
  } else if (what == "count") {
    for (char** size = argv + 2; *size; size += 3) {
      const unsigned blocks = atoi(size[0]), threads = atoi(size[1]), times = atoi(size[2]);
      cudaMemset(words, 0, 4 * blocks * threads);
      count<<<blocks, threads>>>(words, times);
      std::u32string counts(blocks * threads, 0);
      cudaMemcpy(counts.data(), words, 4 * counts.size(), cudaMemcpyDeviceToHost);
      if (counts.find_first_not_of(times) != counts.npos) return 1;
    }
  } else if (what == "wait") {
    in_turn<<<500, 32>>>(words);
    cudaMemcpy(&last, words + 2, 4, cudaMemcpyDeviceToHost);
    if (last != 500 * 32) return 1;
    dealt<<<132, 512>>>(out, 1 << 19);
    drawn<<<132, 512>>>(out, 1 << 19, words + 1);
  } else if (what == "sweep") {
    for (int steps = 100; steps < 100000; steps += steps / 2) spin<<<1056, 256>>>(out, steps, ~0u);
  } else if (what == "uneven") {
    spin<<<5000, 32>>>(out, 100000, 1);
  } else if (what == "elsewhere") {
    cudaResourceDesc linear{cudaResourceTypeLinear};
    linear.res.linear = {in, cudaCreateChannelDesc<float4>(), 16 * size_t{n}};
    const cudaTextureDesc plain{};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &linear, &plain, nullptr);
    fetch<<<n / 256, 256>>>(texture, (float4*)out);
    cudaMallocHost(&in, n);
    copy<<<n / 16 / 256, 256>>>((float4*)in, (float4*)out);
  } else if (what == "mapped_again") {
    cudaMallocHost(&in, 1 << 22);
    for (int i = 0; i < 4; ++i) copy<<<1024, 256>>>((float4*)in, (float4*)out);
  } else if (what == "faults") {
    copy<<<1, 2048>>>((float4*)in, (float4*)out);
    number<<<1, 32>>>(nullptr);
  }
  cudaDeviceSynchronize();
}
"""
SAMPLES_ONLY = {"LADDER_PREDICT_SECONDS": "1e-9"}


@pytest.fixture(scope="module")
def tmp_path(tmp_path_factory):
    return tmp_path_factory.mktemp("predicted")


@pytest.fixture(scope="module")
def program(tmp_path):
    (tmp_path / "my kernels.cu").write_text(PROGRAM)
    return "my kernels.cu"


def line_of(text):
    return next(number for number, line in enumerate(PROGRAM.split("\n"), 1) if text in line)


def test_each_kernel_gets_its_limit_its_line_and_its_advice(predict, program):
    report = predict(program, "--ptx", "--", "limits", **SAMPLES_ONLY)
    assert (report.status, report.format, report.card, report.calibrated) == (0, 1, "h100", True)
    for name, limit, advice in [
        ("copy", "dram", "fewer bytes"),
        ("conflicts", "l1", "32 times the wavefronts"),
        ("one_total", "atomics", "combine more values"),
        ("doubles", "fp64", "Use floats"),
        ("tiled", "latency", "less shared memory"),
        ("few", "latency", "more blocks"),
        ("number", "blocks", "larger blocks"),
    ]:
        assert (report.by_name[name]["limit"], advice in report.by_name[name]["advice"]) == (limit, True), (
            name
        )
    assert "8 times the sectors" in report.by_name["column"]["advice"]
    assert report.by_name["conflicts"]["lines"][0]["line"] == line_of("(volatile float*)tile")
    tiled = report.by_name["tiled"]
    assert (tiled["occupancy"], tiled["occupancy_cap"], tiled["waves"]) == (0.125, "shared", 15.52)
    assert "Nothing here was measured" in report.text
    assert re.search(
        rf"The PTX of one_total .*\| {line_of('void one_total')} __global__ void one_total", report.text
    )


def test_a_copy_takes_as_long_as_each_cards_memory_needs(predict, program):
    for name in ("h200", "t4"):
        report = predict(program, "--card", name, "--", "limits", **SAMPLES_ONLY)
        at_peak = 2 * 16 * 2**24 / cards.find(name).constants["dram_gbps"] / 1e6
        assert at_peak < report.by_name["copy"]["predicted_ms"] < 1.3 * at_peak
        assert report.calibrated == (name in ("h100", "h200")) == ("uncalibrated" not in report.text)
    assert report.by_name["tiled"]["predicted_ms"] is None and "more than this GPU allows" in report.text


def test_like_launches_are_listed_once_and_unlike_ones_apart(predict, program):
    short, long = predict(program, "--", "repeats", **SAMPLES_ONLY).kernels
    assert (short["launches"], short["limit"], long["launches"]) == (2000, "launch", 1)


def test_it_says_when_a_launch_or_the_host_needs_data_that_was_not_computed(predict, program):
    whole, sampled = predict(program, "--", "chain"), predict(program, "--", "chain", **SAMPLES_ONLY)
    assert whole.program_ended_well and not whole.host_has_missing_data and "not computed" not in whole.text
    assert [kernel["needs_missing_data"] for kernel in whole.kernels] == [False, False]
    assert [kernel["needs_missing_data"] for kernel in sampled.kernels] == [False, True]
    assert sampled.host_has_missing_data and "not computed" in sampled.text and "Mismatch" in sampled.text
    assert sampled.status == 0


def test_in_a_launch_that_runs_whole_every_block_runs_once(predict, program):
    draw = random.Random(20)
    shapes = [(draw.randint(1, 3000), draw.randint(1, 300), draw.randint(1, 9)) for _ in range(10)]
    numbers = [
        str(number) for shape in [(1, 1, 1), (40000, 64, 2), (300, 64, 2000), *shapes] for number in shape
    ]
    report = predict(program, "--", "count", *numbers, LADDER_PREDICT_SECONDS="100")
    assert report.program_ended_well and sum(kernel["launches"] for kernel in report.kernels) == 13


def test_blocks_may_wait_for_each_other_or_share_a_queue(predict, program):
    report = predict(program, "--", "wait")
    assert report.program_ended_well and report.by_name["in_turn"]["predicted_ms"] > 0
    assert 0.7 < report.by_name["drawn"]["predicted_ms"] / report.by_name["dealt"]["predicted_ms"] < 2


def test_a_launch_with_new_arguments_is_sampled_or_else_marked(predict, program):
    kernels = predict(program, "--", "sweep", **SAMPLES_ONLY).kernels
    sampled = [kernel["predicted_ms"] for kernel in kernels if not kernel["assumed_launches"]]
    assert sampled == sorted(sampled) and 2 < len(sampled) < len(kernels)


def test_a_long_block_outside_the_sample_counts(predict, program):
    (kernel,) = predict(program, "--", "uneven").kernels
    assert 0.2 < kernel["predicted_ms"] < 10 and "One block" in kernel["advice"]


def test_textures_come_from_dram_and_mapped_memory_across_pcie(predict, program):
    texture, mapped = predict(program, "--", "elsewhere", **SAMPLES_ONLY).kernels
    assert (texture["limit"], mapped["limit"]) == ("dram", "pcie")
    assert texture["predicted_ms"] > 0.16 and mapped["predicted_ms"] > 0.25


def test_mapped_memory_crosses_pcie_at_every_launch_although_it_would_fit_in_l2(tmp_path):
    (file := tmp_path / "a.cu").write_text(PROGRAM)
    built = running.compile_program(Request([file]))
    (section,) = running.run(built.program, ["mapped_again"], running.Order(cards.find(None))).sections
    assert section.ms > 0.9 * section.kernels[0].total_ms > 0.2


def test_every_option_before_the_dashes_is_the_compilers(ladder, program):
    done = ladder("predict", program, "-O3", "--bogus")
    assert done.returncode == 2 and "--bogus is not an option" in done.stderr


def test_a_launch_that_fails_has_no_time(predict, program):
    report = predict(program, "--", "faults")
    assert report.status == 1 and [kernel["predicted_ms"] for kernel in report.kernels] == [None, None]
    assert "its block has 2048 threads" in report.text and "null pointer" in report.text


def test_json_replaces_no_other_file(ladder, program, tmp_path):
    done = ladder("predict", program, "--json", program)
    assert done.returncode == 2 and (tmp_path / program).read_text() == PROGRAM


def test_a_lesson_is_predicted_at_its_size_on_a_gpu(predict):
    report = predict("life", "--rung", "packed", LADDER_CARD_MIB="100")
    (rung,) = report.rungs
    assert rung["case"].endswith("x256") and report.kernels[0]["launches"] == 256


def test_a_run_at_another_size_is_predicted_and_stores_no_time(ladder, tmp_path):
    done = ladder("run", "day22", "--backend", "cpu", "--size", "300x200")
    assert done.returncode == 0 and re.search(
        r"Predicted for .*\n.*predicted.*\n300x200 +read_rows", done.stdout
    )
    assert "Chart with the predictions: plots/local/cpu/day22_transpose_rows.png" in done.stdout
    assert "_ms" not in (tmp_path / "results/local/cpu/day22_transpose_rows.json").read_text()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"data_sheet": {"smz": 4}}, "'smz' is not a known constant"),
        ({"data_sheet": {"sms": 0}}, "sms is 0"),
        ({"data_sheet": {"dram_gbps": "fast"}}, "dram_gbps"),
        ({"data_sheet": {"l2_mib": 1e9}}, "l2_mib"),
        ({}, "no constants"),
        ({"format": 2}, "format 2"),
    ],
)
def test_a_bad_card_is_refused_by_its_cause(tmp_path, content, cause):
    (tmp_path / "mine.json").write_text(json.dumps({"format": 1, "device": "Mine", **content}))
    with pytest.raises(UsageError, match=cause):
        cards.find(str(tmp_path / "mine.json"))


def test_every_card_that_ships_can_be_read():
    calibrated = [path.stem for path in sorted(cards.SHIPPED.iterdir()) if cards.read(path).is_calibrated]
    assert calibrated == ["h100", "h200"]


def test_an_unknown_card_gets_the_list(ladder):
    done = ladder("predict", "day01", "--card", "h300")
    assert done.returncode == 2 and "a100, h100, h200, rtx4090, t4" in done.stderr


def test_the_microbenchmarks_run_and_give_every_constant_of_a_card():
    rehearsal = with_clang.compile_program(Request([calibration.SOURCE], [("-D", "REHEARSAL")]))
    done = subprocess.run([rehearsal], capture_output=True, text=True, check=True)
    card = calibration.card_from(done.stdout)
    assert not done.stderr and {*card["measured"], *card["data_sheet"]} == set(cards.find("h100").constants)
    assert (course.ROOT / "results" / calibration.name_of(cards.find("h100").device)).is_dir()


def test_rungs_that_rest_on_what_is_not_modelled_are_unsure(ladder, tmp_path):
    assert ladder("predict", "streams", "--size", "2^22", "--rounds", "1", "--json", "p.json").returncode == 0
    doubts = {rung["name"]: rung["doubt"] for rung in json.loads((tmp_path / "p.json").read_text())["rungs"]}
    assert doubts["pinned"] == "" and "pageable" in doubts["pageable"]
    assert "migration" in doubts["prefetched"] and "overlap" in doubts["stream_per_step"]
