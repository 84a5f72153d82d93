"""./ladder run: build, run and chart lessons."""

from __future__ import annotations

import importlib.util
import signal
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from . import build, charting, course, peer, progress
from .errors import WRONG_RESULT, MachineError, UsageError
from .lessons.lesson import Lesson
from .predict import beside

_PYTORCH = "--pytorch"  # The launcher takes this option, so a program never sees it.


def run(names: Sequence[str], backend: str | None, options: Sequence[str]) -> int:
    exercises = course.select(names)
    flags = {option.partition("=")[0] for option in options}
    if len(exercises) > 1 and (
        clashing := [flag for flag in flags if flag.startswith(("--json", "--output"))]
    ):
        raise UsageError(f"{min(clashing)} names one file, so it takes one exercise")
    if "--record" in flags and backend == "cpu":
        raise UsageError("--record needs a GPU: the CPU back end measures no time")
    _require_pytorch([Lesson.of(one) for one in exercises], options)

    programs = build.for_machine(build.choose_gpu("gpu" if "--record" in flags else backend))
    programs.make([one.name for one in exercises], {need for one in exercises for need in one.uses().needs})
    return _run_all(
        [(Lesson.of(one), programs.folder / one.name) for one in exercises], programs.backend, options
    )


def run_file(lesson: Lesson, backend: str | None, options: Sequence[str]) -> int:
    if lesson.exercise and lesson.is_the_courses:
        return run([lesson.exercise.name], backend, options)
    if "--record" in options:
        raise UsageError("--record is for the course's own lessons; yours is stored under results/local")
    _require_pytorch([lesson], options)
    machine = build.choose_gpu(backend)
    lesson = replace(lesson, name=progress.record_own_lesson(lesson.file, lesson.name))
    return _run_all([(lesson, lesson.build_program(machine))], "gpu" if machine else "cpu", options)


def _run_all(built: Sequence[tuple[Lesson, Path]], backend: str, options: Sequence[str]) -> int:
    statuses: dict[str, int] = {}
    written: list[Path] = []
    with_pytorch, options = _PYTORCH in options, [option for option in options if option != _PYTORCH]
    for lesson, program in built:
        if statuses:
            print(flush=True)
        before = _results_files(lesson.name)
        if with_pytorch:
            status = status_of(program, peer.run_beside([program, *options], _pytorch_for(lesson, backend)))
        else:
            status = _run_program(program, options)
        statuses[lesson.name] = status
        if {"-h", "--help"} & set(options) and lesson.pytorch_file.is_file():
            print(f"{course.LAUNCHER} run also takes {_PYTORCH}, which checks and times PyTorch too.")
        if status == 0 or backend == "gpu":  # a recorded card's chart would look like success
            written += [
                path for path, stamp in _results_files(lesson.name).items() if before.get(path) != stamp
            ]
        if status == UsageError.status:  # the command has to be typed again anyway
            break
    if written:
        charting.chart(written)
    for lesson, _ in built if backend == "cpu" else ():
        if statuses.get(lesson.name) == 0:
            beside.after_run(lesson, options)

    wrong = [name for name, status in statuses.items() if status == WRONG_RESULT]
    if wrong and len(built) > 1:
        print(f"\nWrong: {', '.join(wrong)}")
    return WRONG_RESULT if wrong else max(statuses.values())


def _run_program(program: Path, options: Sequence[str]) -> int:
    return status_of(program, subprocess.run([program, *options], check=False).returncode)


def _require_pytorch(lessons: Sequence[Lesson], options: Sequence[str]) -> None:
    """A missing file or package is reported before the build, which is slow."""
    if _PYTORCH not in options:
        return
    for lesson in lessons:
        if not lesson.pytorch_file.is_file():
            ready = (one.name for one in course.exercises() if Lesson.of(one).pytorch_file.is_file())
            raise UsageError(
                f"{_PYTORCH} works for {', '.join(ready)}. For {lesson.name} it needs "
                f"{course.shown(lesson.pytorch_file)}, and docs/python.md shows how to write one"
            )
    if not importlib.util.find_spec("torch"):
        raise MachineError(
            f"{_PYTORCH} needs PyTorch; install it with: {sys.executable} -m pip install torch"
        )


def _pytorch_for(lesson: Lesson, backend: str) -> peer.Peer:
    from .with_pytorch import PyTorch  # It imports torch, which nothing else needs.

    return PyTorch(course.shown(lesson.pytorch_file), backend)


def status_of(program: Path, status: int) -> int:
    """A program that a signal ended counts as wrong."""
    if status >= 0:
        return status
    if -status != signal.SIGPIPE:
        print(f"{program.name} was ended by {signal.Signals(-status).name}", file=sys.stderr)
    if -status == signal.SIGSEGV:
        print(
            "Does the host read an array that is on the GPU? A reference needs host_copy(array).",
            file=sys.stderr,
        )
    return WRONG_RESULT


def _results_files(name: str) -> dict[Path, tuple[int, int]]:
    """The program picks the folder, from its device's name. A changed stamp shows which."""
    folders = (course.home() / "results", course.home() / "results" / "local")
    paths = [path for folder in folders for path in folder.glob(f"*/{name}.json")]
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in paths}
