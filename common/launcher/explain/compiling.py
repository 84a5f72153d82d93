"""Builds a program, or a lesson, with the simulator's tracer in it."""

from __future__ import annotations

import contextlib
import io
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from .. import course
from ..errors import LadderError
from ..lessons.lesson import Lesson
from ..programs import ir, with_clang
from ..programs.request import Request
from . import sources
from .program import Program, Site, UnsetVariable

_UNINITIALISED = re.compile(
    r"^(.*):(\d+):\d+: warning: variable '(\w+)' is uninitialized when used here", re.MULTILINE
)


def compile_program(request: Request, scratch: Path) -> Program:
    return _compile(request, lambda: with_clang.simulator_libraries(for_tracing=True), scratch)


def compile_lesson(lesson: Lesson, scratch: Path) -> Program:
    """Only what is compiled here is counted. A practice file does not wait for a rung that lies apart."""
    request, apart = lesson.request(("-O", "0")), lesson.file.with_name(course.RUNG_APART)
    if not lesson.is_the_courses or not apart.is_file():
        return _compile(request, lesson.simulator_libraries, scratch)
    request.sources.append(course.shown(apart))
    return _compile(
        request,
        lambda: [name for name in lesson.simulator_libraries() if Path(name).stem != apart.name],
        scratch,
    )


def _compile(request: Request, build_libraries: Callable[[], list[str]], scratch: Path) -> Program:
    texts: sources.Sources = {}
    for source in request.sources:  # A file that is no source is refused before any library is built.
        texts |= sources.gather(source, [Path(folder) for folder in request.values("-I")])
    libraries = build_libraries()
    try:
        with contextlib.redirect_stderr(io.StringIO()) as messages:
            built = with_clang.compile_traced(request, libraries, scratch)
    except LadderError:
        print(messages.getvalue(), end="", file=sys.stderr)
        raise
    modules = (ir.Module(path.read_text(encoding="utf-8")) for path in built.unoptimised_ir)
    functions = {
        function.symbol: function
        for module in modules
        for function in module.functions()
        if function.span.file.is_file()
    }
    unset = _unset_variables(messages.getvalue(), [function.span for function in functions.values()])
    return Program(built.program, texts, functions, built.library_folders, unset, built.optimised_ptx)


def _unset_variables(warnings: str, device_code: Iterable[ir.Span]) -> list[UnsetVariable]:
    """Registers have no address for the tracer to watch, but the compiler sees the plain cases."""
    uses = dict.fromkeys(
        (sources.normal(Path(file)), int(line), name) for file, line, name in _UNINITIALISED.findall(warnings)
    )
    return [
        UnsetVariable(name, Site(file, line, span))
        for span in device_code
        for file, line, name in uses
        if span.file == file and line in span.lines
    ]
