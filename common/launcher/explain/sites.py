"""Finds the line of the user's source for each site in the tracer's report."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..programs.ir import Span
from ..programs.source_lines import is_in_library
from . import sources
from .program import Program, Site


def locate(stored: Sequence[Mapping[str, Any]], program: Program) -> None:
    """Fills in `program.sites`. One in the host's code is a stack of calls."""
    in_host = _look_up(program.path, {call for site in stored for call in site["calls"]})
    for number, site in enumerate(stored):
        frames = [frame for call in site["calls"] for frame in in_host[call]]
        frames += [(sources.normal(Path(site["file"])), site["line"])] if site["line"] else []
        for file, line in frames:
            if file in program.sources or (
                file.is_file() and not is_in_library(file, program.library_folders)
            ):
                program.sites[number] = _site_at(file, line, site["column"], program)
                break


def _site_at(file: Path, line: int, column: int, program: Program) -> Site:
    if file not in program.sources:
        program.sources[file] = sources.read_lines(file)
    spans = (function.span for function in program.functions.values())
    around = [span for span in spans if span.file == file and line in span.lines]
    innermost = min(around, key=lambda span: len(span.lines), default=Span("", file, range(line, line + 1)))
    return Site(file, line, innermost, column)


def _look_up(program: Path, addresses: set[int]) -> dict[int, list[tuple[Path, int]]]:
    """The lines of the host's instructions, innermost first. A kernel's stub on the host is left out."""
    if not addresses:
        return {}
    listing = subprocess.run(
        ["addr2line", "--addresses", "--functions", "--inlines", "--exe", program],
        input=" ".join(f"{address:#x}\n" for address in addresses).encode(),
        capture_output=True,
        check=True,
    ).stdout
    found = {}
    for address, rest in re.findall(r"(?ms)^(0x\w+)\n(.*?)(?=^0x\w+$|\Z)", os.fsdecode(listing)):
        frames = re.findall(r"(.*)\n(.*):(\d+|\?).*\n", rest)
        found[int(address, 16)] = [
            (sources.normal(Path(file)), int(line))
            for function, file, line in frames
            if line.isdigit() and int(line) and "__device_stub__" not in function
        ]
    return found
