"""The tracer's findings, with its sites turned into lines and names."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .compiling import Program, UnsetVariable

_ALLOCATED = re.compile(
    r"\bcuda(?:Malloc|HostAlloc|GetSymbolAddress)\w*\s*\([^&,]*&\s*\(?([\w.]+(?:->\w+)?)\)?\s*\)?\s*,"
)


@dataclass(frozen=True)
class Place:
    file: Path
    line: int
    deed: str


@dataclass(frozen=True)
class Finding:
    kind: str
    summary: str
    places: tuple[Place, ...]
    cure: str
    is_note: bool = False
    kernel: str = ""
    rung: str = ""
    options: str = ""  # that repeat the run which showed it

    @property
    def lines(self) -> frozenset[tuple[Path, int]]:
        return frozenset((place.file, place.line) for place in self.places)


def read_findings(report: Mapping[str, Any], program: Program) -> list[Finding]:
    found = [_unset_variable(variable) for variable in program.unset_variables]
    for stored in report["findings"]:
        run, kernel = report["runs"][stored["run"]], program.sites.get(stored["kernel"])
        places = tuple(_place(place, program) for place in stored["places"])
        options = f"--size {run['case']} --block {run['block']}" if run["elements"] else ""
        name = kernel.function.name if kernel else ""
        found.append(
            Finding(
                stored["kind"],
                stored["summary"],
                places,
                stored["cure"],
                stored["is_note"],
                name,
                run["rung"],
                options,
            )
        )
    return _without_echoes(found)


def _without_echoes(found: Sequence[Finding]) -> list[Finding]:
    """One fault shows at several sites of a line. A read that loses its race also finds nothing written."""
    kept: dict[tuple[str, frozenset[tuple[Path, int]]], Finding] = {}
    racing = {line for one in found if one.kind == "race" and not one.is_note for line in one.lines}
    for finding in sorted(found, key=lambda finding: finding.is_note):
        if not (finding.kind == "uninitialized" and finding.lines <= racing):
            kept.setdefault((finding.kind, finding.lines), finding)
    return list(kept.values())


def _place(stored: Mapping[str, Any], program: Program) -> Place:
    def fill_in(blank: re.Match[str]) -> str:
        site = program.sites.get(int(blank[2]))
        if not site:
            return "an array" if blank[1] == "array" else "an earlier call"
        if blank[1] == "line":
            return f"line {site.line}"
        named = _ALLOCATED.findall(source_line(program, site.file, site.line))
        return f"`{named[0]}`" if len(named) == 1 else f"the array from line {site.line}"

    site, deed = program.sites.get(stored["site"]), re.sub(r"\{(line|array):(\d+)\}", fill_in, stored["deed"])
    return Place(site.file, site.line, deed) if site else Place(next(iter(program.sources)), 0, deed)


def source_line(program: Program, file: Path, line: int) -> str:
    lines = program.sources.get(file, [])
    return lines[line - 1] if 0 < line <= len(lines) else ""


def _unset_variable(variable: UnsetVariable) -> Finding:
    place = Place(
        variable.site.file, variable.site.line, f"every thread that gets here reads `{variable.name}`"
    )
    cure = "A local variable starts as rubbish. Give it a value where it is declared."
    return Finding("uninitialized", "A variable that is used before it is set", (place,), cure)
