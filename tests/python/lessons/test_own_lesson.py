"""./ladder new, and the commands that take a lesson by its path."""

import json
import re
import shutil
import subprocess

import pytest

from common.launcher import course

SOFTMAX = course.ROOT / "docs" / "softmax.cu"


@pytest.fixture
def mine(ladder, tmp_path):
    assert "run 'my days/saxpy/saxpy.cu'" in ladder("new", "saxpy", "--dir", "my days").stdout
    return tmp_path / "my days" / "saxpy" / "saxpy.cu"


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


def test_a_new_lesson_is_run_predicted_charted_listed_and_logged(ladder, mine, tmp_path):
    edit(mine, "1 << 24", "1 << 21")
    done = ladder("run", mine.parent, "--backend", "cpu")
    assert done.returncode == 0 and "Predicted for" in done.stdout, done.stdout + done.stderr
    (case,) = json.loads((tmp_path / "results/local/cpu/saxpy.json").read_text())["cases"]
    assert (case["input"], case["rungs"][0]["bytes"]) == ({"elements": 2**20}, 12 * 2**20)
    assert (tmp_path / "plots/local/cpu/saxpy.png").is_file()
    assert re.search(r"saxpy +yours .* right on the CPU", ladder("list").stdout)

    edit(mine.with_name("README.md"), "## Notes\n", "## Notes\n\nWide loads next.\n")
    assert ladder("log").returncode == 0
    log = (tmp_path / "LOG.md").read_text()
    assert "Wide loads next." in log and "(my%20days/saxpy/saxpy.cu)" in log
    assert re.search(r"GB/s by \w+ on 2\^21, predicted for .* \(not measured\)", log)


def test_the_reference_judges_and_a_case_that_cannot_fit_is_refused_at_once(ladder, mine):
    edit(mine, "out[index] = scale * x[index] + y[index]", "out[index] = x[index] + OTHER")
    run = ["run", mine, "--backend", "cpu", "-D", "OTHER=y[index]"]
    done = ladder(*run, "--size", "5")
    assert done.returncode == 1 and re.search(r"one_per_thread .*wrong .*out\[0\]: expected", done.stdout)
    done = ladder(*run, "--size", "2^40")  # three arrays, two copies, and the reference's doubles
    assert done.returncode == 2 and "size 2^40 needs 28672.0 GiB" in done.stderr


def test_a_launch_without_its_block_gets_a_plain_line(ladder, mine):
    edit(mine, ", unsigned block) {", ") {\n const unsigned block = 256;")
    assert "takes the problem and the threads in a block" in ladder("run", mine, "--backend", "cpu").stderr


def test_a_reference_that_reads_the_gpus_array_is_told_which_byte(ladder, mine):
    edit(mine, "host_x[i]", "x[i + 3]")
    done = ladder("run", mine, "--backend", "cpu", "--size", "4096")  # The memory probe has this size too.
    assert done.returncode == 1 and "byte 12 of an allocation of 16384 bytes" in done.stderr, done.stderr


def test_an_output_that_nothing_expects_is_never_called_right(ladder, mine):
    edit(mine, "    expect(out", '    output<int>("where", 1);\n    expect(out')
    done = ladder("run", mine, "--backend", "cpu", "--size", "5")
    assert done.returncode == 2 and "what `where` should hold" in done.stderr


def test_a_kernel_for_one_block_size_is_told_of_blocks_of(ladder, mine):
    edit(mine, "size_t{blockIdx.x} * blockDim.x", "size_t{blockIdx.x} * 256")
    for command in (["explain", mine], ["run", mine, "--backend", "cpu", "--check"]):
        done = ladder(*command)
        assert done.returncode == 1 and "ladder::blocks_of(256)" in done.stdout


def test_halves_and_a_header_with_its_own_source(ladder, mine):
    mine.with_name("scale.hpp").write_text("float chosen_scale();\n")
    mine.with_name("scale.cpp").write_text('#include "scale.hpp"\nfloat chosen_scale() { return 2; }\n')
    text = mine.read_text().replace("float* out", "__half* out").replace("output<float>", "output<__half>")
    text = text.replace("scale = 3", "scale = chosen_scale()").replace("1e-6", "2e-3")
    mine.write_text(f'#include <cuda_fp16.h>\n#include "scale.hpp"\n{text}')
    done = ladder("run", mine, "--backend", "cpu", "--check", "--size", "33")
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_manuals_softmax_is_right_at_odd_shapes_and_is_predicted(ladder, tmp_path):
    done = ladder("run", SOFTMAX, "--backend", "cpu", "--check")
    assert done.returncode == 0 and "right in 7 of 7 cases" in done.stdout, done.stdout + done.stderr
    assert ladder("predict", SOFTMAX, "--size", "2048x512", "--json", "p.json").returncode == 0
    by_thread, by_warp, _ = json.loads((tmp_path / "p.json").read_text())["rungs"]
    assert by_thread["predicted_ms"] > 3 * by_warp["predicted_ms"]


def test_new_replaces_nothing_and_takes_only_a_plain_name(ladder, mine):
    mine.write_text("mine")
    assert "exists" in ladder("new", "saxpy", "--dir", "my days").stderr and mine.read_text() == "mine"
    for name in ("../up", "a b", 'a"b', "", "--force"):
        assert ladder("new", name).returncode == 2


def test_a_fact_that_a_long_long_may_not_hold_does_not_compile(ladder, mine):
    edit(mine, "  // The standard case", "  ladder::Fact elements = sizeof(float);\n  // The standard case")
    done = ladder("run", mine, "--backend", "cpu")
    assert done.returncode == 2 and "cast it to long long" in done.stderr, done.stderr


def test_a_file_that_does_not_include_the_harness_cannot_use_it(ladder, mine):
    """The simulator's compiler precompiles that header, but nvcc does not."""
    (helper := mine.with_name("helper.cu")).write_text("ladder::Rung* no_rung;\n")
    done = ladder("run", mine, helper, "--backend", "cpu")
    assert done.returncode == 2 and "helper.cu:1:" in done.stderr, done.stderr

    edit(mine, "<ladder/exercise.hpp>", "<ladder/problem.hpp>")
    done = ladder("run", mine, "--backend", "cpu")
    assert done.returncode == 2 and "'Exercise'" in done.stderr, done.stderr


@pytest.mark.parametrize(
    ("kernel", "sentence"),
    [
        ("__global__ void k(long long* p) { atomicAdd(p, 1); }", "unsigned long long"),
        ("__global__ void k(float* p) { atomicMax(p, 1.0f); }", "no atomicMax or atomicMin for floats"),
        ("__global__ void k(int* p) { atomicAdd(p[0], 1); }", "takes an address"),
        ("__global__ void k() {}\nvoid f() { k(); }", "launched with its grid"),
        ("__global__ int k() { return 1; }", "returns void"),
        ("int f();\n__global__ void k() { f(); }", "marked __device__"),
        ("int n;\n__global__ void k(int* p) { *p = n; }", "the host's variables"),
        ("__global__ void k(int n) { __shared__ float s[n]; }", "must be a constant"),
        ("__global__ void k(int* p) { *p = threadIdx + 1; }", "Write threadIdx.x"),
        ("__global__ void k(const int* p) { *p = 1; }", "is const"),
    ],
)
def test_a_beginners_error_starts_with_a_plain_line(ladder, tmp_path, kernel, sentence):
    (tmp_path / "a.cu").write_text(f"{kernel}\nint main() {{}}\n")
    done = ladder("run", "a.cu", "--backend", "cpu")
    lines = [line for line in done.stderr.splitlines() if not line.startswith("Building")]
    assert done.returncode == 2 and re.match(r"a\.cu:\d: ", lines[0]) and sentence in lines[0], done.stderr
    assert len(lines) < 16


@pytest.mark.skipif(not shutil.which("clangd"), reason="it needs clangd")
def test_clangd_reads_a_day_a_practice_file_and_a_new_lesson(ladder, mine, tmp_path):
    assert ladder("practice", "scan", "--dir", "elsewhere").returncode == 0
    for file in (course.select(["day05"])[0].lesson, tmp_path / "elsewhere" / "scan.cu", mine):
        done = subprocess.run(
            ["clangd", f"--check={file}", "--check-lines=1"], capture_output=True, text=True
        )
        assert "All checks completed, 0 errors" in done.stderr, done.stderr[-2000:]
