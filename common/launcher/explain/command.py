"""./ladder explain: says why the kernels of an exercise, or of any CUDA program, are slow or wrong."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from .. import course, json_output
from ..course import Exercise
from ..errors import WRONG_RESULT, MachineError, UsageError
from . import as_json, compiling, documents, report, targets
from .diagnosis import Diagnosis, diagnose


def explain(target: str, json_file: Path | None, options: list[str]) -> int:
    updates_documents = "--record" in options[:1]
    file = Path(target)
    if targets.is_file(file):
        return _explain(file, targets.exercise_like(file), json_file, options)

    exercises = course.select([target])
    if len(exercises) > 1 and json_file:
        raise UsageError("--json names one file, so it takes one exercise")
    if updates_documents and (options[1:] or json_file):
        raise UsageError("--record writes the READMEs' counts, and takes no other option")
    if updates_documents:
        course.require_clone("--record")
    statuses: list[int] = []
    for exercise in exercises:
        print(f"{chr(10) * bool(statuses)}{exercise.name}: {exercise.title()}", flush=True)
        statuses.append(
            _record(exercise)
            if updates_documents
            else _explain(exercise.lesson, exercise, json_file, options)
        )
    return WRONG_RESULT if WRONG_RESULT in statuses else max(statuses)


def _diagnose(file: Path, exercise: Exercise | None, options: list[str]) -> Diagnosis:
    with tempfile.TemporaryDirectory() as scratch:
        if exercise:
            program = compiling.compile_lesson(file, exercise, Path(scratch))
            return diagnose(program, options[1:] if options[:1] == ["--"] else options)
        to_build, arguments = targets.split(file, options)
        return diagnose(compiling.compile_program(to_build, Path(scratch)), arguments)


def _explain(file: Path, exercise: Exercise | None, json_file: Path | None, options: list[str]) -> int:
    if json_file:
        json_output.require_replaceable(json_file, "explain", "findings")
    diagnosis = _diagnose(file, exercise, options)
    ending = diagnosis.ending
    if exercise and not diagnosis.counted_rungs and ending.status >= 0:  # its help, or a refusal
        print(ending.output, end="", file=sys.stderr if ending.status else sys.stdout)
        return ending.status
    text = report.of_lesson(diagnosis) if exercise else report.of_program(diagnosis)
    json_output.show(f"{chr(10) * bool(exercise)}{text}", json_file, lambda: as_json.describe(diagnosis))
    return status_of(diagnosis)


def status_of(diagnosis: Diagnosis) -> int:
    if diagnosis.findings or any(run.status == "wrong" for run in diagnosis.runs):
        return WRONG_RESULT
    if diagnosis.ending.stopped_after:
        return MachineError.status
    return WRONG_RESULT if diagnosis.ending.status else 0


def _record(exercise: Exercise) -> int:
    diagnosis = _diagnose(exercise.lesson, exercise, [])
    if status := status_of(diagnosis):
        print(f"{report.of_lesson(diagnosis)}\nNothing was recorded.")
    else:
        documents.update(exercise, diagnosis)
    return status
