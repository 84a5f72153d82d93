"""With no GPU, shows the learner's kernels predicted beside ours: for `check`, and for `run`."""

from __future__ import annotations

import json
import os
import shlex
import sys
import tempfile
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from .. import charting, course, progress, results
from ..course import Exercise
from ..errors import LadderError
from ..explain.program import Program
from ..lessons.lesson import Lesson
from ..programs import steps
from ..programs.with_clang import has_local_arrays
from ..wording import aligned, number, paragraph, printable
from . import cards, running, text
from .advice import advise
from .report import Section, parse_sections
from .running import Order

# A smaller gain is within the model's error.
CLEARLY_FASTER = 1.15

# `check` answers in seconds, so its cases are halved until they take this much memory.
_QUICK_MIB = 320
_QUICK_WHOLE_SECONDS = 2
_KEPT_PREDICTIONS = 64


@dataclass(frozen=True)
class Pair:
    yours: Section
    ours: Section | None

    @property
    def speedup(self) -> float | None:
        if not self.ours or any(rung.obstacle or rung.doubt for rung in (self.ours, self.yours)):
            return None
        return self.ours.ms / self.yours.ms


def compare(exercise: Exercise, file: Path, traced: Program, rungs: Collection[str]) -> list[Pair]:
    """A pair for each rung on each standard case. `traced` is the file, as it was built to be checked."""
    options, lesson = ["--rung", ",".join(rungs)], Lesson.of(exercise, file)

    def predict_yours() -> Sequence[Section]:
        would_differ = running.has_smaller_sizes(lesson) or any(map(has_local_arrays, traced.optimised_ptx))
        program = running.compile_lesson(lesson).program if would_differ else traced.path
        report = running.run(program, options, _quick())
        if not report.rungs:
            print(f"No prediction. {text.of_failure(report)}", file=sys.stderr)
        return [rung for rung in report.rungs if rung.kernels]  # A rung skips a case that it does not suit.

    if file.read_bytes() == exercise.lesson.read_bytes():
        return [Pair(rung, rung) for rung in predict_yours()]
    with ThreadPoolExecutor() as pool:
        yours = pool.submit(predict_yours)
        ours = {(rung.case, rung.rung): rung for rung in _predict_ours(exercise, options)}
    dram_gbps = cards.find(None).constants["dram_gbps"]
    return [_paired(rung, ours.get((rung.case, rung.rung)), dram_gbps) for rung in yours.result()]


def _paired(yours: Section, ours: Section | None, dram_gbps: float) -> Pair:
    """If a fast rung's samples move far fewer bytes than the problem has, another block must do the work."""
    least_ms = int(yours.labels["bytes"]) / dram_gbps / 1e6
    if ours and not yours.obstacle and yours.ms < ours.ms and yours.dram_ms < min(least_ms, ours.dram_ms) / 2:
        yours = replace(yours, labels={**yours.labels, "obstacle": "a few blocks seem to do all the work"})
    return Pair(yours, ours)


def _quick() -> Order:
    cap = os.environ.get("LADDER_CARD_MIB", "")
    mebibytes = min(int(cap), _QUICK_MIB) if cap.isdecimal() else _QUICK_MIB
    return Order(cards.find(None), is_lesson=True, card_mib=mebibytes, whole_seconds=_QUICK_WHOLE_SECONDS)


def _predict_ours(exercise: Exercise, options: Sequence[str]) -> Sequence[Section]:
    """They are kept until the lesson, the model or the card changes."""
    lesson = Lesson.of(exercise)
    parts = [Path(name).stat().st_mtime_ns for name in lesson.simulator_libraries()]
    with steps.kept_folder(
        "predictions", _KEPT_PREDICTIONS, exercise.source_hash(), parts, options, _quick()
    ) as folder:
        if (kept := folder / "report.json").exists():
            return [section for section in parse_sections(kept.read_bytes()) if section.rung]
        program = running.compile_lesson(lesson).program
        return running.run(program, options, _quick(), kept).rungs


def least_speedup(pairs: Sequence[Pair], rung: str) -> float:
    """Over all the cases that it suits, and 0 if any is unknown."""
    return min((pair.speedup or 0 for pair in pairs if pair.yours.rung == rung), default=0)


def comparison(pairs: Sequence[Pair]) -> str:
    card = cards.find(None)
    rows = [["case", "rung", "yours, predicted", "ours, predicted", "your speed", "yours is limited by"]]
    for pair in pairs:
        yours = pair.yours
        times = [text.time_of(rung) if rung else "-" for rung in (yours, pair.ours)]
        rows.append([printable(yours.case), yours.rung, *times, _speed(pair.speedup), text.limit_of(yours)])
    parts = [text.heading(card), aligned(rows)]
    slowest = min(pairs, key=lambda pair: pair.speedup or 1)
    if (slowest.speedup or 1) < 1 / CLEARLY_FASTER:
        parts.append(paragraph(f"What to try in {slowest.yours.rung}: {advise(slowest.yours.longest, card)}"))
    return "\n".join(parts)


def _speed(speedup: float | None) -> str:
    if not speedup:
        return "not known"
    return f"{speedup:.0%} of ours" if speedup >= 0.1 else f"{number(1 / speedup)} times slower"


def chart_pairs(exercise: Exercise, pairs: Sequence[Pair]) -> None:
    _chart(exercise.name, [pair.ours for pair in pairs if pair.ours], [pair.yours for pair in pairs], True)


def after_run(lesson: Lesson, options: Sequence[str]) -> None:
    """The recorded figures answer for our own lesson on its standard cases. Anything else is predicted."""
    flags = {option.partition("=")[0] for option in options}
    unpredicted = ("--check", "--sweep", "--shapes", "--output", "--prompt", "--help", "-h")
    if any(flag.startswith(unpredicted) for flag in flags):
        return
    is_edited = not (lesson.exercise and lesson.is_the_courses and _is_recorded(lesson.exercise))
    if not is_edited and not flags & {"--size", "--block"}:
        return
    try:
        program = running.compile_lesson(lesson).program
    except LadderError as error:  # The run itself still stands.
        print(f"No prediction: {error}", file=sys.stderr)
        return
    report = running.run(program, options, Order.of(lesson, cards.find(None)))
    if report.rungs:
        print(f"\n{text.heading(report.card)}\n{text.table(report.rungs)}")
        command = shlex.join([course.LAUNCHER, "predict", *lesson.as_typed(), *options])
        print(f"For the reasons, and what to try: {printable(command)}", flush=True)
        _chart(lesson.name, ours=[] if is_edited else report.rungs, yours=report.rungs if is_edited else [])


def _is_recorded(exercise: Exercise) -> bool:
    """As it is now, on any GPU."""
    paths = (folder / f"{exercise.name}.json" for folder in results.device_folders(course.ROOT / "results"))
    runs = filter(None, map(results.load, filter(Path.exists, paths)))
    return any(not exercise.edited_since(run.series("standard")) for run in runs)


def _chart(name: str, ours: Sequence[Section], yours: Sequence[Section], is_shrunk: bool = False) -> None:
    """plots/predicted.py reads the file."""
    bars = [
        {**rung.labels, "predicted_ms": rung.ms, "is_yours": rungs is yours}
        for rungs in (ours, yours)
        for rung in rungs
        if not rung.obstacle and not rung.doubt
    ]
    if not bars:
        return
    device = cards.find(None).device
    if sure := [
        rung for rung in yours if rung.case == yours[0].case and not rung.obstacle and not rung.doubt
    ]:
        best = max(sure, key=lambda rung: rung.rate)
        figure = (
            f"{number(best.rate)} {best.score.unit} by {best.rung} on {best.case}, predicted for {device}"
        )
        progress.record_prediction(name, figure)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "predicted.json")
        path.write_text(
            json.dumps(
                {
                    "exercise": name,
                    "device": device,
                    "bars": bars,
                    "is_shrunk": is_shrunk,
                }
            )
        )
        charting.chart(["--predicted", path])
