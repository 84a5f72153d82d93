import shlex

import pytest

from common.launcher import counters, profiling
from common.launcher.errors import LadderError, MachineError, UsageError
from plots import tables

METRICS = [
    "gpu__time_duration.sum",
    "dram__bytes.sum",
    "sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_active",
    "smsp__average_warps_issue_stalled_barrier_per_issue_active.ratio",
    "smsp__average_warps_issue_stalled_long_scoreboard_per_issue_active.ratio",
]
MARKER = ["ladder::do_nothing()", "1", "0", "0", "0", "0"]


def log_of(*launches):
    rows = [["Kernel Name", *METRICS], ["", "ns", "byte", "%", "inst", "inst"], *launches]
    return "==PROF== Connected\n" + "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)


@pytest.fixture
def take(tmp_path, monkeypatch, write_results):
    """Profiles with an ncu that only leaves that log, and the results of three rungs, one wrong."""

    def run(log, status=0):
        stored = write_results("day08_a", {"first": 1, "broken": None, "last": 1})
        (tmp_path / "log").write_text(log)
        ncu = tmp_path / "ncu"
        monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
        ncu.write_text(f"""#!/bin/sh
test "$LC_ALL" = C || exit 9  # the real one would write decimal commas
for argument; do case $argument in
  --log-file=*) cp {shlex.quote(str(tmp_path / "log"))} "${{argument#*=}}";;
  --json=*) cp {shlex.quote(str(stored))} "${{argument#*=}}";;
esac; done
exit {status}
""")
        ncu.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
        return profiling.take(tmp_path / "day08_a", [])

    return run


def test_each_right_rung_gets_the_counters_of_its_longest_kernel(take, tmp_path):
    short, long = ["a(int, int)", "900", "1", "0", "9", "1"], ["b", "1,200", "2,500,000,000", "0", "1", "2.5"]
    taken = take(log_of(MARKER, short, long, MARKER, ["c", "5", "7,000,000", "n/a", "3", "1"]))
    assert counters.rows(taken) == [
        ["Rung", "DRAM MB", "Waits most for"],
        ["first", "2,500", "global memory"],
        ["last", "7", "barrier"],
    ]

    path = counters.path_of("day08_a", tmp_path / "results" / "card")
    path.parent.mkdir()
    path.write_bytes(counters.as_json(taken))
    assert counters.read(path) == taken
    marked = "<!-- results: card/day08_a_profile -->\n<!-- end results -->"
    assert "| first |   2,500 |" in tables.refreshed(marked, tmp_path / "results")


def test_a_failure_is_the_profilers_or_the_programs(take):
    with pytest.raises(MachineError, match="ncu says: ERR_NVGPUCTRPERM"):
        take("==ERROR== ERR_NVGPUCTRPERM - no permission\n", 1)
    with pytest.raises(LadderError, match="no profile") as failure:
        take("==ERROR== The application returned an error code (2).\n", 2)
    assert failure.value.status == 2


def test_a_profile_that_was_cut_short_is_refused(take):
    with pytest.raises(UsageError, match="--rung"):
        take(log_of(MARKER, *[["step", "1", "1", "1", "1", "1"]] * (profiling.MOST_LAUNCHES - 1)))


@pytest.mark.parametrize("stored", ["", "[]", '{"format": 2}', '{"format": 1, "device": "Card"}'])
def test_a_spoilt_profile_is_named(tmp_path, stored):
    (tmp_path / "a.json").write_text(stored)
    with pytest.raises(UsageError, match=r"a\.json cannot be read"):
        counters.read(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("options", "cause"), [(["--record", "--size", "8"], "no other option"), (["--json", "a"], "no --json")]
)
def test_options_that_do_not_suit_a_profile_are_refused(ladder, options, cause):
    done = ladder("profile", "sgemm", *options)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and cause in done.stderr
