"""./ladder predict: says how long the kernels of an exercise, or of any CUDA program, would take on a GPU."""

from __future__ import annotations

import sys
from pathlib import Path

from .. import json_output
from ..errors import WRONG_RESULT, MachineError
from ..explain import targets
from ..explain.targets import Target
from ..lessons.lesson import Lesson
from . import as_json, cards, ptx, running, text
from .cards import Card
from .report import Report
from .running import Order


def predict(
    typed: str, card_name: str | None, json_file: Path | None, shows_ptx: bool, options: list[str]
) -> int:
    card = cards.find(card_name)
    if json_file:
        json_output.require_replaceable(json_file, "predict", "calibrated")
    chosen = targets.resolve(typed, options, json_file, are_compilers=True)
    statuses: list[int] = []
    for target in chosen:
        if len(chosen) > 1:
            print(f"{chr(10) * bool(statuses)}{target.heading}", flush=True)
        statuses.append(_predict(target, card, json_file, shows_ptx))
    return max(statuses)


def _predict(target: Target, card: Card, json_file: Path | None, shows_ptx: bool) -> int:
    subject = target.subject
    built = (
        running.compile_lesson(subject) if isinstance(subject, Lesson) else running.compile_program(subject)
    )
    if isinstance(subject, Lesson) and sys.stderr.isatty():
        print("Predicting. A large case, or many rungs, may take minutes.", file=sys.stderr, flush=True)
    report = running.run(built.program, target.arguments, Order.of(subject, card))
    if isinstance(subject, Lesson) and not report.rungs and report.ending.status >= 0:
        return targets.pass_on(report.ending)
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
