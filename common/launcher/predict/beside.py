"""With no GPU, shows the learner's kernels predicted beside ours: for `check`, and for `run`."""

from __future__ import annotations

import json
import sys
import tempfile
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .. import charting, course, results
from ..course import Exercise
from ..errors import LadderError
from ..wording import aligned, paragraph, printable
from . import cards, running, text
from .advice import advise
from .report import Report, Section

# A pair of times that differ by less may be in the wrong order.
CLEARLY_FASTER = 1.2

# `check` answers in seconds, so its cases are halved until they take this much memory.
_QUICK = {"LADDER_CARD_MIB": "320"}


@dataclass(frozen=True)
class Pair:
    yours: Section
    ours: Section | None

    @property
    def speedup(self) -> float | None:
        return (
            self.ours.ms / self.yours.ms
            if self.ours and not (self.ours.obstacle or self.yours.obstacle)
            else None
        )


def compare(exercise: Exercise, file: Path, rungs: Collection[str]) -> list[Pair]:
    """A pair for each rung on each standard case."""

    def predict(version: Path) -> Report:
        program = running.compile_lesson(version, exercise).program
        return running.run(program, ["--rung", ",".join(rungs)], cards.find(None), environment=_QUICK)

    is_ours = file.read_bytes() == exercise.lesson.read_bytes()
    with ThreadPoolExecutor() as pool:
        reports = list(pool.map(predict, [file] if is_ours else [file, exercise.lesson]))
    ours = {(rung.case, rung.rung): rung for rung in reports[-1].rungs}
    return [Pair(rung, ours.get((rung.case, rung.rung))) for rung in reports[0].rungs]


def least_speedup(pairs: Sequence[Pair], rung: str) -> float:
    """Over all the cases, and 0 if any is unknown."""
    return min((pair.speedup or 0 for pair in pairs if pair.yours.rung == rung), default=0)


def comparison(pairs: Sequence[Pair]) -> str:
    card = cards.find(None)
    rows = [["case", "rung", "yours, predicted", "ours, predicted", "your speed", "yours is limited by"]]
    for pair in pairs:
        yours = pair.yours
        times = [text.duration(rung.ms) if rung and not rung.obstacle else "-" for rung in (yours, pair.ours)]
        speed = f"{pair.speedup:.0%} of ours" if pair.speedup else "-"
        limit = text.not_predicted(yours.obstacle) if yours.obstacle else text.CALLED[yours.limit]
        rows.append([printable(yours.case), yours.rung, *times, speed, limit])
    parts = [text.heading(card), aligned(rows)]
    slowest = min(pairs, key=lambda pair: pair.speedup or 1)
    if (slowest.speedup or 1) < 1 / CLEARLY_FASTER:
        parts.append(paragraph(f"What to try in {slowest.yours.rung}: {advise(slowest.yours.longest, card)}"))
    return "\n".join(parts)


def chart_pairs(exercise: Exercise, pairs: Sequence[Pair]) -> None:
    _chart(exercise, [pair.ours for pair in pairs if pair.ours], [pair.yours for pair in pairs])


def after_run(exercise: Exercise, options: Sequence[str]) -> None:
    """The recorded figures answer for our own lesson on its standard cases. Anything else is predicted."""
    flags = {option.partition("=")[0] for option in options}
    if any(flag.startswith(("--check", "--sweep", "--output", "--help", "-h")) for flag in flags):
        return
    paths = (folder / f"{exercise.name}.json" for folder in results.device_folders(course.ROOT / "results"))
    recorded = next(filter(None, map(results.load, filter(Path.exists, paths))), None)
    is_edited = not recorded or exercise.edited_since(recorded.series("standard"))
    if not is_edited and not flags & {"--size", "--block"}:
        return
    try:
        report = running.run(
            running.compile_lesson(exercise.lesson, exercise).program, options, cards.find(None)
        )
    except LadderError as error:  # The run itself still stands.
        print(f"No prediction: {error}", file=sys.stderr)
        return
    if report.rungs:
        print(f"\n{text.heading(report.card)}\n{text.table(report.rungs)}")
        print(f"{course.LAUNCHER} predict {exercise.short_name} says why, and what to try.", flush=True)
        _chart(exercise, *(([], report.rungs) if is_edited else (report.rungs, [])))


def _chart(exercise: Exercise, ours: Sequence[Section], yours: Sequence[Section]) -> None:
    """plots/predicted.py reads the file."""
    bars = [
        {**rung.labels, "predicted_ms": rung.ms, "is_yours": rungs is yours}
        for rungs in (ours, yours)
        for rung in rungs
        if not rung.obstacle
    ]
    if not bars:
        return
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "predicted.json")
        path.write_text(
            json.dumps({"exercise": exercise.name, "device": cards.find(None).device, "bars": bars})
        )
        charting.chart(["--predicted", path])
