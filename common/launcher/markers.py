"""Reads the comments that mark what a learner writes for themselves, and what it is held to.

    // practice: What to write. It may go on
    //   like this.
    // budget RUNG[, RUNG...]: MEASURE LIMIT[, MEASURE LIMIT...]
    ...the solution...
    // end practice

A limit is an upper bound for every 32 elements of the problem, over all of a rung's launches. The limit of
`critical_path` is for the whole rung.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from .course import Exercise
from .errors import UsageError
from .explain.counts import BUDGETED

# Looser than the markers themselves, so that a misspelt one is an error and not a comment.
_MARKER = re.compile(r"//\s*(practi[cs]e(?=\s*:)|budget(?=[\w\s,]*:)|end\s*practi[cs]e\b)", re.IGNORECASE)
_START, _CONTINUATION, _END = "// practice: ", "//   ", "// end practice"
_BUDGET = re.compile(r"// budget (\w+(?:, *\w+)*): (.+)")
_LIMIT = re.compile(r"[0-9]+(\.[0-9]+)?")
_BLOCK_SIZES = {
    "any_blocks": ("any size", "1"),
    "whole_warp_blocks": ("whole warps,", "32"),
    "power_of_two_blocks": ("a power of two,", "1"),
}

Budgets = dict[str, dict[str, float]]  # by rung, and then by measure


@dataclass(frozen=True)
class Region:
    prompt: str
    budgets: Budgets
    solution: range  # of lines, from 0


class _Malformed(Exception):
    def __init__(self, index: int, cause: str) -> None:
        super().__init__(f"{index + 1}: {cause}")


def regions(text: str, file: str = "the lesson") -> list[Region]:
    lines = [line.strip() for line in text.split("\n")]
    found: list[Region] = []
    index = 0
    try:
        while (index := _next_marker(lines, index)) < len(lines):
            found.append(_region(lines, index, {rung for region in found for rung in region.budgets}))
            index = found[-1].solution.stop + 1
    except _Malformed as error:
        raise UsageError(f"{file}:{error}") from error
    return found


def budgets(exercise: Exercise) -> Budgets:
    """In the order of the budget lines. They are the lesson's, whatever the learner's copy of them says."""
    marked = regions(lesson_text(exercise), str(exercise.lesson))
    return {rung: limits for region in marked for rung, limits in region.budgets.items()}


def prompt_for(exercise: Exercise, rung: str) -> str:
    return next(region.prompt for region in regions(lesson_text(exercise)) if rung in region.budgets)


def starter(text: str, file: str = "the lesson") -> str:
    """The text with a blank line for each solution, after the blocks in which its rungs are launched."""
    lines = text.split("\n")
    for region in reversed(regions(text, file)):
        indent = lines[region.solution.stop].partition("//")[0]
        launches = dict.fromkeys(filter(None, (_blocks_of(rung, text) for rung in region.budgets)))
        comments = [f"{indent}// The launch has blocks of {blocks}." for blocks in launches]
        lines[region.solution.start : region.solution.stop] = [*comments, ""]
    return "\n".join(lines)


def _blocks_of(rung: str, text: str) -> str:
    """In words, from the rung's own line in main(). It is empty if that does not show them."""
    given = re.search(rf'\b(?:rung|round_trip)\(\s*"{rung}",\s*(?:"\w+",\s*)?([^,]+),', text)
    named = re.search(rf"Blocks {re.escape(given[1])} =\s*([^;]+);", text) if given else None
    blocks = named[1] if named else given[1] if given else ""
    if exactly := re.search(r"blocks_of\((.+)\)", blocks):
        constant = re.search(rf"constexpr \w+ {re.escape(exactly[1])} = ([\d *]+);", text)
        threads = constant[1] if constant else exactly[1]
        return f"{threads} threads" if threads[0].isdecimal() else f"`{threads}` threads"
    for name, (words, least) in _BLOCK_SIZES.items():
        if name in blocks:
            limits = {
                "from": least,
                "up_to": "1024",
                **dict(re.findall(r"\.(from|up_to)\(([^)]+)\)", blocks)),
            }
            return f"{words} from {limits['from']} to {limits['up_to']} threads, and `check` tries several"
    return ""


def lesson_text(exercise: Exercise) -> str:
    return exercise.lesson.read_text(encoding="utf-8", errors="surrogateescape")


def _next_marker(lines: list[str], start: int) -> int:
    return next((index for index in range(start, len(lines)) if _MARKER.search(lines[index])), len(lines))


def _region(lines: list[str], start: int, budgeted: set[str]) -> Region:
    if not lines[start].startswith(_START):
        raise _Malformed(start, f"expected '{_START}' and a prompt first, on a line of their own")
    prompt, index = [lines[start].removeprefix(_START)], start + 1
    while index < len(lines) and lines[index].startswith(_CONTINUATION):
        prompt.append(lines[index].removeprefix(_CONTINUATION))
        index += 1

    own: Budgets = {}
    while index < len(lines) and lines[index].startswith("// budget "):
        rungs, limits = _budget(lines[index], index)
        for rung in rungs:
            if rung in own or rung in budgeted:
                raise _Malformed(index, f"{rung} has a budget already")
            own[rung] = dict(limits)
        index += 1

    end = _next_marker(lines, index)
    if end == len(lines):
        raise _Malformed(start, f"this region has no '{_END}'")
    if lines[end] != _END:
        cause = f"expected '{_END}' on a line of its own; budgets go directly under the prompt"
        raise _Malformed(end, f"{cause} on line {start + 1}")
    return Region(" ".join(part.strip() for part in prompt), own, range(index, end))


def _budget(line: str, index: int) -> tuple[list[str], dict[str, float]]:
    parts = _BUDGET.fullmatch(line)
    if not parts:
        raise _Malformed(index, "expected '// budget RUNG[, RUNG...]: MEASURE LIMIT[, MEASURE LIMIT...]'")
    limits: dict[str, float] = {}
    for item in parts[2].split(","):
        measure, _, limit = item.strip().partition(" ")
        if measure not in BUDGETED:
            raise _Malformed(index, f"{measure!r} is not a measure; try {', '.join(BUDGETED)}")
        if measure in limits:
            raise _Malformed(index, f"{measure} has two limits")
        if not _LIMIT.fullmatch(limit.strip()):
            raise _Malformed(index, f"{measure} needs a limit such as 4 or 0.125, not {limit!r}")
        limits[measure] = float(limit)
    return [rung.strip() for rung in parts[1].split(",")], limits
