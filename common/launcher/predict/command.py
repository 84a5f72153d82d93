"""./ladder predict: says how long the kernels of an exercise, or of any CUDA program, would take on a GPU."""

from __future__ import annotations

import sys
from pathlib import Path

from .. import course, json_output
from ..course import Exercise
from ..errors import WRONG_RESULT, MachineError, UsageError
from ..explain import targets
from . import as_json, cards, ptx, running, text
from .cards import Card
from .report import Report
from .running import Order


def predict(
    target: str, card_name: str | None, json_file: Path | None, shows_ptx: bool, options: list[str]
) -> int:
    card = cards.find(card_name)
    if json_file:
        json_output.require_replaceable(json_file, "predict", "calibrated")
    if targets.is_file(file := Path(target)):
        return _predict(file, targets.exercise_like(file), card, json_file, shows_ptx, options)

    exercises = course.select([target])
    if len(exercises) > 1 and json_file:
        raise UsageError("--json names one file, so it takes one exercise")
    statuses: list[int] = []
    for exercise in exercises:
        if len(exercises) > 1:
            print(f"{chr(10) * bool(statuses)}{exercise.name}: {exercise.title()}", flush=True)
        statuses.append(_predict(exercise.lesson, exercise, card, json_file, shows_ptx, options))
    return max(statuses)


def _predict(
    file: Path,
    exercise: Exercise | None,
    card: Card,
    json_file: Path | None,
    shows_ptx: bool,
    options: list[str],
) -> int:
    if exercise:
        built = running.compile_lesson(file, exercise)
        if sys.stderr.isatty():
            print("Predicting. A large case, or many rungs, may take minutes.", file=sys.stderr, flush=True)
        report = running.run(
            built.program, options[1:] if options[:1] == ["--"] else options, Order(card, is_lesson=True)
        )
        if not report.rungs and (status := report.ending.status) >= 0:  # its help, or a refusal
            print(report.ending.output, end="", file=sys.stderr if status else sys.stdout)
            return status
    else:
        request, arguments = targets.split(file, options if "--" in options else [*options, "--"])
        built = running.compile_program(request)
        order = Order(card, uses_fast_math=bool(request.values("-use_fast_math")))
        report = running.run(built.program, arguments, order)
    kernels = [kernel for section in report.sections for kernel in section.kernels]
    listings = ptx.listings(kernels, built.optimised_ptx) if shows_ptx else ()
    words = text.of_lesson(report) if report.rungs else text.of_program(report)
    json_output.show("\n\n".join([*listings, words]), json_file, lambda: as_json.describe(report))
    return _status_of(report)


def _status_of(report: Report) -> int:
    """A program's own check is bound to fail on results that were not computed."""
    if report.ending.stopped_after:
        return MachineError.status
    has_excuse = any(section.host_has_missing_data for section in report.sections)
    has_faulted = any(kernel.has_faulted for section in report.sections for kernel in section.kernels)
    return WRONG_RESULT if has_faulted or (report.ending.status and not has_excuse) else 0
