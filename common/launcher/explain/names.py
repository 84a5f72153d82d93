"""Fills in the blanks that the tracer leaves for what only the source can tell: lines and arrays' names."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ..programs.ir import Span
from .program import Program

_ALLOCATION = re.compile(r"\bcuda(?:Malloc|HostAlloc|GetSymbolAddress)\w*\s*\([^&,]*&[\s(]*([\w.>-]+)[\s)]*,")
_DYNAMIC_SHARED = re.compile(r"\bextern\b[^;]*__shared__[^;]*?(\w+)\s*\[\s*\]")


def fill_in(text: str, program: Program, kernel: Span | None) -> str:
    def fill(blank: re.Match[str]) -> str:
        site = program.sites.get(int(blank[2]))
        if blank[1] == "dynamic":
            return _dynamic_shared(program, kernel)
        if not site:
            return "an earlier call" if blank[1] == "line" else "an array"
        if blank[1] == "indexed":
            name = re.match(
                r"(?:\w+(?:\.|->|::))*\w+", program.line_of(site.file, site.line)[site.column - 1 :]
            )
            return f"`{name[0]}`" if name else "its array"
        if blank[1] == "line":
            return f"line {site.line}"
        named = _ALLOCATION.findall(program.line_of(site.file, site.line))
        return f"`{named[0]}`" if len(named) == 1 else f"the array from line {site.line}"

    return re.sub(r"\{(line|array|indexed|dynamic):(\d+)\}", fill, text)


def of_access(tally: Mapping[str, Any], kernel: Mapping[str, Any], program: Program) -> str:
    """An allocation goes by the kernel's name for it: the host may have none, or the same for several."""
    return _as_parameter([tally], tally["site"], kernel, program) or str(tally["array"])


def with_parameters(place: Mapping[str, Any], kernel: Mapping[str, Any], program: Program) -> str:
    """The text of a finding's place, with the kernel's names for the allocations in it."""

    def named(blank: re.Match[str]) -> str:
        tallies = [tally for tally in kernel["tallies"] if tally["array"] == blank[0]]
        return _as_parameter(tallies, place["site"], kernel, program) or blank[0]

    return re.sub(r"\{array:[1-9]\d*\}", named, place["deed"])


def _as_parameter(
    tallies: Sequence[Mapping[str, Any]], number: int, kernel: Mapping[str, Any], program: Program
) -> str:
    """A parameter that points into the tallies' array, if the site's line mentions one."""
    site, function = program.sites.get(number), program.functions.get(kernel["symbol"])
    if not site or not function:
        return ""
    words = re.findall(r"\w+", program.line_of(site.file, site.line))
    indices = {index for tally in tallies for index in tally["parameters"]}
    names = (name for index, name in enumerate(function.parameters) if index in indices)
    return next((f"`{name}`" for name in names if name in words), "")


def _dynamic_shared(program: Program, kernel: Span | None) -> str:
    """By the one name that it has in the kernel, or else in the kernel's file."""
    file = program.sources.get(kernel.file, []) if kernel else []
    for lines in (file[kernel.lines.start - 1 : kernel.lines.stop - 1] if kernel else [], file):
        if len(named := set(_DYNAMIC_SHARED.findall("\n".join(lines)))) == 1:
            return f"`{named.pop()}`"
    return "the dynamic shared memory"
