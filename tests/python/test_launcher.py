import json
import os
import signal
import subprocess
import sys

import pytest

from common.launcher import build, course, results, run
from common.launcher.errors import UsageError


def names(*typed):
    return [exercise.name for exercise in course.select(typed)]


def test_a_name_is_a_folder_its_start_a_family_or_all():
    assert (
        names("day13") == names("day13_reduce_warp") == names("./day13_reduce_warp/") == ["day13_reduce_warp"]
    )
    assert names("day1") == ["day01_vecadd"]
    assert names("day09", "reduce")[:2] == ["day08_reduce_atomic", "day09_reduce_interleaved"]
    assert names("day09", "reduce") == names("reduce")
    days, projects = ([folder.name for folder in course.ROOT.glob(where)] for where in ("day*", "projects/*"))
    assert sorted(names("projects")) == sorted(projects)
    assert names("all") == sorted(days) + names("projects")


def test_an_ambiguous_start_lists_the_candidates():
    with pytest.raises(UsageError, match="could be day01_vecadd, day02_cipher"):
        names("day0")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["fly"], "'fly' is no command"),
        (["run"], "name the exercise"),
        (["run", "day99"], "no exercise or family is named 'day99'"),
        (["run", "day01", "--backend", "tpu"], "--backend tpu: expected gpu or cpu"),
        (["run", "day01", "--backend"], "expected gpu or cpu"),
        (["run", "reduce", "--json=a.json"], "--json names one file"),
        (["run", "day01", "--backend=cpu", "--record"], "--record needs a GPU"),
        (["run", "reduce", "--backend=cpu", "--size", "banana"], "--size banana"),
        (["list", "day01"], "takes no arguments"),
    ],
)
def test_bad_usage_gets_one_line(ladder, arguments, cause):
    done = ladder(*arguments)
    complaints = [line for line in done.stderr.splitlines() if not line.startswith("Building")]
    assert (done.returncode, done.stdout, len(complaints)) == (2, "", 1)
    assert cause in complaints[0]


def test_a_run_without_a_gpu_is_checked_stored_charted_and_listed(ladder, tmp_path):
    done = ladder("run", "--backend", "cpu", "day12", "day13", "--size", "1000")
    assert done.returncode == 0, done.stderr
    assert "Recorded on NVIDIA" in done.stdout

    stored = (tmp_path / "results/local/cpu/day13_reduce_warp.json").read_text()
    assert "median_ms" not in stored
    assert json.loads(stored)["source_hash"] == course.select(["day13"])[0].source_hash()
    assert (tmp_path / "plots/local/cpu/reduce.png").read_bytes().startswith(b"\x89PNG")

    progress = {line.split()[0]: line for line in ladder("list").stdout.splitlines()}
    assert "right on the CPU" in progress["day13_reduce_warp"]
    assert progress["day11_reduce_sequential"].endswith("-")


@pytest.mark.parametrize(("cause", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_an_interrupted_run_leaves_the_results_as_they_were(ladder, tmp_path, cause, status):
    def stored():
        return {path: path.read_bytes() for path in tmp_path.glob("results/local/cpu/*")}

    arguments = ["run", "day11", "--backend", "cpu", "--size"]
    assert ladder(*arguments, "100").returncode == 0
    before = stored()
    os.mkfifo(tmp_path / "unread")  # holds the program back until the signal comes
    with subprocess.Popen(
        [sys.executable, course.ROOT / "ladder", *arguments, "200", "--json", tmp_path / "unread"],
        env={**os.environ, "LADDER_HOME": str(tmp_path)},
        stdout=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        next(line for line in process.stdout if line.startswith(b"day11_reduce_sequential:"))
        os.killpg(process.pid, cause)
        assert process.wait() == status
    assert stored() == before != {}


def test_text_and_relative_paths_reach_the_program_as_typed(ladder, tmp_path):
    done = ladder("run", "day02", "--backend", "cpu", "--text", "$(xyz); 'a' *", "--output", "out put.txt")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "out put.txt").read_text() == "$(abc); 'd' *"


def test_a_wrong_day_has_the_last_word_and_no_recorded_chart(monkeypatch, capsys, tmp_path):
    def program(path, _options):
        stored = tmp_path / "results/local/cpu" / f"{path.name}.json"
        stored.parent.mkdir(parents=True, exist_ok=True)
        stored.touch()
        return {"day11": 1, "day12": 0, "day13": 3}[path.name[:5]]

    monkeypatch.setenv("LADDER_HOME", str(tmp_path))
    monkeypatch.setattr(build.Build, "make", lambda *_: None)
    monkeypatch.setattr(run, "_run_program", program)
    monkeypatch.setattr(run.charting, "chart", lambda paths: print(*(path.stem for path in paths)))
    assert run.run(["day11", "day12", "day13"], "cpu", []) == 1
    assert capsys.readouterr().out.split() == [
        "day12_reduce_add_on_load",
        "Wrong:",
        "day11_reduce_sequential",
    ]


def test_view_without_a_display_says_how_to_get_a_gif(ladder):
    done = ladder("view", "fluid", DISPLAY="", WAYLAND_DISPLAY="")
    assert done.returncode == 3 and "./ladder run fluid --output fluid.gif" in done.stderr


def test_a_filtered_sound_gets_a_chart_of_itself(ladder, tmp_path):
    done = ladder("run", "audio_filter", "--backend", "cpu", "--size", "3000", "--signal", "tune")
    assert done.returncode == 0 and "Chart: plots/local/cpu/audio_filter_curves.png" in done.stdout
    assert (tmp_path / "plots/local/cpu/audio_filter_curves.png").read_bytes().startswith(b"\x89PNG")


def test_view_names_what_can_be_watched(ladder):
    done = ladder("view", "day01")
    assert done.returncode == 2 and "boids, lorenz, life" in done.stderr


def test_a_capped_cards_profile_is_not_recorded(ladder):
    done = ladder("profile", "sgemm", "--record", LADDER_CARD_MIB="4096")
    assert (done.returncode, done.stderr) == (
        2,
        "ladder: --record needs the whole GPU: unset LADDER_CARD_MIB\n",
    )


@pytest.mark.parametrize(
    ("name", "exercise"),
    [
        ("day1.cu", "day01"),
        ("Day11 copy.cu", "day11"),
        ("day111.cu", None),
        ("hash2.cu", "hash"),
        ("a.cu", None),
    ],
)
def test_a_file_belongs_to_the_exercise_that_its_name_starts_with(tmp_path, name, exercise):
    found = course.exercise_of(tmp_path / name)
    assert (found and found.short_name) == exercise


def test_a_run_with_options_keeps_the_standard_results(ladder, tmp_path):
    stored = tmp_path / "results/local/cpu/day02_cipher.json"

    def cases_after(*options, **environment):
        assert ladder("run", "day02", "--backend", "cpu", *options, **environment).returncode == 0
        return json.loads(stored.read_text())["cases"]

    (standard,) = cases_after()
    (tmp_path / "words.txt").write_text("abc")
    rung = standard["rungs"][0]["name"]
    for options in (["--size", "9", "--json", stored], ["--input", "words.txt"], ["--rung", rung]):
        kept, custom = cases_after(*options)
        assert (kept, custom["series"]) == (standard, "custom")
    assert [case.name for case in results.read(stored).as_last_run().cases] == [custom["name"]]
    assert cases_after("--check", "--json", stored)[0] == standard
