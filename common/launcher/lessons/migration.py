"""Brings a practice file from an earlier release up to date. It keeps a backup, and the learner's text."""

from __future__ import annotations

import itertools
import os
import re
import shutil
import sys
from collections.abc import Sequence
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


def bring_up_to_date(file: Path, exercise: Exercise, folders: Sequence[Path] = ()) -> None:
    """The learner's own headers are updated with it. They lie beside it, or in `folders`."""
    own = list(sources.gather(file, folders))
    gone = [
        name
        for name in (_OLD_HEADER, *renames.HEADERS.get(exercise.name, {}))
        if not (exercise.folder / name).exists()
    ]
    if any(
        path.name in gone for path in own
    ):  # The learner has a header of that name, so the file is not ours.
        return
    own = [path for path in own if path.parent != exercise.folder or path == own[0]]
    texts = [path.read_bytes().decode(errors="surrogateescape") for path in own]
    for path, old, new in zip(own, texts, migrated(texts, exercise)):
        if new != old:
            _replace(path, exercise, *(text.encode(errors="surrogateescape") for text in (old, new)))


def _replace(file: Path, exercise: Exercise, old: bytes, new: bytes) -> None:
    backups = (file.with_name(f"{file.name}.bak{number or ''}") for number in itertools.count())
    try:
        backup = next(path for path in backups if atomic.create(path, old))
        shutil.copymode(file, backup)
        shutil.copymode(backup, atomic.replace(Path(os.path.realpath(file)), new))
    except OSError as error:
        raise UsageError(
            f"{course.shown(file)} is from an earlier release, and cannot be updated there: {error.strerror}"
        ) from error
    progress.record_migration(exercise, old, new)
    print(
        f"{course.shown(file)} was from an earlier release, and has been brought up to date. Your own code "
        f"is kept, and the file as it was is {course.shown(backup)}",
        file=sys.stderr,
    )


def migrated(texts: list[str], exercise: Exercise) -> list[str]:
    """They are a practice file's text, and then those of its own headers."""
    whole, fresh = "\n".join(texts), [_with_new_headers(text, exercise) for text in texts]
    lacks_problem = _lacks_problem(whole, exercise)
    if fresh == texts and not lacks_problem:
        return texts
    fresh = [_renamed(text, cpp_text.words_in(whole), exercise) for text in fresh]
    if lacks_problem:  # A header is read before the code that includes it, so it is the better home.
        home = max(at for at, text in enumerate(fresh) if _includes_of_course(text, exercise))
        fresh[home] = _with_problem(fresh[home], exercise)
    return [
        re.sub(rf'#[ \t]*include[ \t]*"{_OLD_HEADER}"[ \t]*(\r?\n)?', "", text) if lacks_problem else text
        for text in fresh
    ]


def _with_new_headers(text: str, exercise: Exercise) -> str:
    for line in reversed(_includes(text)):
        if now := renames.HEADERS.get(exercise.name, {}).get(line[1][1:-1]):
            text = f'{text[: line.start(1)]}"{now}"{text[line.end(1) :]}'
    return text


def _includes(text: str) -> list[re.Match[str]]:
    code = cpp_text.code_only(text)
    return [line for line in _INCLUDE.finditer(text) if "#" in code[line.start() : line.end()]]


def _renamed(text: str, words: set[str], exercise: Exercise) -> str:
    names = renames.NAMES.get(exercise.name, {})
    for old, new in names.items() if words & names.keys() else ():  # Otherwise it has the new names already.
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
    return text[:place] + added.replace("\n", "\r\n" if "\r\n" in text else "\n") + text[place:]
