"""./ladder view: a project in a live window."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Sequence

from . import build, course, reloading, run
from .course import LAUNCHER, Exercise
from .errors import MachineError, UsageError


def view(exercise: Exercise, backend: str | None, options: Sequence[str]) -> int:
    if not _has_view(exercise):
        others = ", ".join(other.name for other in course.exercises() if _has_view(other))
        raise UsageError(f"{exercise.short_name} has nothing to watch; try {others}")
    needs = exercise.uses().needs
    asks_for_help = {"-h", "--help"} & set(options)
    if not _has_display() and not asks_for_help:  # before anything is installed for it
        name = exercise.name
        result, ending = ("an animation", "gif") if "film" in needs else ("an image", "png")
        raise MachineError(
            f"there is no display; for {result}: {LAUNCHER} run {name} --output {name}.{ending}"
        )

    programs = build.Build(build.install_tools(), *build.choose_backend(backend))
    program = programs.folder / f"{exercise.name}_view"
    programs.make([program.name], {*needs, "images", "film", "viewer"})
    if not course.INSTALLED:
        if not asks_for_help:
            print(f"Save a kernel in {course.shown(exercise.folder)}, and the window reloads it.", flush=True)
        return run.status_of(program, reloading.run_window([program, *options], exercise, programs))
    return run.status_of(program, subprocess.run([program, *options], check=False).returncode)


def _has_view(exercise: Exercise) -> bool:
    return (exercise.folder / "view.cu").exists()


def _has_display() -> bool:
    return sys.platform == "darwin" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
