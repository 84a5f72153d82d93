"""Keeps the counts in the READMEs current.

`<!-- counts: EXERCISE -->` opens that exercise's table, and `<!-- counts: EXERCISE RUNG -->` one rung's whole
explanation. `<!-- end counts -->` closes either.
"""

from __future__ import annotations

import re
from pathlib import Path

from .. import atomic, course, markdown
from ..course import Exercise
from ..errors import UsageError
from . import annotated, report
from .diagnosis import Diagnosis

_MARKED = re.compile(r"(<!-- counts: (\w+)(?: (\w+))? -->\n)(?:(?!<!--).)*(<!-- end counts -->)", re.DOTALL)


def outdated(exercise: Exercise, diagnosis: Diagnosis, root: Path) -> dict[Path, str]:
    """The documents that have other counts for this exercise, each with the text that it should have."""

    def refresh(marked: re.Match[str]) -> str:
        start, name, rung, end = marked.groups()
        if name != exercise.name:
            return marked[0]
        return f"{start}{_explanation(diagnosis, rung) if rung else _table(exercise, diagnosis)}\n{end}"

    changed = {}
    for path in markdown.documents(root):
        text = path.read_text(encoding="utf-8", errors="surrogateescape")
        if len(_MARKED.findall(text)) != text.count("<!-- counts:"):
            raise UsageError(f"{course.shown(path)}: a counts comment is misspelt, or has no end of its own")
        if (fresh := _MARKED.sub(refresh, text)) != text:
            changed[path] = fresh
    return changed


def update(exercise: Exercise, diagnosis: Diagnosis) -> None:
    for path, text in outdated(exercise, diagnosis, course.home()).items():
        atomic.replace(path, text.encode(errors="surrogateescape"))
        print(f"Updated the counts in {course.shown(path)}")


def _table(exercise: Exercise, diagnosis: Diagnosis) -> str:
    headings, *rows = report.summary_rows(diagnosis)
    table = markdown.table([heading.capitalize() for heading in headings], rows)
    return f"{table}\n\nFrom `./ladder explain {exercise.short_name}`. {report.summary_caption(diagnosis)}"


def _explanation(diagnosis: Diagnosis, rung: str) -> str:
    kernels = [kernel for run in diagnosis.counted_rungs if run.rung == rung for kernel in run.kernels]
    if not kernels:
        raise UsageError(f"a counts comment names the rung {rung}, which launched nothing")
    texts = (annotated.describe(kernel, diagnosis.program) for kernel in kernels)
    return "```text\n" + "\n\n".join(texts) + "\n```"
