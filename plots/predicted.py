"""Adds predicted rungs to a day's chart. They are hatched, so that none can be taken for a measurement."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from common.launcher import atomic, course
from common.launcher.results import Case, Results, Rung, Score

from . import charts, ladders
from .archive import Archive
from .ladders import Ladder, Step

_NOTE = "\n(hatched bars are predictions, and the rest was recorded on that GPU)"


def redraw(path: Path) -> None:
    """The file is from common/launcher/predict/beside.py."""
    given = json.loads(path.read_bytes())
    runs = [
        run
        for card in Archive().recorded([course.ROOT])
        for run in card.runs
        if run.device == given["device"]
    ]
    recorded = [
        one for run in runs if run.exercise == given["exercise"] for one in ladders.of_exercise(run, runs)
    ]
    cases = list(dict.fromkeys(bar["case"] for bar in given["bars"]))
    drawn = []
    for number, case in enumerate(cases):
        bars = [bar for bar in given["bars"] if bar["case"] == case]
        same = [one for one in recorded if one.case.name == case]
        # A case that was made smaller stands beside the one that it was made from.
        is_paired = given["is_shrunk"] and (len(cases) == len(recorded) or not number)
        beside = same or (recorded[number : number + 1] if is_paired else [])
        drawn.append(_with_predictions(beside[0] if beside else _empty_ladder(given, bars[0]), bars))
    chart = course.home() / "plots" / "local" / "cpu" / f"{given['exercise']}.png"
    atomic.replace(chart, charts.ladder_chart(drawn, _NOTE))
    print(f"Chart with the predictions: {course.shown(chart)}")


def _empty_ladder(given: Mapping[str, Any], bar: Mapping[str, Any]) -> Ladder:
    score = Score(bar["score_of"], bar["score_unit"], float(bar["score_per_second"]))
    source = Results(given["exercise"], "", bar["title"], "", "cpu", given["device"], score, ())
    return Ladder(source, Case(bar["case"], "standard", 0, "", "", "", ()), ())


def _with_predictions(ladder: Ladder, bars: Sequence[Mapping[str, Any]]) -> Ladder:
    """Each follows the recorded rung of its name."""
    steps = list(ladder.steps)
    for bar in bars:
        work = {of: int(bar[of]) for of in ("bytes", "flops", "items")}
        kind = "learner" if bar["is_yours"] else "kernel"
        rung = Rung(bar["rung"], kind, "ok", bar["predicted_ms"], work, None, False, ladder.source.score)
        note = "predicted" if bar["case"] == ladder.case.name else f"predicted for {bar['case']}"
        namesakes = [
            row for row, step in enumerate(steps) if step.rung.name == rung.name and not step.is_earlier
        ]
        steps.insert(namesakes[-1] + 1 if namesakes else len(steps), Step(rung, ladder.case, prediction=note))
    return replace(ladder, steps=tuple(steps))
