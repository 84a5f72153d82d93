"""./ladder run: build, run and chart exercises."""

from __future__ import annotations

import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from . import build, charting, course
from .errors import WRONG_RESULT, UsageError
from .predict import beside


def run(names: Sequence[str], backend: str | None, options: Sequence[str]) -> int:
    exercises = course.select(names)
    flags = {option.partition("=")[0] for option in options}
    if len(exercises) > 1 and (
        clashing := [flag for flag in flags if flag.startswith(("--json", "--output"))]
    ):
        raise UsageError(f"{min(clashing)} names one file, so it takes one exercise")
    if "--record" in flags and backend == "cpu":
        raise UsageError("--record needs a GPU: the CPU back end measures no time")

    cmake = build.install_tools()
    programs = build.Build(cmake, *build.choose_backend("gpu" if "--record" in flags else backend))
    programs.make([exercise.name for exercise in exercises], {use for one in exercises for use in one.uses})

    statuses: dict[str, int] = {}
    written: list[Path] = []
    for exercise in exercises:
        if statuses:
            print(flush=True)
        before = _results_files(exercise)
        status = statuses[exercise.name] = _run_program(programs.folder / exercise.name, options)
        if status == 0 or programs.backend == "gpu":  # a recorded card's chart would look like success
            written += [path for path, stamp in _results_files(exercise).items() if before.get(path) != stamp]
        if status == UsageError.status:  # the command has to be typed again anyway
            break
    if written:
        charting.chart(written)
    for exercise in exercises if programs.backend == "cpu" else ():
        if statuses.get(exercise.name) == 0:
            beside.after_run(exercise, options)

    wrong = [name for name, status in statuses.items() if status == WRONG_RESULT]
    if wrong and len(exercises) > 1:
        print(f"\nWrong: {', '.join(wrong)}")
    return WRONG_RESULT if wrong else max(statuses.values())


def _run_program(program: Path, options: Sequence[str]) -> int:
    return status_of(program, subprocess.run([program, *options], check=False).returncode)


def status_of(program: Path, status: int) -> int:
    """A program that a signal ended counts as wrong."""
    if status >= 0:
        return status
    if -status != signal.SIGPIPE:
        print(f"{program.name} was ended by {signal.Signals(-status).name}", file=sys.stderr)
    return WRONG_RESULT


def _results_files(exercise: course.Exercise) -> dict[Path, tuple[int, int]]:
    """The program picks the folder, from its device's name. A changed stamp shows which."""
    folders = (course.home() / "results", course.home() / "results" / "local")
    paths = [path for folder in folders for path in folder.glob(f"*/{exercise.name}.json")]
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in paths}
