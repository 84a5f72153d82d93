"""./ladder list: the course in order, with how each exercise last went on this machine."""

from __future__ import annotations

import os
from collections.abc import Sequence

from . import course, practice, progress, results
from .wording import aligned, printable


def show() -> int:
    done = progress.load()
    rows = [("exercise", "family", "subject", "practice", "your last run")]
    for one in course.exercises():
        practised = _practice(one, done.get(one.name, progress.Entry()))
        rows.append((one.name, one.family, one.title(), practised, _last_run(one.name, one)))
    for name, file in progress.own_lessons(done).items():
        rows.append((name, "yours", printable(str(course.shown(file))), "-", _last_run(name)))
    print(aligned(rows))
    return 0


def _practice(exercise: course.Exercise, entry: progress.Entry) -> str:
    if entry.passed:
        return f"passed {entry.passed.date[:10]}" + (", edited since" if entry.passed.edited_since() else "")
    files = filter(None, [practice.practice_file(exercise), entry.started])
    return "started" if any(map(os.path.isfile, files)) else "-"


def last_run(name: str) -> results.Results | None:
    paths = (course.home() / "results" / "local").glob(f"*/{name}.json")
    readable = [(path.stat().st_mtime_ns, run) for path in paths if (run := results.load(path))]
    return max(readable, key=lambda stamped: stamped[0])[1] if readable else None


def verdict_of(run: results.Results) -> str:
    statuses = {rung.status for case in _last_cases(run) for rung in case.rungs if rung.kind == "kernel"}
    return "wrong" if "wrong" in statuses else "right" if "ok" in statuses else "skipped"


def _last_cases(run: results.Results) -> Sequence[results.Case]:
    return run.as_last_run().series("standard") or run.cases


def _last_run(name: str, exercise: course.Exercise | None = None) -> str:
    if not (run := last_run(name)):
        return "-"
    edited = ", edited since" if exercise and exercise.edited_since(_last_cases(run)) else ""
    return f"{verdict_of(run)} on the {run.backend.upper()}, {run.date[:10]}{edited}"
