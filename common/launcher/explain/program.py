"""A program that is built for the tracer, and what is known of its source."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..programs.ir import Function, Span
from .sources import Sources


@dataclass(frozen=True)
class Site:
    file: Path
    line: int
    function: Span
    column: int = 0


@dataclass(frozen=True)
class UnsetVariable:
    name: str
    site: Site


@dataclass(frozen=True)
class Program:
    path: Path  # run without LADDER_TRACE, it is the plain program
    sources: Sources
    functions: dict[str, Function]  # the user's device code, by mangled name
    library_folders: Sequence[Path]
    unset_variables: list[UnsetVariable]
    optimised_ptx: Sequence[Path] = ()
    sites: dict[int, Site] = field(default_factory=dict)  # by their numbers in the tracer's report

    def line_of(self, file: Path, number: int) -> str:
        lines = self.sources.get(file, [])
        return lines[number - 1] if 0 < number <= len(lines) else ""
