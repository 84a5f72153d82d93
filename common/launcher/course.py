"""The exercises, as the top-level CMakeLists.txt lists them."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .errors import UsageError
from .results import Case

ROOT = Path(__file__).resolve().parents[2]
_STAMP = ROOT / "installed.txt"  # from common/cmake/Install.cmake
INSTALLED = _STAMP.exists()
LAUNCHER = "ladder" if INSTALLED else "./ladder"  # as the user types it
_ENTRY = re.compile(r"^ladder_exercise\((\S+)\s+FAMILY\s+(\w+)(?:\s+USES([\w\s]+))?\s*\)", re.MULTILINE)


def home() -> Path:
    """Where results, charts and practice are written."""
    return Path(os.environ.get("LADDER_HOME") or (Path.cwd() if INSTALLED else ROOT))


def workshop() -> Path:
    """Where build/ and .venv go. An installed file keeps its old date, so each installation starts afresh."""
    if not INSTALLED:
        return ROOT
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "cuda-ladder" / hashlib.sha256(os.fsencode(ROOT) + _STAMP.read_bytes()).hexdigest()[:12]


def require_own_folder(folder: Path) -> None:
    if INSTALLED and folder.resolve().is_relative_to(ROOT):
        raise UsageError(f"{folder} is part of the installation; work in a folder of your own")


def require_clone(purpose: str) -> None:
    if INSTALLED:
        raise UsageError(f"{purpose} needs a clone of the course, and this is an installation")


def practice_folder() -> Path:
    return home() / "practice"


def shown(path: Path) -> Path:
    """As short as it can be and still lead there from the user's folder."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


@dataclass(frozen=True)
class Exercise:
    folder: Path
    family: str
    uses: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def short_name(self) -> str:
        """day13, or a project's whole name."""
        return re.sub(r"^(day\d+)_.*", r"\1", self.name)

    @property
    def lesson(self) -> Path:
        return self.folder / f"{self.name}.cu"

    def title(self) -> str:
        """Its README's heading, without the day's number."""
        readme = self.folder / "README.md"
        heading = readme.read_text(encoding="utf-8").partition("\n")[0] if readme.exists() else ""
        return heading.lstrip("# ").split(": ", 1)[-1]

    def source_hash(self) -> str:
        """The hash that common/cmake/WriteIdentity.cmake builds into the program."""
        patterns = ("[a-z]*.cuh", "[a-z]*.[ch]pp", "picture.cu", "ceiling.cu")
        beside = [path for pattern in patterns for path in self.folder.glob(pattern)]
        sources = sorted([self.lesson, *beside], key=str)
        digests = "".join(hashlib.sha256(source.read_bytes()).hexdigest() for source in sources)
        return hashlib.sha256(digests.encode()).hexdigest()[:16]

    def edited_since(self, cases: Sequence[Case]) -> bool:
        current = self.source_hash()
        return any(case.source_hash != current for case in cases)


def exercises() -> list[Exercise]:
    entries = _ENTRY.findall((ROOT / "CMakeLists.txt").read_text(encoding="utf-8"))
    return [Exercise(ROOT / folder, family, tuple(uses.split())) for folder, family, uses in entries]


def select(names: Sequence[str]) -> list[Exercise]:
    """The exercises that the names stand for, once each and in the course's order."""
    course = exercises()
    chosen = {exercise for name in names for exercise in _matching(name, course)}
    return [exercise for exercise in course if exercise in chosen]


def select_one(names: Sequence[str], command: str, example: str = "day01") -> Exercise:
    chosen = select(names)
    if len(chosen) != 1:
        raise UsageError(f"{command} takes one exercise, as in {LAUNCHER} {command} {example}")
    return chosen[0]


def exercise_of(file: Path) -> Exercise | None:
    """The exercise that a file is a version of, by its name, as in day11_mine.cu, or else by its folder."""
    stem, course = re.sub(r"^day(\d)(?!\d)", r"day0\1", file.stem.lower()), exercises()
    named = [one for one in course if re.match(rf"{one.short_name}(?!\d)|{one.name}", stem)]
    beside = [one for one in course if one.folder == file.absolute().parent]
    return max(named or beside, key=lambda one: len(one.name), default=None)


def _matching(typed: str, course: list[Exercise]) -> list[Exercise]:
    name = Path(typed).name or typed  # a shell completes a folder as ./day01_vecadd/
    exact = [exercise for exercise in course if name in ("all", exercise.name, exercise.family)]
    if exact:
        return exact
    # day1 is the first day, not the start of day10.
    start = re.sub(r"^day([1-9])$", r"day0\1", name)
    starting = [exercise for exercise in course if exercise.name.startswith(start)]
    if not starting:
        advice = "a file goes after --input" if Path(typed).is_file() else f"{LAUNCHER} list shows them"
        raise UsageError(f"no exercise or family is named {typed!r}; {advice}")
    if len(starting) > 1:
        raise UsageError(f"{typed!r} could be {', '.join(exercise.name for exercise in starting)}")
    return starting
