"""Brings a practice file from an earlier release up to date. It keeps a backup, and the learner's text."""

from __future__ import annotations

import itertools
import os
import re
import shutil
import sys
from pathlib import Path

from .. import atomic, course, cpp_text, markers, progress
from ..course import Exercise
from ..errors import UsageError
from ..explain import sources
from . import renames

_PROBLEM = re.compile(
    r"^// ---- The problem ----\n.*?^// ---- The solutions ----\n", re.MULTILINE | re.DOTALL
)
_INCLUDE = re.compile(
    r'^\ufeff?[ \t]*#[ \t]*include[ \t]*([<"][^>"]+[>"])[^\r\n]*(?:\r\n?|\n|$)', re.MULTILINE
)
_OLD_HEADER = "problem.hpp"


def bring_up_to_date(file: Path, exercise: Exercise) -> None:
    sources.read_lines(file)  # It refuses what is no source.
    old = file.read_bytes()
    text = old.decode(errors="surrogateescape")
    gone = [
        *renames.HEADERS.get(exercise.name, {}),
        *[_OLD_HEADER] * (not (exercise.folder / _OLD_HEADER).exists()),
    ]
    has_its_own = any((file.parent / name).exists() for name in gone)
    if has_its_own or (fresh := migrated(text, exercise)) == text:
        return
    new, real = fresh.encode(errors="surrogateescape"), Path(os.path.realpath(file))
    backups = (file.with_name(f"{file.name}.bak{number or ''}") for number in itertools.count())
    try:
        backup = next(path for path in backups if atomic.create(path, old))
        shutil.copymode(real, backup)
        shutil.copymode(backup, atomic.replace(real, new))
    except OSError as error:
        raise UsageError(
            f"{course.shown(file)} is from an earlier release, and cannot be updated there: {error.strerror}"
        ) from error
    progress.record_migration(exercise, old, new)
    print(
        f"{course.shown(file)} was from an earlier release, and has been brought up to date. Your own "
        f"code is kept, and the file as it was is {course.shown(backup)}",
        file=sys.stderr,
    )


def migrated(text: str, exercise: Exercise) -> str:
    fresh = text
    for line in reversed(_includes(text)):
        if now := renames.HEADERS.get(exercise.name, {}).get(line[1][1:-1]):
            fresh = f'{fresh[: line.start(1)]}"{now}"{fresh[line.end(1) :]}'
    if fresh != text:
        return _renamed(fresh, exercise)
    return _with_problem(_renamed(text, exercise), exercise) if _lacks_problem(text, exercise) else text


def _includes(text: str) -> list[re.Match[str]]:
    code = cpp_text.code_only(text)
    return [line for line in _INCLUDE.finditer(text) if "#" in code[line.start() : line.end()]]


def _renamed(text: str, exercise: Exercise) -> str:
    names, words = renames.NAMES.get(exercise.name, {}), cpp_text.words_in(text)
    for old, new in names.items():
        if new in words:  # The learner has a name of their own that is spelt so.
            text = cpp_text.replace_in_code(rf"\b{new}\b", f"my_{new}", text)
        text = cpp_text.replace_in_code(rf"\b{old}\b", new, text)
    for pattern, replacement in renames.CALLS.get(exercise.name, {}).items():
        text = cpp_text.replace_in_code(pattern, replacement, text)
    return text


def _lacks_problem(text: str, exercise: Exercise) -> bool:
    """A day's problem used to be in problem.hpp."""
    lesson, code = markers.lesson_text(exercise), cpp_text.code_only(text)
    name = re.search(r"Exercise<(\w+)>", lesson)
    if not name or not _PROBLEM.search(lesson) or not _includes_of_course(text, exercise):
        return False
    is_used, is_defined = (
        re.search(rf"\b{before}\s*{name[1]}\b", code) for before in (r"Exercise\s*<", r"(struct|class)\s")
    )
    return bool(is_used and not is_defined)


def _includes_of_course(text: str, exercise: Exercise) -> list[re.Match[str]]:
    named = ((line, line[1][1:-1]) for line in _includes(text))
    return [line for line, name in named if name == _OLD_HEADER or (exercise.folder / name).is_file()]


def _with_problem(text: str, exercise: Exercise) -> str:
    """It is copied from the lesson, and goes after the course's headers, since it may need them."""
    lesson, place = markers.lesson_text(exercise), _includes_of_course(text, exercise)[-1].end()
    present = {line[1] for line in _includes(text[:place])}
    added = "".join(line[0] for line in _includes(lesson) if line[1] not in present)
    added += "\n" + str(_PROBLEM.findall(lesson)[0])
    before = re.sub(rf'#[ \t]*include[ \t]*"{_OLD_HEADER}"[ \t]*(\r?\n)?', "", text[:place])
    return before + added.replace("\n", "\r\n" if "\r\n" in text else "\n") + text[place:]
