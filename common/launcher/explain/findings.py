"""The tracer's findings, with its sites turned into lines and names."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..programs.ir import Span
from . import names
from .program import Program, UnsetVariable

# Each kind can be the cause of those after it.
_WORST_FIRST = ("launch", "out_of_bounds", "misaligned", "barrier", "race", "uninitialized")


@dataclass(frozen=True)
class Place:
    file: Path
    line: int
    action: str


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
    block: int = 0

    @property
    def lines(self) -> frozenset[tuple[Path, int]]:
        return frozenset((place.file, place.line) for place in self.places)


def read_findings(report: Mapping[str, Any], program: Program) -> list[Finding]:
    found = [_unset_variable(variable) for variable in program.unset_variables]
    for stored in report["findings"]:
        section, function = report["sections"][stored["section"]], program.functions.get(stored["symbol"])
        counted = next((each for each in section["kernels"] if each["symbol"] == stored["symbol"]), None)
        span, labels = function.span if function else None, section["labels"]
        places = tuple(_place(place, counted, span, program) for place in stored["places"])
        has_size = labels.get("elements", "0") != "0"
        options = f"--size {labels['case']} --block {labels['block']}" if has_size else ""
        found.append(
            Finding(
                stored["kind"],
                stored["summary"],
                places,
                stored["cure"],
                stored["is_note"],
                span.name if span else "",
                labels.get("rung", ""),
                options,
                int(labels.get("block", 0)),
            )
        )
    return sorted(_without_echoes(found), key=_urgency)


def _urgency(finding: Finding) -> int:
    return _WORST_FIRST.index(finding.kind) if finding.kind in _WORST_FIRST else len(_WORST_FIRST)


def _without_echoes(found: Sequence[Finding]) -> list[Finding]:
    """One fault shows at several sites of a line. A read that loses its race also finds nothing written."""
    kept: dict[tuple[str, frozenset[tuple[Path, int]]], Finding] = {}
    racing = {line for one in found if one.kind == "race" and not one.is_note for line in one.lines}
    for finding in sorted(found, key=lambda finding: finding.is_note):
        if not (finding.kind == "uninitialized" and finding.lines <= racing):
            kept.setdefault((finding.kind, finding.lines), finding)
    return list(kept.values())


def _place(
    stored: Mapping[str, Any], counted: Mapping[str, Any] | None, kernel: Span | None, program: Program
) -> Place:
    text = names.with_parameters(stored, counted, program) if counted else stored["deed"]
    site, action = program.sites.get(stored["site"]), names.fill_in(text, program, kernel)
    return Place(site.file, site.line, action) if site else Place(next(iter(program.sources)), 0, action)


def _unset_variable(variable: UnsetVariable) -> Finding:
    place = Place(
        variable.site.file, variable.site.line, f"every thread that gets here reads `{variable.name}`"
    )
    cure = "A local variable starts with an undefined value. Give it a value where it is declared."
    return Finding("uninitialized", "A variable that is used before it is set", (place,), cure)
