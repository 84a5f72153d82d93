"""Markdown tables of results, and the marked places in the READMEs that hold them.

Between `<!-- results: DEVICE/NAME -->` and `<!-- end results -->` stands the table of an exercise, of a
problem that spans days, or, for the NAME `overview`, of every exercise. `EXERCISE_profile` is its profile.
`EXERCISE_shapes` sums up its `--shapes`, and `shapes` does so for every exercise. `headlines` is a few
rows of the overview.
"""

from __future__ import annotations

import math
import re
from pathlib import Path

from common.launcher import counters, course, markdown
from common.launcher.errors import UsageError
from common.launcher.results import Rung

from . import formats, ladders, overview, shapes
from .archive import Archive, Card
from .ladders import Ladder, Step

_NOTHING = "Nothing is recorded yet."
_MARKED = re.compile(r"(<!-- results: ([\w-]+)/(\w+) -->\n)(.*?)(<!-- end results -->)", re.DOTALL)


def refreshed(document: str, results_folder: Path, archive: Archive | None = None) -> str:
    """A table that depends on a skipped file stays as it stands."""
    files = archive or Archive()

    def refresh(marked: re.Match[str]) -> str:
        start, device, name, standing, end = marked.groups()
        folder = results_folder / device
        if name.endswith("_profile"):
            table = _profile_table(name.removesuffix("_profile"), folder, files)
        elif name == "shapes" or name.endswith("_shapes"):
            table = _shapes_table(name.removesuffix("shapes").rstrip("_"), files.card(folder))
        elif name in ("overview", "headlines"):
            table = _overview(name, files.card(folder))
        else:
            table = _ladder_tables(name, files.card(folder), standing)
        return marked[0] if table is None else f"{start}{table}\n{end}"

    # Or the prose between one table's start and the next one's end would be taken for a table.
    if len(_MARKED.findall(document)) != document.count("<!-- results:"):
        raise UsageError("a results comment is misspelt, or has no <!-- end results --> of its own")
    return _MARKED.sub(refresh, document)


def ladder_table(ladder: Ladder) -> str:
    libraries = [rung for rung in ladder.baselines if rung.kind == "library"]
    unit = ladder.source.score.unit
    ceilings = [rung for rung in ladder.case.rungs if rung.kind == "ceiling"]
    against = {"ceiling": f"Of {_called(ceilings[-1])}"} if ceilings else {}
    if libraries:
        against["library"] = f"Of {max(libraries, key=lambda rung: rung.rate).name}"

    def row(step: Step) -> list[str]:
        rung, name = step.rung, step.label
        block = str(rung.block or "")
        if rung.median_ms is None:
            return [name, block, rung.status, "", *("" for _ in against)]
        shares = [formats.share(step.share_of(kind)) for kind in against]
        rate = ladder.rate_of(rung)
        time = formats.duration(rung.median_ms) if _does_the_problems_work(rung, ladder) else ""
        return [name, block, time, formats.rate(rate) if rate else "", *shares]

    steps = [*ladder.steps, *(Step(rung, ladder.case) for rung in ladder.baselines)]
    table = markdown.table(["Rung", "Block", "Time", unit, *against.values()], [row(step) for step in steps])
    case = ladder.case
    return f"{table}\n\n{_provenance(case.name, ladder.source.device, case.toolkit, case.date)}"


def _provenance(case: str, device: str, toolkit: str, date: str) -> str:
    return f"Case {case}, on {device} with CUDA {toolkit}, {date[:10]}."


def _called(ceiling: Rung) -> str:
    if ceiling.ceiling_of == "bytes":
        return "a copy" if ceiling.name.endswith("copy") else ceiling.name.replace("_", " ")
    return "the tensor peak" if ceiling.name == ladders.TENSOR_PEAK else "the FMA peak"


def _does_the_problems_work(rung: Rung, ladder: Ladder) -> bool:
    """A ceiling may do more or less, and then its time compares with no other."""
    if rung.kind != "ceiling" or not ladder.kernels:
        return True
    return math.isclose(rung.work[rung.ceiling_of], ladder.best.rung.work[rung.ceiling_of], rel_tol=0.01)


def _ladder_tables(name: str, card: Card, standing: str) -> str | None:
    """A skipped file cannot tell which problem it belongs to, but the standing rows can."""
    if name in card.skipped or any(f"| {ladders.day_label(lost)}: " in standing for lost in card.skipped):
        return None
    own = [
        ladder for run in card.runs if run.exercise == name for ladder in ladders.of_exercise(run, card.runs)
    ]
    if found := own or ladders.of_problem(name, card.runs):
        return "\n\n".join(map(ladder_table, found))
    return None if card.skipped else _NOTHING


def _overview(name: str, card: Card) -> str | None:
    if any(exercise.name in card.skipped for exercise in course.exercises()):
        return None
    return (overview.table if name == "overview" else overview.headlines)(card.runs) or _NOTHING


def _shapes_table(exercise: str, card: Card) -> str | None:
    """With no exercise named, it is of them all."""
    if exercise in card.skipped or (card.skipped and not exercise):
        return None
    return shapes.table([run for run in card.runs if exercise in ("", run.exercise)]) or _NOTHING


def _profile_table(exercise: str, folder: Path, archive: Archive) -> str | None:
    profiles = archive.profiles(folder)
    if exercise not in profiles:
        return _NOTHING
    if not (profile := profiles[exercise]):
        return None
    where = _provenance(profile.case, profile.device, profile.toolkit, profile.date)
    header, *rows = counters.rows(profile)
    return f"{markdown.table(header, rows)}\n\nFrom `./ladder profile {exercise}`. {where}"
