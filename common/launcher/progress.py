"""Keeps what the learner has done in practice/progress.json.

Trouble with that file is reported and stops no command, and a file that is not understood is left alone.
"""

from __future__ import annotations

import hashlib
import itertools
import json
import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from . import atomic, course
from .course import Exercise
from .wording import as_name

FORMAT = 1
_Json = dict[str, Any]


@dataclass(frozen=True)
class Pass:
    date: str
    file: Path
    sha256: str

    def edited_since(self) -> bool:
        """A file that has gone was not edited."""
        try:
            return _digest(self.file.read_bytes()) != self.sha256
        except (OSError, ValueError):
            return False


@dataclass(frozen=True)
class Entry:
    hints: int = 0
    started: Path | None = None  # a practice file outside the usual folder, or a lesson of the learner's own
    passed: Pass | None = None
    predicted: str = ""  # the best of the learner's rungs when they were last predicted, in words


def path() -> Path:
    return course.practice_folder() / "progress.json"


def load() -> dict[str, Entry]:
    """By the exercise's name."""
    try:
        return {name: _parse(entry) for name, entry in _read()["exercises"].items()}
    except (OSError, ValueError) as error:
        _report(error)
        return {}


def record_start(exercise: Exercise, file: Path) -> None:
    _update(exercise.name, lambda entry: entry.update(started=str(file.absolute())))


def record_hint(exercise: Exercise, available: int) -> int | None:
    """Counts one more as shown. Returns its number, from 1, or None if the count cannot be kept."""
    entry = _update(
        exercise.name, lambda entry: entry.update(hints=min(entry.get("hints", 0) + 1, available))
    )
    return entry["hints"] if entry else None


def record_pass(exercise: Exercise, file: Path, checked: bytes) -> None:
    """`checked` is what the file held when the check began, in case it has been saved again since."""
    passed = {
        "date": datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "file": str(file.absolute()),
        "sha256": _digest(checked),
    }
    _update(exercise.name, lambda entry: entry.setdefault("passed", {}).update(passed))


def record_prediction(name: str, figure: str) -> None:
    _update(name, lambda entry: entry.update(predicted=figure))


def record_migration(exercise: Exercise, old: bytes, new: bytes) -> None:
    """A pass still stands for a file that only the launcher has changed."""
    passed = load().get(exercise.name, Entry()).passed
    if passed and passed.sha256 == _digest(old):
        _update(exercise.name, lambda entry: entry["passed"].update(sha256=_digest(new)))


def record_own_lesson(file: Path, wanted: str, is_new: bool = False) -> str:
    """Returns the name of its results. That is `wanted`, unless the course or another lesson has it.

    A lesson may have been moved, so it takes over the name of one that has gone, unless it is new.
    """
    file, done = file.resolve(), load()
    own = own_lessons(done)
    for known in (name for name, path in own.items() if path == file):
        if not is_new:
            return known
        _update(known, lambda entry: entry.pop("started"))
    longer = f"{as_name(file.parent.name) if file.parent.name != wanted else 'my'}_{wanted}"
    names = itertools.chain([wanted, longer], (f"{longer}_{number}" for number in itertools.count(2)))
    ours = (name for exercise in course.exercises() for name in (exercise.name, exercise.family))
    taken = {*ours, *(done if is_new else own)}
    name = next(name for name in names if name not in taken)
    _update(name, lambda entry: entry.update(started=str(file)))
    return name


def own_lessons(done: Mapping[str, Entry]) -> dict[str, Path]:
    """Those that still exist, by name."""
    ours = {exercise.name for exercise in course.exercises()}
    started = {name: entry.started for name, entry in done.items() if name not in ours}
    return {name: file for name, file in started.items() if file and os.path.isfile(file)}  # noqa: PTH113


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _update(name: str, change: Callable[[_Json], None]) -> _Json | None:
    """Changes the JSON as it was read, so that a later release's keys survive."""
    try:
        with atomic.locked(path()):
            stored = _read()
            entry: _Json = stored["exercises"].setdefault(name, {})
            change(entry)
            behind_links = Path(os.path.realpath(path()))
            atomic.replace(behind_links, f"{json.dumps(stored, indent=1)}\n".encode())
    except (OSError, ValueError) as error:
        _report(error)
        return None
    return entry


def _read() -> _Json:
    try:
        content = path().read_bytes()
    except FileNotFoundError:
        content = b""
    try:
        stored = json.loads(content) if content.strip() else {"format": FORMAT}
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not JSON ({error})") from error
    if not isinstance(stored, dict) or "format" not in stored:
        raise ValueError("it is not a progress file")
    if stored["format"] != FORMAT:
        raise ValueError(f"it has format {stored['format']!r}, which this release does not know")
    if not isinstance(stored.setdefault("exercises", {}), dict):
        raise ValueError("its exercises are damaged")
    for name, entry in stored["exercises"].items():
        try:
            _parse(entry)
        except (KeyError, TypeError, AttributeError) as error:
            raise ValueError(f"its entry for {name!r} is damaged") from error
    return stored


def _parse(entry: _Json) -> Entry:
    hints, passed = entry.get("hints", 0), None
    if not isinstance(hints, int) or hints < 0:
        raise TypeError(hints)
    if "passed" in entry:
        stored = entry["passed"]
        passed = Pass(str(stored["date"]), Path(stored["file"]), str(stored["sha256"]))
    return Entry(
        hints, Path(entry["started"]) if "started" in entry else None, passed, str(entry.get("predicted", ""))
    )


def _report(error: OSError | ValueError) -> None:
    if isinstance(error, OSError):
        cause = f"{error.strerror}. LADDER_HOME can name another folder"
    else:
        cause = f"{error}. It is left as it is; fix it or move it away"
    print(f"ladder: no progress can be kept in {path()}: {cause}", file=sys.stderr)
