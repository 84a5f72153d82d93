"""The exercises, and where the user's files go."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import includes
from .errors import UsageError
from .includes import Uses
from .results import Case

ROOT = Path(__file__).resolve().parents[2]
_STAMP = ROOT / "installed.txt"  # from common/cmake/Install.cmake, or from pip
INSTALLED = _STAMP.exists()
LAUNCHER = "ladder" if INSTALLED else "./ladder"  # as the user types it
_PLAIN_NAME = re.compile(r"\w+", re.ASCII)  # It becomes a CMake target.
_FAMILY = re.compile(rb"<!-- family: (\w+) -->")
RUNG_APART = "any_shape.cu"  # A rung whose many kernels would slow the lesson's rebuild has this file.
_BESIDE_LESSON = ("[a-z]*.cuh", "[a-z]*.[ch]pp", "picture.cu", "ceiling.cu", RUNG_APART)


def home() -> Path:
    """Where results, charts and practice are written."""
    return Path(os.environ.get("LADDER_HOME") or (Path.cwd() if INSTALLED else ROOT))


def workshop() -> Path:
    """Where build/ and .venv go. An installed file keeps its old date, so each installation starts afresh."""
    if not INSTALLED:
        return ROOT
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    identity = b"%s %s %d" % (os.fsencode(ROOT), _STAMP.read_bytes(), _STAMP.stat().st_mtime_ns)
    return cache / "cuda-ladder" / hashlib.sha256(identity).hexdigest()[:12]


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

    @property
    def family(self) -> str:
        """A day's README may name one."""
        named = _FAMILY.search(self._readme())
        return "projects" if self.folder.parent.name == "projects" else named[1].decode() if named else "days"

    def sources(self) -> list[Path]:
        return sorted({self.lesson, *files_beside(self.lesson)}, key=str)

    def uses(self) -> Uses:
        return includes.uses_of(self.sources())

    def title(self) -> str:
        """Its README's heading, without the day's number."""
        heading = self._readme().decode(errors="replace").partition("\n")[0].strip()
        return heading.lstrip("# ").split(": ", 1)[-1]

    def source_hash(self) -> str:
        """The build puts it into the program, and the program into its results."""
        digests = "".join(hashlib.sha256(source.read_bytes()).hexdigest() for source in self.sources())
        return hashlib.sha256(digests.encode()).hexdigest()[:16]

    def edited_since(self, cases: Sequence[Case]) -> bool:
        current = self.source_hash()
        return any(case.source_hash != current for case in cases)

    def _readme(self) -> bytes:
        readme = self.folder / "README.md"
        return readme.read_bytes() if readme.is_file() else b""


def files_beside(lesson: Path) -> list[Path]:
    """The other sources of a lesson that has a folder of its own name."""
    return [path for pattern in _BESIDE_LESSON for path in lesson.parent.glob(pattern)]


def exercises() -> list[Exercise]:
    """The days, and then the projects in the order of the reading log's entries."""
    entries = re.findall(r"(?m)^#.*/projects/(\w+)/", (ROOT / "docs" / "reading-log.md").read_text("utf-8"))
    projects = [*(ROOT / "projects" / name for name in entries), *sorted(ROOT.glob("projects/*"))]
    found = map(Exercise, dict.fromkeys([*sorted(ROOT.glob("day[0-9]*")), *projects]))
    return [one for one in found if _PLAIN_NAME.fullmatch(one.name) and one.lesson.is_file()]


def as_cmake() -> str:
    """A call of common/cmake/Exercise.cmake's ladder_exercise for each."""
    calls = []
    for exercise in exercises():
        uses = exercise.uses()
        libraries = [*uses.libraries, *["ladder_hopper"] * uses.is_for_hopper]
        libraries += ["ladder_openmp"] * ("openmp" in uses.needs)
        sources = (f"[=[{source.name}]=]" for source in exercise.sources())
        words = ["SOURCES", *sources, "LIBRARIES", *libraries, "NEEDS", *sorted(uses.needs)]
        calls.append(f"ladder_exercise({exercise.folder.relative_to(ROOT)} {' '.join(words)})")
    return "\n".join(calls)


def select(names: Sequence[str]) -> list[Exercise]:
    """The exercises that the names stand for, once each and in the course's order."""
    course = exercises()
    chosen = {exercise for name in names for exercise in _matching(name, course)}
    return [exercise for exercise in course if exercise in chosen]


def has_name(name: str) -> bool:
    return any(name in ("all", one.name, one.short_name, one.family) for one in exercises())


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
