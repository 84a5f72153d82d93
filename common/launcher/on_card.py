"""Times the learner's version of a lesson on the GPU, beside ours."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from . import atomic, build, charting, course, results, run
from .course import Exercise
from .errors import WRONG_RESULT, MachineError, UsageError
from .results import Rung
from .wording import aligned


def time_beside_ours(exercise: Exercise, program: Path, programs: build.Build, rungs: Sequence[str]) -> int:
    """Adds the learner's rungs to fresh local results of the lesson, and shows both. Returns the status."""
    programs.make([exercise.name], exercise.uses().needs)
    print("Timing our rungs and yours on the GPU", flush=True)
    _measure([str(programs.folder / exercise.name)], course.home())
    with tempfile.TemporaryDirectory() as scratch:  # the program takes itself for the lesson
        status = _measure([str(program), "--rung", ",".join(rungs)], Path(scratch))
        theirs = next(Path(scratch).glob(f"results/local/*/{exercise.name}.json"), None)
        if not theirs:
            return WRONG_RESULT
        ours = course.home() / theirs.relative_to(scratch)
        add_learner_rungs(ours, theirs, rungs)
    print(comparison(results.read(ours).as_last_run()))
    charting.chart([ours])
    return status


def add_learner_rungs(ours: Path, theirs: Path, rungs: Sequence[str]) -> None:
    """They replace any earlier ones. A case that only one of the runs has is left without."""
    # Reading refuses a file that this release must not rewrite. The run of a capped card is a custom one.
    series = "custom" if results.read(ours).series("custom") else "standard"
    stored = json.loads(ours.read_bytes())
    measured = {case["name"]: case["rungs"] for case in json.loads(theirs.read_bytes())["cases"]}
    for case in stored["cases"]:
        if case["series"] == series:
            kept = [rung for rung in case["rungs"] if rung["kind"] != "learner"]
            added = [rung for rung in measured.get(case["name"], []) if rung["name"] in rungs]
            case["rungs"] = [*kept, *({**rung, "kind": "learner"} for rung in added)]
    atomic.replace(ours, f"{json.dumps(stored, indent=1)}\n".encode())


def comparison(timed: results.Results) -> str:
    rows = [("case", "rung", "yours", "ours", "your speed")]
    for case in timed.series("standard"):
        ours = {rung.name: rung for rung in case.rungs if rung.kind != "learner"}
        for yours in (rung for rung in case.rungs if rung.kind == "learner" and rung.name in ours):
            lesson = ours[yours.name]
            speed = f"{yours.rate / lesson.rate:.0%} of ours" if yours.rate and lesson.rate else ""
            rows.append((case.name, yours.name, _time(yours), _time(lesson), speed))
    if len(rows) == 1:
        return "The two runs have no case in common: they were shrunk differently to fit the GPU's memory."
    return aligned(rows)


def _time(rung: Rung) -> str:
    return f"{rung.median_ms:,.4f} ms" if rung.median_ms else rung.status


def _measure(command: Sequence[str], home: Path) -> int:
    """Shows the program's report only if something is wrong."""
    environment = {**os.environ, "LADDER_HOME": str(home)}
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        print(done.stdout.decode(errors="replace"), end="", flush=True)
    status = run.status_of(Path(command[0]), done.returncode)
    if status not in (0, WRONG_RESULT):
        failure = UsageError if status == UsageError.status else MachineError
        raise failure(f"{Path(command[0]).name} could not be timed")
    return status
