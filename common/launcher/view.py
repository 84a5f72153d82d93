"""./ladder view: a project in a live window."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Sequence

from . import build, course, run
from .course import Exercise
from .errors import MachineError, UsageError


def view(exercise: Exercise, backend: str | None, options: Sequence[str]) -> int:
    if not _has_view(exercise):
        others = ", ".join(other.name for other in course.exercises() if _has_view(other))
        raise UsageError(f"{exercise.short_name} has nothing to watch; try {others}")
    if not _has_display() and not {"-h", "--help"} & set(options):  # before anything is installed for it
        name = exercise.name
        raise MachineError(f"there is no display; for an animation: ./ladder run {name} --output {name}.gif")

    programs = build.Build(build.install_tools(), *build.choose_backend(backend))
    program = programs.folder / f"{exercise.name}_view"
    programs.make([program.name], {*exercise.uses, "viewer"})
    return run.status_of(program, subprocess.run([program, *options], check=False).returncode)


def _has_view(exercise: Exercise) -> bool:
    return (exercise.folder / "view.cu").exists()


def _has_display() -> bool:
    return sys.platform == "darwin" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
