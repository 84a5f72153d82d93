"""Rebuilds the kernels at each save, and tells the open window. common/viewer/reloader.cpp listens."""

from __future__ import annotations

import contextlib
import io
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from . import atomic, build, course
from .course import Exercise
from .errors import UsageError

_POLL_SECONDS, _SETTLING_SECONDS = 0.25, 0.05
_MOST_NOTICE_LINES = 24


def run_window(command: Sequence[str | Path], exercise: Exercise, programs: build.Build) -> int:
    """Returns the window's exit status, once it has closed."""
    kernels, headers = _contents(exercise, "*.cu", "*.cuh"), _contents(exercise, "*.hpp")
    with tempfile.TemporaryDirectory() as scratch:
        news = Path(scratch, "news")
        with subprocess.Popen(command, env={**os.environ, "LADDER_NEWS": str(news)}) as window:
            modules = (Path(scratch, f"{number}.so") for number in itertools.count())  # dlopen goes by name
            while not _has_ended(window):
                if _contents(exercise, "*.cu", "*.cuh") == kernels:
                    continue
                time.sleep(_SETTLING_SECONDS)  # it may empty a file before it writes
                kernels = _contents(exercise, "*.cu", "*.cuh")
                if _contents(exercise, "*.hpp") != headers:
                    atomic.replace(news, b"\nA .hpp file has changed. Close the window, and open it again.")
                    continue
                atomic.replace(news, b"\nCompiling...")
                atomic.replace(news, os.fsencode(_rebuild(exercise, programs, next(modules))))
            return window.returncode


def _has_ended(window: subprocess.Popen[bytes]) -> bool:
    with contextlib.suppress(subprocess.TimeoutExpired):
        window.wait(_POLL_SECONDS)
    return window.returncode is not None


def _contents(exercise: Exercise, *patterns: str) -> dict[Path, bytes]:
    contents = {}
    for path in (path for pattern in patterns for path in exercise.folder.glob(f"[a-z]{pattern}")):
        with contextlib.suppress(OSError):  # an editor may save by renaming
            contents[path] = path.read_bytes()
    return contents


def _rebuild(exercise: Exercise, programs: build.Build, module: Path) -> str:
    """Returns the news."""
    messages = io.StringIO()
    try:
        with contextlib.redirect_stderr(messages):
            programs.remake([f"{exercise.name}_module"])
    except UsageError:
        lines = messages.getvalue().replace(f"{course.ROOT}/", "").splitlines()
        print(*lines, sep="\n", file=sys.stderr, flush=True)
        first = next((index for index, line in enumerate(lines) if "error" in line), 0)
        notice = "\n".join(lines[first : first + _MOST_NOTICE_LINES])
        return "\n" + notice.translate(str.maketrans("\u2018\u2019", "''"))  # which the window's font lacks
    shutil.copy(programs.folder / f"{exercise.name}_module.so", module)
    print(f"Reloaded {exercise.name}", flush=True)
    return f"{module}\n"
