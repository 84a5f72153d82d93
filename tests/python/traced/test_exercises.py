"""What every exercise must do: have no fault, show true counts, and be fit to practise."""

import pytest

from common.launcher import course, markers
from common.launcher.explain import compiling, documents, report
from common.launcher.explain.diagnosis import diagnose
from common.launcher.lessons.lesson import Lesson

pytestmark = pytest.mark.parametrize("exercise", course.exercises(), ids=lambda exercise: exercise.name)


def test_no_rung_has_a_fault_and_the_readmes_have_its_counts(
    exercise, is_recording_clang, tmp_path, monkeypatch
):
    monkeypatch.chdir(course.ROOT)  # the listings name their files from there
    diagnosis = diagnose(compiling.compile_lesson(Lesson.of(exercise), tmp_path), [])
    notes = [note for note in diagnosis.notes if note.kind != "local_memory"]  # which some rungs are about
    assert (diagnosis.findings, notes) == ([], []), report.of_lesson(diagnosis)
    assert diagnosis.ending.status == 0 and not any(run.status == "wrong" for run in diagnosis.runs)
    assert diagnosis.counted_rungs and not any(kernel.is_sampled for kernel in diagnosis.kernels)
    traced = {run.rung for run in diagnosis.runs if run.status == "ok" and run.kernels}
    assert {run.rung for run in diagnosis.counted_rungs} <= traced  # one may suit only another case
    used = {run.rung: run.budgeted() for run in diagnosis.counted_rungs if run.status == "ok"}
    for rung, limits in markers.budgets(exercise).items():
        assert all(used[rung][measure] <= limit for measure, limit in limits.items()), (rung, used[rung])
    if is_recording_clang:
        stale = list(documents.outdated(exercise, diagnosis, course.ROOT))
        assert not stale, f"run ./ladder explain {exercise.short_name} --record"


def test_the_starter_fails_and_a_solution_from_the_first_release_passes(exercise, ladder, released, tmp_path):
    assert ladder("practice", exercise.name).returncode == 0
    done = ladder("check", exercise.name, "--backend", "cpu")
    assert done.returncode == 1 and "does not compile" not in done.stderr
    assert "Not yet: you have not written the code" in done.stdout
    for rung in markers.budgets(exercise):
        assert any(line.split()[:3] == [rung, "results", "NO"] for line in done.stdout.splitlines()), rung

    (tmp_path / "practice" / exercise.lesson.name).write_bytes(released(exercise))
    # A small card makes the prediction quick. But train's network does not shrink with its size.
    mebibytes = "160" if exercise.name == "train" else "64"
    done = ladder("check", exercise.name, "--backend", "cpu", LADDER_CARD_MIB=mebibytes)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "yours, predicted" in done.stdout
