"""./ladder explain: says why the kernels of an exercise, or of any CUDA program, are slow or wrong."""

from __future__ import annotations

import contextlib
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .. import course, json_output
from ..errors import WRONG_RESULT, MachineError, UsageError
from ..lessons.lesson import Lesson
from ..programs.request import is_source
from ..wording import printable
from . import as_json, compiling, documents, report, targets
from .diagnosis import Diagnosis, diagnose
from .page import content, document
from .targets import Target


def explain(typed: str, json_file: Path | None, html_file: Path | None, options: list[str]) -> int:
    records = options[:1] == ["--record"] and not targets.is_file(Path(typed))
    if records and (options[1:] or json_file or html_file):
        raise UsageError("--record writes the READMEs' counts, and takes no other option")
    if records:
        course.require_clone("--record")
    if json_file:
        json_output.require_replaceable(json_file, "explain", "findings")
    if html_file:
        document.require_replaceable(html_file, json_file)
    are_compilers = any(is_source(first) or first.startswith(("-I", "-D", "-std")) for first in options[:1])
    statuses: list[int] = []
    for target in targets.resolve(typed, [] if records else options, json_file or html_file, are_compilers):
        if target.heading:
            print(f"{chr(10) * bool(statuses)}{target.heading}", flush=True)
        statuses.append(_record(target) if records else _explain(target, json_file, html_file))
    return WRONG_RESULT if WRONG_RESULT in statuses else max(statuses)


@contextlib.contextmanager
def _diagnosed(target: Target, keeps_steps: bool = False) -> Iterator[Diagnosis]:
    """The traced program is deleted at the end of the `with` block."""
    with tempfile.TemporaryDirectory() as scratch:
        if isinstance(target.subject, Lesson):
            program = compiling.compile_lesson(target.subject, Path(scratch))
        else:
            program = compiling.compile_program(target.subject, Path(scratch))
        yield diagnose(program, target.arguments, keeps_steps)


def _explain(target: Target, json_file: Path | None, html_file: Path | None) -> int:
    is_lesson = isinstance(target.subject, Lesson)
    with _diagnosed(target, keeps_steps=bool(html_file)) as diagnosis:
        if is_lesson and not diagnosis.counted_rungs and diagnosis.ending.status >= 0:
            return targets.pass_on(diagnosis.ending)
        text = f"\n{report.of_lesson(diagnosis)}" if is_lesson else report.of_program(diagnosis)
        json_output.show(text, json_file, lambda: as_json.describe(diagnosis))
        if html_file:
            document.write(html_file, content.describe(target, diagnosis))
            print(f"Wrote {printable(str(html_file))}. Open it in a browser.", file=sys.stderr)
    return status_of(diagnosis)


def status_of(diagnosis: Diagnosis) -> int:
    if diagnosis.findings or any(run.status == "wrong" for run in diagnosis.runs):
        return WRONG_RESULT
    if diagnosis.ending.stopped_after:
        return MachineError.status
    return WRONG_RESULT if diagnosis.ending.status else 0


def _record(target: Target) -> int:
    assert isinstance(target.subject, Lesson) and target.subject.exercise
    with _diagnosed(target) as diagnosis:
        if status := status_of(diagnosis):
            print(f"{report.of_lesson(diagnosis)}\nNothing was recorded.")
        else:
            documents.update(target.subject.exercise, diagnosis)
    return status
