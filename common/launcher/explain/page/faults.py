"""A finding for the page. A race becomes two threads, and what is missing between them."""

from __future__ import annotations

import re
from typing import Any

from ...wording import printable
from ..diagnosis import Diagnosis
from ..findings import Finding
from .listing import Listing

# common/simulator/analysis/race_verdicts.cpp and host_races.cpp word a place in this way.
_WHO_DOES_WHAT = re.compile(r"(.+?) ((?:reads|writes|updates) .*)", re.DOTALL)
_BARRIER = "__syncthreads()"


def describe(finding: Finding, diagnosis: Diagnosis, listing: Listing) -> dict[str, Any]:
    places = []
    for place in finding.places:
        parts = _WHO_DOES_WHAT.fullmatch(action := printable(place.action))
        places.append(
            {
                **listing.place(place.file, place.line),
                "who": parts[1] if parts else "",
                "action": parts[2] if parts else action,
                "text": printable(diagnosis.program.line_of(place.file, place.line).strip()),
            }
        )
    is_race = finding.kind == "race" and len(places) == 2
    return {
        "is_note": finding.is_note,
        "summary": printable(finding.summary),
        "cure": printable(finding.cure),
        "kernel": printable(finding.kernel),
        "rung": printable(finding.rung),
        "options": printable(finding.options),
        "places": places,
        "race": _race(finding, diagnosis) if is_race else None,
    }


def _race(finding: Finding, diagnosis: Diagnosis) -> dict[str, Any]:
    first, second = finding.places
    # Where the cure also offers an atomic, both threads write, and a barrier is seldom the right fix.
    lacks_barrier = _BARRIER in finding.cure and "atomic" not in finding.cure
    between = _barriers_between(finding, diagnosis) if lacks_barrier else None
    sentence = "Two threads use the same memory, and at least one writes. Either access can happen first"
    sentence += "." if finding.is_note else ", so the result can change from run to run."
    if lacks_barrier and (first.file, first.line) == (second.file, second.line):
        sentence += (
            " Both accesses are on one line. If the line reads and then writes, read into a local variable, "
            "wait at a barrier that every thread reaches, and then write."
        )
    elif between:
        sentence += (
            f" The barrier on line {between[0]} does not separate these two accesses. In a loop, a "
            "barrier is also needed between the end of one iteration and the start of the next."
        )
    return {
        "gap": f"Missing barrier: `{_BARRIER}`"
        if lacks_barrier
        else "No barrier or wait orders these accesses",
        "sentence": sentence,
        "is_reversed": bool(between),  # The gap runs from the later line to the earlier.
        "is_marked_in_source": between == [] and first.line < second.line,
    }


def _barriers_between(finding: Finding, diagnosis: Diagnosis) -> list[int] | None:
    """The lines of the barriers that ran. None if line numbers cannot tell, since a call is involved."""
    first, second = finding.places
    kernel = next((kernel for kernel in diagnosis.kernels if kernel.span.name == finding.kernel), None)
    if not kernel:
        return None
    barriers = [subject for subject in kernel.tallies if subject.access_kind == "barrier"]
    places = {(first.file, first.line), (second.file, second.line), *((b.file, b.line) for b in barriers)}
    if not all(file == kernel.span.file and line in kernel.span.lines for file, line in places):
        return None
    return sorted(barrier.line for barrier in barriers if first.line < barrier.line < second.line)
