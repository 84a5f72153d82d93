import json
import shlex
from types import SimpleNamespace

import pytest

from common.launcher import course, on_card, results
from common.launcher.errors import MachineError, UsageError
from common.launcher.programs import with_nvcc
from plots import ladders, redraw

(DAY13,) = course.select(["day13"])


@pytest.fixture
def programs(tmp_path):
    """A build that compiles nothing."""
    return SimpleNamespace(folder=tmp_path, make=lambda *_: None)


def stand_in(program, stored, status=0):
    """A program that stores those results as its own."""
    folder = '"$LADDER_HOME"/results/local/card'
    copy = f"mkdir -p {folder} && cp {shlex.quote(str(stored))} {folder}"
    program.write_text(f"#!/bin/sh\necho whole report\n{copy}\nexit {status}\n")
    program.chmod(0o755)
    return program


def test_a_stub_keeps_an_odd_path_from_nvccs_shell(tmp_path):
    stub = with_nvcc.stub_for(file := tmp_path / "a $b;c.cu")
    assert "$" not in str(stub) and stub.read_text() == f'#include "{file}"\n'
    with pytest.raises(UsageError, match="double quote"):
        with_nvcc.stub_for(tmp_path / 'a"b.cu')


def test_the_learner_is_timed_stored_and_charted(programs, write_results, monkeypatch, tmp_path, capfd):
    monkeypatch.setenv("LADDER_HOME", str(tmp_path))
    stand_in(tmp_path / DAY13.name, write_results(DAY13.name, {"a": 2, "b": 1, "copy": 1}, "ours"))
    theirs = write_results(DAY13.name, {"a": 4, "copy": 9}, "theirs")
    assert on_card.time_beside_ours(DAY13, stand_in(tmp_path / "yours", theirs), programs, ["a"]) == 0
    shown = capfd.readouterr().out
    assert "50% of ours" in shown and "whole report" not in shown
    stored = json.loads((tmp_path / f"results/local/card/{DAY13.name}.json").read_text())
    rungs = [(rung["name"], rung["kind"], rung["median_ms"]) for rung in stored["cases"][0]["rungs"]]
    assert rungs == [("a", "kernel", 2), ("b", "kernel", 1), ("copy", "ceiling", 1), ("a", "learner", 4)]
    assert (tmp_path / f"plots/local/card/{DAY13.name}.png").exists()

    assert on_card.time_beside_ours(DAY13, stand_in(tmp_path / "yours", theirs, 1), programs, ["a"]) == 1
    assert "whole report" in capfd.readouterr().out
    with pytest.raises(MachineError):
        on_card.time_beside_ours(DAY13, stand_in(tmp_path / "yours", theirs, 3), programs, ["a"])


def test_a_learners_bar_follows_ours_and_never_stands_for_the_course(write_results):
    ours = write_results("day08_a", {"a": 4, "b": 2, "copy": 1})
    for time in (9, 0.5):
        on_card.add_learner_rungs(ours, write_results("day08_a", {"a": time}, "theirs"), ["a"])
    on_card.add_learner_rungs(
        later := write_results("day09_b", {"c": 1}), write_results("day09_b", {"c": 1}, "theirs", "7"), ["c"]
    )
    runs = [results.read(ours), results.read(later)]
    (first,), (second,) = (ladders.of_exercise(run, runs) for run in runs)
    assert [step.label for step in first.steps] == ["a", "a (yours)", "b"]
    assert ([step.label for step in first.kernels], first.best.label) == (["a", "b"], "b")
    assert [step.label for step in second.steps] == ["day 8: b", "c"]


def test_a_custom_run_is_charted_and_plot_returns_to_the_standard_cases(write_results, monkeypatch, tmp_path):
    monkeypatch.setenv("LADDER_HOME", str(tmp_path))
    monkeypatch.setattr(redraw.charts, "ladder_chart", lambda drawn, _: drawn[0].case.name.encode())
    path = write_results(DAY13.name, {"a": 2, "copy": 1}, "local/card")
    stored = json.loads(path.read_text())
    stored["cases"].append({**stored["cases"][0], "name": "1000", "series": "custom"})
    path.write_text(json.dumps(stored))
    chart = tmp_path / f"plots/local/card/{DAY13.name}.png"
    redraw.redraw_after_run([path])
    assert chart.read_bytes() == b"1000"
    redraw.redraw_all()
    assert chart.read_bytes() == b"2^28"
