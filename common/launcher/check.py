"""./ladder check: holds the learner's version of a lesson to right results, no faults, and its budgets."""

from __future__ import annotations

import shlex
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from . import build, course, markers, on_card, practice, progress, verdicts
from .course import Exercise
from .errors import WRONG_RESULT, MachineError, UsageError
from .explain import compiling
from .explain.diagnosis import diagnose

_POLL_SECONDS = 0.25


def find_work(names: Sequence[str], folder: Path | None) -> tuple[Exercise, Path]:
    """The exercise and the learner's file, from the name of either."""
    file = (folder or Path()) / names[0]
    if len(names) == 1 and (file.suffix.lower() == ".cu" or (file.suffix and file.is_file())):
        if not file.is_file():
            raise UsageError(f"there is no {file} to check")
        if not (exercise := course.exercise_of(file)):
            raise UsageError(
                f"{file} must have a name that starts with its exercise's, as day11_mine.cu does"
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
        raise UsageError(f"{course.shown(exercise.lesson)} marks nothing to practise")
    name, definitions = build.choose_backend(backend)
    card = build.Build(build.install_tools(), name, definitions) if name == "gpu" else None
    return _watch(exercise, file, card) if watches else _check_once(exercise, file, card)


def _watch(exercise: Exercise, file: Path, card: build.Build | None) -> int:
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


def _check_once(exercise: Exercise, file: Path, card: build.Build | None) -> int:
    content = file.read_bytes()
    print(f"Checking {course.shown(file)}", flush=True)
    has_run = False
    try:
        with tempfile.TemporaryDirectory() as scratch:
            status = _examine(exercise, file, card, Path(scratch))
        has_run = True
    except UsageError as error:  # whatever is wrong with the file, it is no pass
        print(f"ladder: {error}", file=sys.stderr)
        status = WRONG_RESULT
    if status == MachineError.status:
        print("\nNot judged, because a run was cut short. It is neither right nor wrong yet.", flush=True)
        return status
    if status:
        print(f"\nNot yet. For a hint: {practice.command('hint', exercise)}", flush=True)
        explain = shlex.join([course.LAUNCHER, "explain", str(course.shown(file))])
        if has_run:
            print(f"To look at one case: {explain} --size ... --block ...", flush=True)
        return WRONG_RESULT
    progress.record_pass(exercise, file, content)
    print(f"\nPassed {exercise.short_name}. Compare yours with {course.shown(exercise.lesson)}.", flush=True)
    return 0


def _examine(exercise: Exercise, file: Path, card: build.Build | None, scratch: Path) -> int:
    """Returns the exit status."""
    budgets = markers.budgets(exercise)
    program = compiling.compile_lesson(file, exercise, scratch)
    diagnosis = diagnose(program, ["--rung", ",".join(budgets)])
    if not diagnosis.counted_rungs and diagnosis.ending.status >= 0 and not diagnosis.ending.stopped_after:
        print(diagnosis.ending.output, end="", file=sys.stderr)
        raise UsageError(f"its main() must keep the lesson's rungs: {', '.join(budgets)}")

    # The tracer goes first, so that a kernel which would hang or crash never reaches a card.
    is_safe = not diagnosis.findings and diagnosis.ending.status == 0
    right = [rung for rung in budgets if is_safe and not diagnosis.first_wrong(rung)]
    runner = on_card.build_on_card(exercise, file, card) if card and right else program.path
    awkward = verdicts.at_awkward_sizes(runner, right, scratch) if right else {}

    by_rung = verdicts.judge(diagnosis, budgets, awkward)
    verdicts.show(by_rung, diagnosis)
    outcomes = {verdict.is_met for own in by_rung.values() for verdict in own}
    if card and (timed := [rung for rung, verdict in awkward.items() if verdict.is_met]):
        print()
        outcomes.add(on_card.time_beside_ours(exercise, runner, card, timed) == 0)
    if False in outcomes or diagnosis.findings or not (is_safe or diagnosis.ending.stopped_after):
        return WRONG_RESULT
    return MachineError.status if None in outcomes else 0
