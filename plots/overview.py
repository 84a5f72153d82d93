"""The table of every exercise, and the README's few rows of it."""

from __future__ import annotations

from collections.abc import Sequence

from common.launcher import course, markdown
from common.launcher.results import Results

from . import formats, ladders
from .ladders import Ladder

_HEADER = ["Exercise", "Case", "First rung", "Best rung", "In", "Of the library", "Of the ceiling"]
_HEADLINES = ("day05_blur", "day23_transpose", "sort", "sgemm", "tensor_matmul", "attention", "gpt2")
_FAR_PAST = 1.25  # A kernel can pass a short copy by a fifth, and still be bound by memory.


def table(same_device: Sequence[Results]) -> str | None:
    """None if nothing is timed. Its links start from docs/."""
    shown = {run.exercise: _telling_cases(run) for run in same_device}
    rows, every_ladder = [], []
    for exercise in course.exercises():
        own = shown.get(exercise.name, [])
        first, *further = list(map(_cells, own)) or [["not recorded", "", "", "", "", ""]]
        rows += [[_link(exercise, "../"), *first], *(["", *cells] for cells in further)]
        every_ladder += own
    return f"{markdown.table(_HEADER, rows)}\n\n{_provenance(every_ladder)}" if every_ladder else None


def headlines(same_device: Sequence[Results]) -> str | None:
    """None if none of them is timed. Its links start from the course's root."""
    cases = {run.exercise: _telling_cases(run) for run in same_device if run.exercise in _HEADLINES}
    shown = {one: cases[one.name][0] for one in course.exercises() if cases.get(one.name)}
    rows = [[_link(exercise, ""), *_cells(ladder)] for exercise, ladder in shown.items()]
    table = markdown.table(_HEADER[:-1], [row[:-1] for row in rows])
    return f"{table}\n\n{_provenance(list(shown.values()))}" if shown else None


def _link(exercise: course.Exercise, to_root: str) -> str:
    return f"[{exercise.name}]({to_root}{exercise.folder.relative_to(course.ROOT).as_posix()}/README.md)"


def _telling_cases(run: Results) -> list[Ladder]:
    timed = [ladder for ladder in ladders.of_exercise(run, [run]) if ladder.kernels]
    gains = [ladder for ladder in timed[1:] if _near_ceiling(ladder) > 10 * _near_ceiling(timed[0])]
    return [*timed[:1], *gains[:1], *(ladder for ladder in timed[1:] if _is_a_further_loss(ladder, timed[0]))]


def _near_ceiling(ladder: Ladder) -> float:
    """0 if it has none. A rung that takes several steps for each trip to memory is not bound by a copy."""
    share = ladder.best.share_of("ceiling") or 0
    return share if share < _FAR_PAST else 0


def _is_a_further_loss(ladder: Ladder, first: Ladder) -> bool:
    """It is behind the library, and more so than the first case; or not half as good."""
    library = ladder.best.share_of("library")
    if library and library < min(1, first.best.share_of("library") or 1):
        return True
    if not any(rung.kind == "ceiling" for rung in first.case.rungs):
        return ladder.best.rung.rate < first.best.rung.rate / 2
    return 0 < _near_ceiling(ladder) < _near_ceiling(first) / 2


def _cells(ladder: Ladder) -> list[str]:
    rates = [formats.rate(step.rung.rate) for step in (ladder.kernels[0], ladder.best)]
    shares = map(formats.share, (ladder.best.share_of("library"), _near_ceiling(ladder) or None))
    return [ladder.case.name, *rates, ladder.source.score.unit, *shares]


def _provenance(shown: Sequence[Ladder]) -> str:
    toolkits = " and ".join(sorted({ladder.case.toolkit for ladder in shown}))
    days = sorted(ladder.case.date[:10] for ladder in shown)
    period = " to ".join(dict.fromkeys([days[0], days[-1]]))
    return f"Medians on {shown[0].source.device} with CUDA {toolkits}, {period}."
