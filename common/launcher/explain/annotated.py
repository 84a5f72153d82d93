"""A kernel's source, with what each line cost beside it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from ..course import shown
from ..wording import aligned, number, paragraph, plural, printable
from . import advice, pictures
from .counts import ATOMIC, GLOBAL, SHARED, Kernel, Subject, Tally
from .program import Program

LEGEND = paragraph(
    "The figures beside each line are averages for one warp, a group of 32 threads (its lanes) that run "
    "together. A sector is a 32-byte piece of global memory: '8/4 sectors' means that an access touches 8 "
    "sectors, and that its bytes would fit in 4. 'Conflicts' are bank conflicts, the extra wavefronts "
    "(rounds of access) that shared memory needs. 'Lanes' is how many lanes do an atomic. 'Diverges' is how "
    "often the warp's lanes take different paths at a branch. The counts are for optimised code, in which "
    "the compiler has merged or removed some accesses."
)
_PRACTICE_MARKER = re.compile(r"\s*// (practice:|budget |end practice|  \S)")


def describe(kernel: Kernel, program: Program) -> str:
    verdict = (
        worst_line(kernel, advice.ALL_ACCESS_KINDS) or "No line wastes many sectors, wavefronts or lanes."
    )
    return "\n\n".join([_heading(kernel), listing(kernel, program), verdict])


def _heading(kernel: Kernel) -> str:
    launches = plural(kernel.launches, "launch", "launches")
    heading = f"{kernel.span.name}: {launches}, {plural(kernel.blocks, 'block')}"
    if kernel.has_stopped:
        return f"{heading}; stopped by a fault"
    in_part = ", and one very long block traced only in part" if kernel.has_block_cut_short else ""
    sampling = f"; sampled, with {plural(kernel.traced_blocks, 'block')} traced{in_part}"
    return heading + sampling * kernel.is_sampled


def worst_line(kernel: Kernel, access_kinds: Collection[str]) -> str:
    """Empty if none is bad."""
    waste = advice.worst_waste(kernel, access_kinds)
    if not waste:
        return ""
    file = f" of {waste.subject.file.name}" if waste.subject.file != kernel.span.file else ""
    sentence = paragraph(f"Line {waste.subject.line}{file} is the worst: {advice.sentence(waste)}")
    return "\n".join([sentence, "", *pictures.draw(waste)])


def listing(kernel: Kernel, program: Program) -> str:
    """The kernel, and each function of the user's in which it did something."""
    lines, spans = kernel.by_line(), [kernel.span, *kernel.functions]
    rows: list[list[str]] = []
    for file in dict.fromkeys(span.file for span in spans):
        rows.append(["", "", "", printable(str(shown(file)))])
        numbers = sorted({line for span in spans if span.file == file for line in span.lines})
        for line, text in _with_gaps(program, file, numbers):
            tallies = lines.get((file, line), {}).items()
            first, *others = [note for item in tallies if (note := _note(*item))] or [["", ""]]
            rows.append([*first, f"{line or '':3} |", text])
            rows += [[*note, "    |", ""] for note in others]
    return aligned([["", *row] for row in rows])


def _with_gaps(program: Program, file: Path, numbers: list[int]) -> Iterator[tuple[int, str]]:
    for before, line in zip([numbers[0] - 1, *numbers], numbers):
        if line > before + 1:
            yield 0, ""
        text = program.line_of(file, line)
        if not _PRACTICE_MARKER.match(text):
            yield line, printable(text)


def _note(subject: Subject, tally: Tally) -> list[str] | None:
    """What was done, and what one warp paid for it on average."""
    name = subject.array.strip("`") if subject.array.startswith("`") else ""
    what, mean = f"{subject.access_kind.partition('_')[2]} {name}".strip(), tally.cost / tally.requests
    if subject.access_kind in GLOBAL:
        return [what, f"{sectors_over_ideal(tally)} sectors"]
    if subject.access_kind in SHARED:
        return [what, plural(mean, "conflict")]
    if subject.access_kind in ATOMIC:
        return [what, plural(mean, "lane")]
    if subject.access_kind == "constant_load":
        return [what, plural(mean, "address", "addresses")]
    return ["branch", f"{float(f'{100 * mean:.2g}'):g}% diverges"] if tally.cost else None


def sectors_over_ideal(tally: Tally) -> str:
    return f"{number(tally.cost / tally.requests)}/{number(tally.ideal / tally.requests)}"
