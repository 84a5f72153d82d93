"""./ladder list: the course in order, with how each exercise last went on this machine."""

from __future__ import annotations

import os

from . import course, practice, progress, results
from .wording import aligned


def show() -> int:
    done = progress.load()
    rows = [("exercise", "family", "subject", "practice", "your last run")]
    for one in course.exercises():
        practised = _practice(one, done.get(one.name, progress.Entry()))
        rows.append((one.name, one.family, one.title(), practised, _last_run(one)))
    print(aligned(rows))
    return 0


def _practice(exercise: course.Exercise, entry: progress.Entry) -> str:
    if entry.passed:
        return f"passed {entry.passed.date[:10]}" + (", edited since" if entry.passed.edited_since() else "")
    files = filter(None, [practice.practice_file(exercise), entry.started])
    return "started" if any(map(os.path.isfile, files)) else "-"


def _last_run(exercise: course.Exercise) -> str:
    paths = (course.home() / "results" / "local").glob(f"*/{exercise.name}.json")
    readable = [(path.stat().st_mtime_ns, run) for path in paths if (run := results.load(path))]
    if not readable:
        return "-"
    _, run = max(readable, key=lambda stamped: stamped[0])
    cases = run.as_last_run().series("standard") or run.cases
    statuses = {rung.status for case in cases for rung in case.rungs if rung.kind == "kernel"}
    verdict = "wrong" if "wrong" in statuses else "right" if "ok" in statuses else "skipped"
    edited = exercise.edited_since(cases)
    return f"{verdict} on the {run.backend.upper()}, {run.date[:10]}" + (", edited since" if edited else "")
