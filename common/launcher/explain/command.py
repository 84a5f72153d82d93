"""./ladder explain: says why the kernels of an exercise, or of any CUDA program, are slow or wrong."""

from __future__ import annotations

import json
import os
import sys
import tempfile
from pathlib import Path

from .. import atomic, course
from ..course import Exercise
from ..errors import WRONG_RESULT, MachineError, UsageError
from ..programs import request
from . import as_json, compiling, documents, report, sources
from .diagnosis import Diagnosis, diagnose


def explain(target: str, json_file: Path | None, options: list[str]) -> int:
    updates_documents = "--record" in options[:1]
    file = Path(target)
    if file.suffix.lower() == ".cu" or file.is_file():
        return _explain(file, _exercise_like(file), json_file, options)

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


def _exercise_like(file: Path) -> Exercise | None:
    """The exercise that it is a version of: by its name or its folder, and only if it uses the harness."""
    named = course.exercise_of(file)
    uses_harness = any("ladder::" in line for line in sources.read_lines(file))
    if uses_harness and not named:
        raise UsageError(f"{file} uses the course's harness, so its name must start with its exercise's")
    return named if uses_harness else None


def _diagnose(file: Path, exercise: Exercise | None, options: list[str]) -> Diagnosis:
    with tempfile.TemporaryDirectory() as scratch:
        if exercise:
            program = compiling.compile_lesson(file, exercise, Path(scratch))
            return diagnose(program, options[1:] if options[:1] == ["--"] else options)
        to_build, arguments = _split(file, options)
        return diagnose(compiling.compile_program(to_build, Path(scratch)), arguments)


def _split(file: Path, options: list[str]) -> tuple[request.Request, list[str]]:
    """More sources, and a compiler's options, may come before `--`. The rest is the program's."""
    for_compiler = bool(options) and (
        request.is_source(options[0]) or options[0].startswith(("-I", "-D", "-std"))
    )
    end = options.index("--") if "--" in options else len(options) * for_compiler
    to_build = request.parse(["first.cu", *options[:end]])
    to_build.sources[0] = file
    if not request.is_source(file.name):
        to_build.options.append(("-x", "cu"))
    return to_build, options[end + ("--" in options) :]


def _explain(file: Path, exercise: Exercise | None, json_file: Path | None, options: list[str]) -> int:
    if json_file:
        _require_replaceable(json_file)
    diagnosis = _diagnose(file, exercise, options)
    ending = diagnosis.ending
    if exercise and not diagnosis.counted_rungs and ending.status >= 0:  # its help, or a refusal
        print(ending.output, end="", file=sys.stderr if ending.status else sys.stdout)
        return ending.status
    text = report.of_lesson(diagnosis) if exercise else report.of_program(diagnosis)
    is_json_on_stdout = json_file == Path("/dev/stdout")
    print(
        f"{chr(10) * bool(exercise)}{text}", file=sys.stderr if is_json_on_stdout else sys.stdout, flush=True
    )
    if json_file:
        document = f"{json.dumps(as_json.describe(diagnosis), indent=1)}\n"
        if is_json_on_stdout:
            print(document, end="")
        else:
            atomic.replace(Path(os.path.realpath(json_file)), document.encode())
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


def _require_replaceable(path: Path) -> None:
    """A slip of the tab key must not cost the learner a source file."""
    if path == Path("/dev/stdout"):
        return
    if not path.absolute().parent.is_dir() or (path.exists() and not path.is_file()):
        raise UsageError(f"--json {path}: expected a file in a folder that exists")
    if path.exists() and path.stat().st_size:
        try:
            stored = json.loads(path.read_bytes())
        except ValueError:
            stored = None
        if not isinstance(stored, dict) or "findings" not in stored:
            raise UsageError(f"--json {path}: it exists and is no report of explain's, so it is left alone")
