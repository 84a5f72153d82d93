"""Makes sense of what `explain` and `predict` are given: exercises' names, a lesson's file, or a program."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from pathlib import Path

from .. import course
from ..errors import UsageError
from ..lessons import lesson
from ..lessons.lesson import Lesson
from ..programs import request
from ..programs.request import Request
from .supervision import Ending


@dataclass(frozen=True)
class Target:
    subject: Lesson | Request
    arguments: list[str]  # for its program
    heading: str = ""  # An exercise that was given by name has one.


def resolve(typed: str, options: list[str], report_file: Path | None, are_compilers: bool) -> list[Target]:
    """`are_compilers` says whose a program's options are if no `--` follows them."""
    if is_file(file := Path(typed)):
        return [Target(*(lesson.find(file, options) or _program(file, options, are_compilers)))]
    exercises = course.select([typed])
    if len(exercises) > 1 and report_file:
        raise UsageError("--json and --html name one file, so they take one exercise")
    arguments = options[1:] if options[:1] == ["--"] else options
    return [Target(Lesson.of(one), arguments, f"{one.name}: {one.title()}") for one in exercises]


def is_file(target: Path) -> bool:
    """Otherwise it is an exercise's name. The program that `nvcc -o sort` leaves behind is not meant."""
    is_named = any(target.name in (one.name, one.short_name, one.family) for one in course.exercises())
    return target.suffix.lower() == ".cu" or (target.is_file() and not is_named)


def pass_on(ending: Ending) -> int:
    """A lesson that ran no rung has printed its help, or a refusal. Returns its status."""
    print(ending.output, end="", file=sys.stderr if ending.status else sys.stdout)
    return ending.status


def _program(file: Path, options: list[str], are_compilers: bool) -> tuple[Request, list[str]]:
    end = options.index("--") if "--" in options else len(options) * are_compilers
    to_build = request.parse(["first.cu", *options[:end]])
    to_build.sources[0] = file
    if not request.is_source(file.name):
        to_build.options.append(("-x", "cu"))
    return to_build, options[end + ("--" in options) :]
