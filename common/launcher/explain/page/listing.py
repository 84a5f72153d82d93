"""Chooses the lines of source that the page carries."""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import Any

from ... import markers
from ...course import shown
from ...errors import UsageError
from ...programs.ir import Span
from ...wording import printable
from ..program import Program

_MOST_LINES_OF_WHOLE_FILE = 2000
_CONTEXT_LINES = 2


class Listing:
    """The first file is shown whole unless it is very long. Of the others, only what is referred to is."""

    def __init__(self, program: Program) -> None:
        self._program = program
        first, lines = next(iter(program.sources.items()))
        is_whole = len(lines) <= _MOST_LINES_OF_WHOLE_FILE
        self._wanted = {first: set(range(1, len(lines) + 1)) if is_whole else set()}

    def place(self, file: Path, line: int) -> dict[str, int]:
        return {
            "file": self._want(file, range(line - _CONTEXT_LINES, line + _CONTEXT_LINES + 1)),
            "line": line,
        }

    def span(self, span: Span) -> dict[str, int]:
        return {
            "file": self._want(span.file, span.lines),
            "first": span.lines.start,
            "last": span.lines.stop - 1,
        }

    def describe(self) -> list[dict[str, Any]]:
        return [self._file(file, numbers) for file, numbers in self._wanted.items()]

    def _want(self, file: Path, numbers: range) -> int:
        """Returns the file's index in the page."""
        self._wanted.setdefault(file, set()).update(numbers)
        return list(self._wanted).index(file)

    def _file(self, file: Path, numbers: set[int]) -> dict[str, Any]:
        lines = self._program.sources.get(file, [])
        hidden = _practice_comments(lines)
        return {
            # A page is passed on, so it names no folder outside the current one.
            "name": printable(file.name if shown(file).is_absolute() else str(shown(file))),
            "lines": [
                {
                    "line": number,
                    "text": printable(text),
                    "follows_gap": number > 1 and number - 1 not in numbers,
                }
                for number, text in enumerate(lines, 1)
                if number in numbers and number not in hidden and (text or number < len(lines))
            ],
        }


def _practice_comments(lines: list[str]) -> set[int]:
    """The numbers of the lines that only tell `./ladder practice` what to leave out."""
    numbers = set()
    with contextlib.suppress(UsageError):  # In a user's program, a comment may only look like a marker.
        for region in markers.regions("\n".join(lines)):
            start = max(index for index in range(region.solution.start) if "// practice:" in lines[index])
            numbers |= {*range(start + 1, region.solution.start + 1), region.solution.stop + 1}
    return numbers
