"""./ladder hint: shows one more step of an exercise's hints.md each time."""

from __future__ import annotations

import re
from pathlib import Path

from . import course, progress
from .course import Exercise
from .errors import UsageError


def steps(exercise: Exercise) -> list[str]:
    """The items of the numbered list, with their lines broken as in the file."""
    text = _file(exercise).read_text(encoding="utf-8") if _file(exercise).exists() else ""
    items = re.split(r"^\d+\. ", text, flags=re.MULTILINE)[1:]
    return [re.sub(r"^ {1,3}", "", item, flags=re.MULTILINE).strip() for item in items]


def show_next(exercise: Exercise) -> int:
    """The earlier steps come too, since each builds on the last."""
    hints = steps(exercise)
    if not hints:
        raise UsageError(f"{exercise.name} has no hints")
    count = progress.record_hint(exercise, len(hints))
    for number, hint in enumerate(hints[: count or 1], 1):
        print(f"Hint {number} of {len(hints)}\n{hint}\n")
    if count is None:
        print(f"The other hints are in {course.shown(_file(exercise))}")
    elif count < len(hints):
        print("Run this command again for the next hint.")
    else:
        print(f"That was the last hint. Our solution is in {course.shown(exercise.lesson)}")
    return 0


def _file(exercise: Exercise) -> Path:
    return exercise.folder / "hints.md"
