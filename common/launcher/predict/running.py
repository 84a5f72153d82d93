"""Builds a program with the timing model in it, and runs it."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..course import Exercise
from ..explain import compiling, sources
from ..explain.supervision import run_limited, seconds_in
from ..programs import with_clang
from ..programs.request import Request
from ..programs.with_clang import Built
from .cards import Card
from .report import Report, parse_sections

_DEFAULT_SECONDS = 10.0
# The model counts its allowances in instructions, so that a prediction is the same on a slow machine.
_EFFORT_PER_SECOND = 1.5e8


def compile_program(request: Request) -> Built:
    for source in request.sources:  # A file that is no source is refused before any library is built.
        sources.read_lines(source)
    return with_clang.compile_predicted(request, with_clang.simulator_libraries(for_tracing=True))


def compile_lesson(file: Path, exercise: Exercise) -> Built:
    request, target = compiling.lesson_request(file, exercise), exercise.name
    if has_smaller_sizes(file, exercise):
        request.options.append(("-D", "LADDER_FULL_SIZE"))
        target += "_full_size"
    return with_clang.compile_predicted(request, compiling.lesson_parts(exercise, target))


def has_smaller_sizes(file: Path, exercise: Exercise) -> bool:
    """Whether the lesson picks other sizes in the simulator than on a GPU."""
    files = [file, *exercise.folder.glob("*.[ch]pp"), *exercise.folder.glob("*.cuh")]
    return any("on_gpu" in line for path in files for line in sources.read_lines(path))


def run(
    program: Path,
    arguments: Sequence[str],
    card: Card,
    uses_fast_math: bool = False,
    environment: Mapping[str, str] | None = None,
) -> Report:
    constants: dict[str, object] = {"uses_fast_math": uses_fast_math}
    for table in ("instructions", "depth"):
        entries = (name for name in card.constants if name.startswith(f"{table}."))
        constants[table] = {name.partition(".")[2]: card.constants[name] for name in entries}
    effort = _EFFORT_PER_SECOND * seconds_in("LADDER_PREDICT_SECONDS", _DEFAULT_SECONDS)
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "order.json").write_text(
            json.dumps({"card": {**card.constants, **constants}, "effort": effort})
        )
        ending = run_limited([str(program), *arguments], {**(environment or {}), "LADDER_PREDICT": scratch})
        written = Path(scratch, "report.json")
        return Report(
            card, parse_sections(json.loads(written.read_bytes())) if written.exists() else [], ending
        )
