"""./ladder check: holds the learner's version of a lesson to right results, no faults, and its budgets."""

from __future__ import annotations

import shlex
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from . import build, course, gpu, markers, on_card, practice, progress, verdicts
from .course import Exercise
from .errors import WRONG_RESULT, MachineError, UsageError
from .explain import compiling
from .explain.diagnosis import diagnose
from .lessons import migration
from .lessons.lesson import Lesson
from .predict import beside
from .verdicts import Outcome

_POLL_SECONDS = 0.25


def find_work(names: Sequence[str], folder: Path | None) -> tuple[Exercise, Path]:
    """The exercise and the learner's file, from the name of either."""
    file = (folder or Path()) / names[0]
    if len(names) == 1 and (file.suffix.lower() == ".cu" or (file.suffix and file.is_file())):
        if not file.is_file():
            raise UsageError(f"there is no {file} to check")
        if not (exercise := course.exercise_of(file)):
            raise UsageError(
                f"{file} must have a name that starts with its exercise's, as day11_mine.cu does. "
                f"For a lesson of your own, use {course.LAUNCHER} run FILE.cu --check"
            )
        return exercise, file.absolute()

    exercise = course.select_one(names, "check")
    file = practice.practice_file(exercise, folder)
    if not folder and not file.exists():  # it may have been started with --dir
        file = progress.load().get(exercise.name, progress.Entry()).started or file
    if not file.is_file():
        advice = practice.command("practice", exercise, folder)
        raise UsageError(f"there is no {course.shown(file)} to check; {advice} writes it")
    return exercise, file


def check(exercise: Exercise, file: Path, watches: bool, backend: str | None) -> int:
    if not markers.budgets(exercise):
        raise UsageError(f"{course.shown(exercise.lesson)} has no part that is marked for practice")
    card = build.choose_gpu(backend)
    return _watch(exercise, file, card) if watches else _check_once(exercise, file, card)


def _watch(exercise: Exercise, file: Path, card: gpu.Machine | None) -> int:
    """Ctrl-C ends it, with the status of the last check."""
    status, checked = WRONG_RESULT, None
    try:
        while True:
            # By content: editors save by renaming, and for a moment there may be no file or an empty one.
            content = _content_of(file)
            if content and content != checked:
                checked, status = content, WRONG_RESULT
                try:
                    status = _check_once(exercise, file, card)
                except (UsageError, OSError) as error:
                    print(f"ladder: {error}", file=sys.stderr)
                print(f"\nWatching {course.shown(file)}. Save it to check again; Ctrl-C ends.\n", flush=True)
            time.sleep(_POLL_SECONDS)
    except KeyboardInterrupt:
        return status


def _content_of(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:
        return b""


def _check_once(exercise: Exercise, file: Path, card: gpu.Machine | None) -> int:
    print(f"Checking {course.shown(file)}", flush=True)
    try:
        migration.bring_up_to_date(file, exercise)
        content = file.read_bytes()
        with tempfile.TemporaryDirectory() as scratch:
            outcome, pairs = _examine(exercise, file, card, Path(scratch))
    except UsageError as error:  # whatever is wrong with the file, it is no pass
        print(f"ladder: {error}", file=sys.stderr)
        print(f"\nNot yet. For a hint: {practice.command('hint', exercise)}", flush=True)
        return WRONG_RESULT
    status = _conclude(outcome, exercise, file, content)
    if pairs and not card:
        beside.chart_pairs(exercise, pairs)
    return status


def _conclude(outcome: Outcome, exercise: Exercise, file: Path, content: bytes) -> int:
    """Returns the exit status."""
    if outcome is Outcome.NOT_JUDGED:
        print("\nNot judged, because a run was cut short. It is neither right nor wrong yet.", flush=True)
        return MachineError.status
    if outcome is not Outcome.PASSED:
        if practice.is_unchanged(exercise, content):
            verdict = "you have not written the code under the 'practice:' comments"
        elif outcome is Outcome.WRONG:
            verdict = "it is wrong"
        else:
            verdict = "the results are right, but a rung does not meet its budget"
        explain = shlex.join([course.LAUNCHER, "explain", str(course.shown(file))])
        print(f"\nNot yet: {verdict}. For a hint: {practice.command('hint', exercise)}")
        print(f"To look at one case: {explain} --size ... --block ...", flush=True)
        return WRONG_RESULT
    progress.record_pass(exercise, file, content)
    print(f"\nPassed {exercise.short_name}. Compare yours with {course.shown(exercise.lesson)}.", flush=True)
    return 0


def _examine(
    exercise: Exercise, file: Path, card: gpu.Machine | None, scratch: Path
) -> tuple[Outcome, list[beside.Pair]]:
    budgets, lesson = markers.budgets(exercise), Lesson.of(exercise, file)
    program = compiling.compile_lesson(lesson, scratch)
    diagnosis = diagnose(program, ["--rung", ",".join(budgets)])
    if not diagnosis.counted_rungs and diagnosis.ending.status >= 0 and not diagnosis.ending.stopped_after:
        print(diagnosis.ending.output, end="", file=sys.stderr)
        raise UsageError(f"its main() must keep the lesson's rungs: {', '.join(budgets)}")

    # The tracer goes first, so that a kernel which would hang or crash never reaches a card.
    is_safe = not diagnosis.findings and diagnosis.ending.status == 0
    right = [rung for rung in budgets if is_safe and not diagnosis.first_wrong(rung)]
    runner = lesson.build_program(card) if card and right else program.path
    awkward = verdicts.at_awkward_sizes(runner, right, scratch) if right else {}
    by_rung = verdicts.judge(diagnosis, budgets, awkward)

    # With a GPU too, a missed budget is weighed by prediction, so that the verdict is the same on every
    # machine.
    sound = [rung for rung, verdict in awkward.items() if verdict.is_met]
    over_budget = [rung for rung in sound if verdicts.missed_measures(by_rung[rung])]
    predicted = over_budget if card else sound
    pairs = beside.compare(exercise, file, program, predicted) if predicted else []
    speedups = {rung: beside.least_speedup(pairs, rung) for rung in over_budget}
    excused = {rung: speedup for rung, speedup in speedups.items() if speedup >= beside.CLEARLY_FASTER}

    verdicts.show(by_rung, diagnosis, excused)
    if pairs:
        print(f"\n{beside.comparison(pairs)}", flush=True)
    for rung, speedup in excused.items():
        word = verdicts.skipped_idea(rung, speedup, by_rung[rung], markers.prompt_for(exercise, rung))
        print(f"\n{word}", flush=True)
    outcome = verdicts.outcome_of(by_rung, excused)
    if diagnosis.findings or not (is_safe or diagnosis.ending.stopped_after):
        outcome = Outcome.WRONG
    if card and sound:
        print()
        if on_card.time_beside_ours(exercise, runner, build.for_machine(card), sound) != 0:
            outcome = Outcome.WRONG
    return outcome, pairs
