"""A kernel's source, with what each line cost beside it."""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from ..course import shown
from ..listing import aligned
from . import advice, pictures
from .compiling import Program
from .counts import ATOMIC, GLOBAL, SHARED, Kernel, Tally
from .findings import source_line
from .wording import number, paragraph, plural, printable

LEGEND = (
    "A request is one warp's load or store. Beside each line are the means for one: its 32-byte sectors over "
    "the fewest that would hold its bytes, its bank conflicts, and its atomics. `split` is how often a "
    "branch divides a warp."
)
_HEADINGS = ("sectors/ideal", "conflicts", "atomics", "split")
_PRACTICE_MARKER = re.compile(r"\s*// (practice:|budget |end practice|  \S)")


def describe(kernel: Kernel, program: Program) -> str:
    verdict = worst_line(kernel, advice.ALL_DEEDS) or "No line wastes many sectors, passes or lanes."
    return "\n\n".join([_heading(kernel), listing(kernel, program), verdict])


def _heading(kernel: Kernel) -> str:
    launches = plural(kernel.launches, "launch", "launches")
    heading = f"{kernel.span.name}: {launches}, {plural(kernel.blocks, 'block')}"
    if kernel.traced_blocks < kernel.blocks:
        heading += f"; sampled, with {number(kernel.traced_blocks)} of them traced"
    if kernel.has_block_cut_short:
        heading += "; sampled, with a very long block traced only in part"
    return heading


def worst_line(kernel: Kernel, deeds: Collection[str]) -> str:
    """Empty if none is bad."""
    waste = advice.worst_waste(kernel, deeds)
    if not waste:
        return ""
    file = f" of {waste.site.file.name}" if waste.site.file != kernel.span.file else ""
    sentence = paragraph(f"Line {waste.site.line}{file} is the worst: {advice.sentence(waste)}")
    return "\n".join([sentence, "", *pictures.draw(waste)])


def listing(kernel: Kernel, program: Program) -> str:
    """The kernel, and each function of the user's in which it did something."""
    cells = {(site.file, site.line): _cells(line) for site, line in kernel.lines.items()}
    columns = [index for index in range(len(_HEADINGS)) if any(line[index] for line in cells.values())]
    spans = [kernel.span, *(site.function for site in kernel.lines if any(cells[site.file, site.line]))]

    rows: list[list[str]] = []
    for file in dict.fromkeys(span.file for span in spans):
        rows.append([*(_HEADINGS[index] for index in columns), "line", f"| {printable(str(shown(file)))}"])
        numbers = sorted({line for span in spans if span.file == file for line in span.lines})
        for line, text in _with_gaps(program, file, numbers):
            figures = cells.get((file, line), [[] for _ in _HEADINGS])
            beside = [*(figures[index] for index in columns), [f"{line or '':4}"], [f"| {text}"]]
            rows += [[*row[:-1], row[-1] or "|"] for row in itertools.zip_longest(*beside, fillvalue="")]
    return aligned([["", *row] for row in rows])


def _with_gaps(program: Program, file: Path, numbers: list[int]) -> Iterator[tuple[int, str]]:
    for before, line in zip([numbers[0] - 1, *numbers], numbers):
        if line > before + 1:
            yield 0, ""
        text = source_line(program, file, line)
        if not _PRACTICE_MARKER.match(text):
            yield line, printable(text)


def _cells(line: Mapping[str, Tally]) -> list[list[str]]:
    def mean(deed: str, with_ideal: bool = False) -> str:
        tally = line[deed]
        return number(tally.cost / tally.requests) + (f"/{number(tally.ideal / tally.requests)}" * with_ideal)

    def labelled(deeds: tuple[str, ...], with_ideal: bool = False) -> list[str]:
        return [f"{deed.partition('_')[2]} {mean(deed, with_ideal)}" for deed in deeds if deed in line]

    constant = [f"constant {mean('constant_load', True)}"] if "constant_load" in line else []
    branch = line.get("branch", Tally())
    return [
        labelled(GLOBAL, with_ideal=True) + constant,
        labelled(SHARED),
        [f"{deed.partition('_')[0]} {mean(deed)}" for deed in ATOMIC if deed in line],
        [f"{float(f'{100 * branch.cost / branch.requests:.2g}'):g}%"] if branch.cost else [],
    ]
