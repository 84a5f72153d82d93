"""Decides which charts and tables to make, and where they go."""

from __future__ import annotations

import sys
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from common.launcher import atomic, course, markdown, results
from common.launcher.errors import UsageError
from common.launcher.results import Results
from common.launcher.wording import plural

from . import (
    card_charts,
    charts,
    curves,
    ladders,
    matching,
    parts,
    products,
    roofline,
    shapes,
    sweeps,
    tables,
    timeline,
)
from .archive import Archive, Card

RECORDED_NOTE = "\n(recorded figures, not measured on this machine)"

Pictures = dict[str, bytes]  # by their paths in a folder of charts, without .png


def redraw_all() -> None:
    archive = Archive()
    _redraw_recorded(archive)
    for folder in results.device_folders(course.home() / "results" / "local"):
        card = archive.card(folder)
        timed = (run for run in card.runs if run.backend == "gpu")
        if runs := [run if run.series("standard") else run.as_last_run() for run in timed]:
            pictures = {**_of_runs(runs, runs), **_of_data(runs), **_beside_recorded(card, runs, archive)}
            _write_and_count(pictures, course.home() / "plots" / "local" / card.name)


def redraw_after_run(paths: Sequence[Path]) -> None:
    archive = Archive()
    for folder in dict.fromkeys(path.parent for path in paths):
        names = {path.stem for path in paths if path.parent == folder}
        card = archive.card(folder)
        runs = tuple(run.as_last_run() if run.exercise in names else run for run in card.runs)
        ran = [run for run in runs if run.exercise in names]
        if not ran:
            continue
        same_device, note = runs, ""
        if all(run.backend == "cpu" for run in ran):
            same_device, note = _first_recorded(names, archive), RECORDED_NOTE
        chosen = [run for run in same_device if run.exercise in names]
        print()
        if len(chosen) > 1:
            _print_summaries(chosen, note)
        local_charts = course.home() / "plots" / "local" / card.name
        if not card.is_local:  # a day's chart also shows an earlier day
            _redraw_recorded(archive)
            continue
        pictures = {
            **_of_runs(chosen, same_device, note),
            **_of_data(ran),
            **_beside_recorded(replace(card, runs=runs), ran, archive),
        }
        for chart in _write(pictures, local_charts):
            print(f"Chart: {course.shown(chart)}")


def _redraw_recorded(archive: Archive) -> None:
    """The tracked charts and the READMEs' tables."""
    home = course.home()
    cards = archive.recorded([course.ROOT, home] if course.INSTALLED else [home])
    for card in cards:
        _write_unspoiled(
            _of_runs(card.runs, card.runs) | _of_data(card.runs), home / "plots" / card.name, card.skipped
        )
        for name in _stale(card, archive):
            print(
                f"{card.name}/{name} is stale: the lesson has changed since it was recorded", file=sys.stderr
            )
    skipped = [name for card in cards for name in card.skipped]
    _write_unspoiled(_side_by_side(matching.of_cards(cards)), home / "plots" / "cards", skipped)
    if not course.INSTALLED:  # there, the Markdown files are the user's own
        _refresh_tables(home, archive)


def _stale(card: Card, archive: Archive) -> list[str]:
    lessons = {exercise.name: exercise for exercise in course.exercises()}
    runs = [run for run in card.runs if run.exercise in lessons]
    profiles = archive.profiles(course.home() / "results" / card.name)
    return [
        *(run.exercise for run in runs if lessons[run.exercise].edited_since(run.cases)),
        *(
            f"profiles/{name}"
            for name, profile in profiles.items()
            if profile and name in lessons and profile.source_hash != lessons[name].source_hash()
        ),
    ]


def _first_recorded(names: set[str], archive: Archive) -> tuple[Results, ...]:
    cards = map(archive.card, results.device_folders(course.ROOT / "results"))
    return next((card.runs for card in cards if any(run.exercise in names for run in card.runs)), ())


def _print_summaries(chosen: Sequence[Results], note: str) -> None:
    for problem in dict.fromkeys(run.problem for run in chosen):
        for ladder in ladders.across_days(problem, chosen):
            print(f"{ladder.source.title}, day by day{note}\n\n{tables.ladder_table(ladder)}\n")


def _of_runs(chosen: Sequence[Results], same_device: Sequence[Results], note: str = "") -> Pictures:
    pictures: Pictures = {}
    for run in chosen:
        if own := ladders.of_exercise(run, same_device):
            pictures[run.exercise] = charts.ladder_chart(own, note)
        if not note and (split := parts.parts_chart(run)):
            pictures[f"{run.exercise}_by_part"] = split
        if over_time := timeline.timeline_chart(run, note):
            pictures[f"{run.exercise}_timeline"] = over_time
        if not note and (against := products.against_library_chart(run)):
            pictures[f"{run.exercise}_against_library"] = against
        if not note and (by_shape := shapes.chart(run)):
            pictures[f"{run.exercise}_by_shape"] = by_shape
        for series in ("size", "block") if not note else ():
            if any(rung.rate for case in run.series(series) for rung in case.rungs):
                pictures[f"{run.exercise}_by_{series}"] = sweeps.sweep_chart(run, series)
    for problem in dict.fromkeys(run.problem for run in chosen):
        if spanning := ladders.across_days(problem, same_device):
            pictures[problem] = charts.ladder_chart(spanning, note)
    if len(chosen) > 1 and (roof := roofline.of_device(same_device)):
        pictures["roofline"] = roofline.chart(roof, note)
    if any(run.score.of == "flops" for run in chosen) and (kinds := products.climb(same_device)):
        pictures["products"] = products.climb_chart(kinds, note)
        if under_roofs := products.roofline_chart(kinds, same_device, note):
            pictures["products_roofline"] = under_roofs
    return pictures


def _of_data(runs: Sequence[Results]) -> Pictures:
    return {f"{run.exercise}_curves": picture for run in runs if (picture := curves.curves_chart(run))}


def _side_by_side(comparisons: Sequence[matching.Comparison], only: set[str] | None = None) -> Pictures:
    """The summary is of them all, whichever are drawn."""
    drawn = [one for one in comparisons if one.matches and (only is None or one.exercise in only)]
    pictures = {comparison.exercise: card_charts.exercise_chart(comparison) for comparison in drawn}
    if drawn and (summary := card_charts.summary_chart(comparisons)):
        pictures["summary"] = summary
    return pictures


def _beside_recorded(local: Card, chosen: Sequence[Results], archive: Archive) -> Pictures:
    names = {run.exercise for run in chosen if run.backend == "gpu"}
    if not names:
        return {}
    comparisons = matching.of_local_card(local, archive.recorded([course.ROOT, course.home()]))
    return {f"cards/{name}": picture for name, picture in _side_by_side(comparisons, names).items()}


def _write(pictures: Mapping[str, bytes], folder: Path) -> list[Path]:
    return [atomic.replace(folder / f"{name}.png", picture) for name, picture in pictures.items()]


def _write_and_count(pictures: Mapping[str, bytes], folder: Path) -> None:
    if written := _write(pictures, folder):
        print(f"{plural(len(written), 'chart')} in {course.shown(folder)}")


def _write_unspoiled(pictures: Pictures, folder: Path, skipped: Collection[str]) -> None:
    """A skipped exercise would be missing from its family's charts, and from those of several exercises."""
    exercises = course.exercises()
    if families := {exercise.family for exercise in exercises if exercise.name in skipped}:
        others = tuple(exercise.name for exercise in exercises if exercise.family not in families)
        pictures = {
            name: picture
            for name, picture in pictures.items()
            if name.startswith(others) or not (folder / f"{name}.png").exists()
        }
    _write_and_count(pictures, folder)


def _refresh_tables(root: Path, archive: Archive) -> None:
    for path in markdown.documents(root):
        document = path.read_text(encoding="utf-8", errors="surrogateescape")
        try:
            fresh = tables.refreshed(document, root / "results", archive)
        except UsageError as error:
            raise UsageError(f"{course.shown(path)}: {error}") from error
        if fresh != document:
            atomic.replace(path, fresh.encode(errors="surrogateescape"))
            print(f"Updated the table in {course.shown(path)}")
