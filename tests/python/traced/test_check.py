"""./ladder check holds a learner to the day's idea, and not only to its result."""

import itertools
import os
import re
import signal
import subprocess
import sys

import pytest

from common.launcher import course, markers


def lesson(name):
    return course.select([name])[0].lesson


def solution(name, part=0):
    text = lesson(name).read_text()
    region = markers.regions(text)[part]
    return "\n".join(text.split("\n")[region.solution.start : region.solution.stop])


@pytest.fixture
def check(ladder, tmp_path):
    def run(name, text):
        (tmp_path / "own work").mkdir(exist_ok=True)
        (tmp_path / "own work" / lesson(name).name).write_text(text)
        done = ladder("check", name, "--dir", "own work", "--backend", "cpu", LADDER_CARD_MIB="64")
        done.failures = re.findall(r"(?m)^(\w*) +(\w+) +NO ", done.stdout)
        return done

    return run


def with_solution(name, body, part=0):
    return lesson(name).read_text().replace(solution(name, part), body)


ONE_THREAD_ADDS = """extern __shared__ int partial[];
const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
partial[threadIdx.x] = index < count ? values[index] : 0;
__syncthreads();
int sum = 0;
for (unsigned i = 0; i < blockDim.x && threadIdx.x == 0; ++i) sum += partial[i];
if (threadIdx.x == 0) ladder::atomic_add(total, sum);"""
ONE_THREAD_IN_ALL = "for (size_t i = 0; i < count && blockIdx.x + threadIdx.x == 0; ++i) *total += values[i];"
# No sample of its blocks shows how slow this is.
ONE_BLOCK_IN_ALL = """if (blockIdx.x != (gridDim.x > 1)) return;
for (size_t i = threadIdx.x; i < count; i += blockDim.x) ladder::atomic_add(total, values[i]);"""
NO_PRIVATE_COUNTERS = """for (size_t i = thread_of_grid(); i < count; i += threads_in_grid())
  atomicAdd(counts + bytes[i], 1);"""


@pytest.mark.parametrize(
    ("day", "body", "missed"),
    [
        ("day11", solution("day08"), ["atomics"]),
        ("day11", solution("day10"), ["conflicts"]),
        ("day11", ONE_THREAD_ADDS, ["shared"]),
        ("day11", ONE_BLOCK_IN_ALL, ["atomics"]),
        ("day10", solution("day09"), ["shared", "divergence"]),
        ("day08", ONE_THREAD_IN_ALL, ["requests"]),
        ("histogram", NO_PRIVATE_COUNTERS, ["global_atomics"]),
    ],
    ids=["8 for 11", "10 for 11", "no tree", "one block", "9 for 10", "one thread", "no private counters"],
)
def test_a_right_kernel_without_the_days_idea_fails(check, day, body, missed):
    done = check(day, with_solution(day, body))
    assert (done.returncode, [measure for _, measure in done.failures]) == (1, missed)
    assert "the results are right, but a rung does not meet its budget" in done.stdout


@pytest.mark.parametrize("event", ["copied_in", "processed", "copied_out"])
def test_a_missing_wait_between_streams_is_a_race(check, event):
    body = re.sub(rf"check\(cudaStreamWaitEvent\(\w+, trip\.{event}\[slot]\)\)", "{}", solution("streams"))
    done = check("streams", with_solution("streams", body))
    assert done.returncode == 1 and "A race between streams" in done.stdout


def test_streams_that_the_host_keeps_in_order_are_right_but_do_not_overlap(check):
    body = solution("streams").replace(
        "cudaEventRecord(trip.copied_out[slot], out)", "cudaStreamSynchronize(out)"
    )
    done = check("streams", with_solution("streams", body))
    assert (done.returncode, done.failures) == (1, [("", "critical_path")])
    assert "96 of its 96 copies and launches must run one after another" in done.stdout


SHUFFLES = """extern __shared__ int partial[];
const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
const unsigned lanes = min(blockDim.x, 32u), mask = ~0u >> (32 - lanes);
int sum = index < count ? values[index] : 0;
for (int step = lanes / 2; step > 0; step /= 2) sum += __shfl_down_sync(mask, sum, step);
if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = sum;
__syncthreads();
if (threadIdx.x >= 32) return;
sum = threadIdx.x * 32 < blockDim.x ? partial[threadIdx.x] : 0;
for (int step = lanes / 2; step > 0; step /= 2) sum += __shfl_down_sync(mask, sum, step);
if (threadIdx.x == 0) ladder::atomic_add(total, sum);"""


def test_a_right_kernel_that_is_clearly_faster_passes_with_a_word_on_the_idea(check, tmp_path):
    done = check("day11", with_solution("day11", SHUFFLES))
    assert (done.returncode, done.failures) == (0, []) and re.search("divergence +over", done.stdout)
    assert re.search(r"yours, predicted +ours, predicted.*\n.* 1\d\d% of ours", done.stdout)
    assert "skipped is worth trying too: \"Sum the block's values as a tree" in " ".join(done.stdout.split())
    assert (tmp_path / "plots/local/cpu/day11_reduce_sequential.png").exists()
    assert not (tmp_path / "results").exists()


def test_an_unpadded_tile_fails_the_padded_rungs_whatever_its_own_budget_says(check):
    text = (
        lesson("day23").read_text().replace("side + padding", "side").replace("conflicts 0", "conflicts 99")
    )
    done = check("day23", text)
    assert (done.returncode, done.failures) == (1, [("", "conflicts")] * 2)
    assert "Rung padded_tile has too many" in done.stdout and "Rung shared_tile" not in done.stdout


def test_a_float_atomic_may_read_its_first_guess_but_must_try_again(check):
    loop = solution("matrix_stats").replace("RuleForB<float>::largest", "*address")
    assert check("matrix_stats", with_solution("matrix_stats", loop)).returncode == 0
    done = check("matrix_stats", with_solution("matrix_stats", loop.replace("while", "if")))
    assert done.returncode == 1 and "atomic_min loses a value" in done.stdout


def test_a_walk_of_eight_cells_fails_on_the_finer_grid(check):
    walk = re.sub(r"<= last\.(.)", r"<= first.\1 + 1", solution("boids", 1))
    done = check("boids", with_solution("boids", walk, 1))
    assert (done.returncode, done.failures) == (1, [("coherent_27_cells", "results")])


def test_a_missed_budget_names_the_line_that_spends_it(check):
    text = with_solution("day11", ONE_THREAD_ADDS)
    line = next(number for number, line in enumerate(text.splitlines(), 1) if "sum += partial" in line)
    assert f"97% of them at day11_reduce_sequential.cu:{line}, on `partial`" in " ".join(
        check("day11", text).stdout.split()
    )


def test_a_fault_does_not_fail_the_other_rungs(check):
    done = check("day01", lesson("day01").read_text().replace("if (index < count) c[index]", "c[index]"))
    assert (done.returncode, done.failures) == (1, [("", "faults")])
    assert "Not yet: it is wrong." in done.stdout


def test_a_file_elsewhere_is_found_by_its_path_or_by_where_it_was_started(ladder):
    ladder("practice", "day01", "--dir", "own work")
    for name in ("day01", "own work/day01_vecadd.cu"):
        done = ladder("check", name, "--backend", "cpu")
        assert done.returncode == 1 and "own work/day01" in done.stdout and "(never written?)" in done.stdout


def test_the_file_that_is_named_is_checked_and_not_its_neighbour(ladder, tmp_path):
    (tmp_path / lesson("day11").name).write_text(lesson("day11").read_text())
    (tmp_path / "day11.cu").write_text(with_solution("day11", ""))
    done = ladder("check", "day11.cu", "--backend", "cpu")
    assert done.returncode == 1 and done.stdout.startswith("Checking day11.cu\n")
    (tmp_path / "mine.cu").touch()
    for name, cause in (("day11_absent.cu", "there is no day11_absent.cu"), ("mine.cu", "starts with")):
        done = ladder("check", name)
        assert done.returncode == 2 and cause in done.stderr


def test_a_sum_made_on_the_host_fails(check):
    loop = """long long total = 0;
        for (const int value : ladder::download(sum.values, sum.count)) total += value;
        cudaMemcpy(sum.total, &total, sizeof total, cudaMemcpyHostToDevice);"""
    done = check("day08", with_solution("day08", "").replace("sum_atomic<<<", f"{loop} sum_atomic<<<"))
    assert (done.returncode, done.failures) == (1, [("", "budget")])


def test_a_right_kernel_may_print_as_much_as_it_likes(check):
    chatter = 'if (threadIdx.x == 0) printf("%400u", blockIdx.x);'
    done = check("day11", "#include <cstdio>\n" + with_solution("day11", f"{chatter}\n{solution('day11')}"))
    assert done.returncode == 0, done.stdout


def test_a_tile_that_is_overwritten_too_soon_is_cured_by_a_barrier(check):
    body = "\n".join(line for line in solution("day18").splitlines() if "nobody overwrites" not in line)
    done = check("day18", with_solution("day18", body))
    assert done.returncode == 1 and done.stdout.count("FAULT") == 1
    assert "Put __syncthreads() between the two accesses." in done.stdout and "atomicCAS" not in done.stdout


def test_a_race_fails_with_both_its_lines(check):
    body = solution("day11").replace("    __syncthreads();\n", "    __syncwarp();\n")
    done = check("day11", with_solution("day11", body))
    assert done.returncode == 1 and ("", "faults") in done.failures
    assert len(re.findall(r"own work/day11_reduce_sequential.cu:\d+: thread", done.stdout)) >= 2


def test_the_compiler_points_at_the_learners_file(check):
    text = with_solution("day11", "nonsense;")
    done = check("day11", text)
    assert done.returncode == 1
    assert (
        f"own work/day11_reduce_sequential.cu:{text.splitlines().index('nonsense;') + 1}:1: error"
        in done.stderr
    )


def test_a_file_without_the_lessons_rung_fails(check):
    done = check("day11", lesson("day08").read_text())
    assert done.returncode == 1 and "must keep the lesson's rungs: sequential" in done.stderr


def test_without_a_file_it_says_how_to_get_one(ladder):
    done = ladder("check", "day11")
    assert done.returncode == 2 and "./ladder practice day11" in done.stderr


def test_watch_checks_again_at_each_save_and_a_pass_is_listed(ladder, tmp_path):
    ladder("practice", "day08")
    command = [sys.executable, course.ROOT / "ladder", "check", "day08", "--watch", "--backend", "cpu"]
    environment = {**os.environ, "LADDER_HOME": str(tmp_path)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as watcher:

        def next_verdict():
            return "".join(itertools.takewhile(lambda line: not line.startswith("Watching"), watcher.stdout))

        try:
            assert "Not yet" in next_verdict()
            (tmp_path / "saved").write_bytes(lesson("day08").read_bytes())
            (tmp_path / "saved").replace(tmp_path / "practice" / lesson("day08").name)
            assert "Passed day08" in next_verdict()
        finally:
            watcher.send_signal(signal.SIGINT)
    assert watcher.returncode == 0
    assert re.search(r"day08_reduce_atomic .* passed \d{4}", ladder("list").stdout)
