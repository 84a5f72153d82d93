"""./ladder practice: gives the learner a copy of a lesson with its marked solutions taken out."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from pathlib import Path

from . import atomic, course, markers, progress
from .course import Exercise
from .errors import UsageError
from .lessons import clangd


def practice_file(exercise: Exercise, folder: Path | None = None) -> Path:
    """Absolute, and it may not exist. `folder` is --dir."""
    return (folder or course.practice_folder()).absolute() / exercise.lesson.name


def command(verb: str, exercise: Exercise, folder: Path | None = None) -> str:
    """As the learner should type it."""
    words = [course.LAUNCHER, verb, exercise.short_name]
    if folder:
        words += ["--dir", f"./{folder}" if str(folder).startswith("-") else str(folder)]
    return shlex.join(words)


def start(names: Sequence[str], folder: Path | None) -> int:
    exercises = course.select(names)
    _require_practice_folder(practice_file(exercises[0], folder).parent)
    starters = {exercise: _starter(exercise) for exercise in exercises}
    for exercise, content in starters.items():
        _write(exercise, content, practice_file(exercise, folder))

    first = exercises[0]
    print(
        "\nWrite the code under each 'practice:' comment. A budget limits how much your code may do.\n"
        "Its counts of memory accesses are for every 32 elements."
    )
    print(f"The lesson:   {course.shown(first.folder)}, with its README and headers")
    print(f"To check it:  {command('check', first, folder)}")
    print(f"For a hint:   {command('hint', first)}")
    return 0


def is_unchanged(exercise: Exercise, content: bytes) -> bool:
    """Whether a practice file is still as `start` wrote it."""
    return content == _starter(exercise)


def _require_practice_folder(folder: Path) -> None:
    """In a lesson's folder the file would be the lesson itself, or would include another day's headers."""
    course.require_own_folder(folder)
    if folder.is_dir():
        if any(folder.samefile(exercise.folder) for exercise in course.exercises()):
            raise UsageError(f"{course.shown(folder)} is a lesson's folder; give --dir one of your own")
    elif folder.exists() or folder.is_symlink():
        raise UsageError(f"{course.shown(folder)} is not a folder")


def _starter(exercise: Exercise) -> bytes:
    lesson = markers.lesson_text(exercise)
    if not markers.regions(lesson, str(exercise.lesson)):
        raise UsageError(f"{course.shown(exercise.lesson)} has no part that is marked for practice")
    return markers.starter(lesson).encode(errors="surrogateescape")


def _write(exercise: Exercise, content: bytes, file: Path) -> None:
    try:
        is_new = atomic.create(file, content)
    except OSError as error:
        raise UsageError(f"{course.shown(file)} cannot be written: {error.strerror}") from error
    if is_new:
        print(f"Wrote {course.shown(file)}")
    else:
        print(f"Kept {course.shown(file)}, which exists. To start again, move it away and repeat this.")
    clangd.describe(file, [exercise.folder])
    if file != practice_file(exercise):  # where `list` would not look
        progress.record_start(exercise, file)
