"""Makes sense of the file that a command is given: a version of a lesson, or a program of its own."""

from __future__ import annotations

from pathlib import Path

from .. import course
from ..course import Exercise
from ..errors import UsageError
from ..programs import request
from . import sources


def is_file(target: Path) -> bool:
    """Otherwise it is an exercise's name. The program that `nvcc -o sort` leaves behind is not meant."""
    is_named = any(target.name in (one.name, one.short_name, one.family) for one in course.exercises())
    return target.suffix.lower() == ".cu" or (target.is_file() and not is_named)


def exercise_like(file: Path) -> Exercise | None:
    """The exercise that it is a version of: by its name or its folder, and only if it uses the harness."""
    named = course.exercise_of(file)
    uses_harness = any("ladder::" in line for line in sources.read_lines(file))
    if uses_harness and not named:
        raise UsageError(f"{file} uses the course's harness, so its name must start with its exercise's")
    return named if uses_harness else None


def split(file: Path, options: list[str]) -> tuple[request.Request, list[str]]:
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
