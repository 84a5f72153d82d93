"""Brings a practice file from an earlier release up to date. It keeps a backup, and the learner's text."""

from __future__ import annotations

import itertools
import os
import re
import shutil
import sys
from pathlib import Path

from .. import atomic, course, cpp_text, progress
from ..course import Exercise
from ..errors import UsageError
from ..explain import sources

_PROBLEM = re.compile(
    r"^// ---- The problem ----\n.*?^// ---- The solutions ----\n", re.MULTILINE | re.DOTALL
)
_INCLUDE = re.compile(
    r'^\ufeff?[ \t]*#[ \t]*include[ \t]*([<"][^>"]+[>"])[^\r\n]*(?:\r\n?|\n|$)', re.MULTILINE
)
_OLD_HEADER = '"problem.hpp"'

# What the lessons' headers have changed, for each exercise: patterns in the old code with their
# replacements, to be made in this order.
_CHANGES = {
    "day05_blur": {
        r"(launch_two_passes<\w+>)(?!\s*\()": r"[](Blur& b, unsigned n) { \1(b, n); }",
        r"(launch_two_passes<\w+>)\((\w+),": r"\1(\2.pictures, \2.column_sums,",
        r"\blaunch_fused\b(?!\s*\()": "[](Blur& b, unsigned n) { launch_fused(b, n); }",
        r"\blaunch_fused\((\w+),": r"launch_fused(\1.pictures,",
    },
    "day17_bfs": {r"\btry_leap\b": "try_running_ahead", r"\bleap\b": "fused_levels"},
}


def bring_up_to_date(file: Path, exercise: Exercise) -> None:
    sources.read_lines(file)  # It refuses what is no source.
    old = file.read_bytes()
    text = old.decode(errors="surrogateescape")
    if (file.parent / _OLD_HEADER.strip('"')).exists() or (fresh := migrated(text, exercise)) == text:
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
        f"{course.shown(file)} was from an earlier release, and now has the day's problem in it. Your own "
        f"code is kept, and the file as it was is {course.shown(backup)}",
        file=sys.stderr,
    )


def migrated(text: str, exercise: Exercise) -> str:
    """A day's problem used to be in problem.hpp, and is now copied in from the lesson."""
    lesson = exercise.lesson.read_text(encoding="utf-8", errors="surrogateescape")
    problem, code = _PROBLEM.search(lesson), cpp_text.code_only(text)
    name = re.search(r"Exercise<(\w+)>", lesson)
    if not problem or not name or not re.search(rf"\bExercise\s*<\s*{name[1]}\s*>", code):
        return text
    included = [line for line in _INCLUDE.finditer(text) if "#" in code[line.start() : line.end()]]
    # The problem goes after the last of the course's own headers, since it may need any of them.
    ours = [
        line for line in included if line[1] == _OLD_HEADER or (exercise.folder / line[1][1:-1]).is_file()
    ]
    if not ours or re.search(rf"\b(struct|class)\s+{name[1]}\b", code):
        return text

    ending = "\r\n" if "\r\n" in text else "\n"
    present = {line[1] for line in included if line.start() < ours[-1].end()}
    added = "".join(line[0] for line in _INCLUDE.finditer(lesson) if line[1] not in present)
    before, after = text[: ours[-1].end()], text[ours[-1].end() :]
    before = re.sub(rf"#[ \t]*include[ \t]*{_OLD_HEADER}[ \t]*(\r?\n)?", "", before)
    for pattern, replacement in _CHANGES.get(exercise.name, {}).items():
        after = cpp_text.replace_in_code(pattern, replacement, after)
    return before + f"{added}\n{problem[0]}".replace("\n", ending) + after
