"""Runs compilers side by side, and leaves out those whose inputs have not changed."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .. import atomic, course

_KEPT_PROGRAMS = 64
_HEADER_PATHS = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH")


@dataclass(frozen=True)
class Step:
    """One run of a compiler or linker."""

    command: Sequence[str]  # without its output
    output: Path
    inputs: Sequence[str] = ()  # If none are given, the compiler is asked which files it read.

    def files_read(self) -> list[str]:
        if self.inputs:
            return list(self.inputs)
        rule = os.fsdecode(self._beside(".d").read_bytes()).replace("\\\n", " ").partition(":")[2]
        return [re.sub(r"\\([ #])|\$(\$)", r"\1\2", name) for name in re.findall(r"(?:\\ |\S)+", rule)]

    def run(self) -> subprocess.CompletedProcess[str]:
        stamp, started = self._beside(".stamp"), time.time_ns()
        with contextlib.suppress(OSError):
            if stamp.read_text() == self._state():
                return subprocess.CompletedProcess(self.command, 0, "")
        stamp.unlink(missing_ok=True)
        listing = [] if self.inputs else ["-MD", "-MT", "output", "-MF", str(self._beside(".d"))]
        done = subprocess.run(
            [*self.command, *listing, "-o", str(self.output)],
            env=self._environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            check=False,
        )
        # A file that was saved during the compile may have been read before that.
        with contextlib.suppress(OSError):
            if done.returncode == 0 and all(
                Path(name).stat().st_ctime_ns < started for name in self.files_read()
            ):
                stamp.write_text(self._state())
        return done

    def _environment(self) -> dict[str, str]:
        # A command with -nostdinc lists all its folders of headers, but a compiler would still add these.
        hidden = _HEADER_PATHS if "-nostdinc" in self.command else ()
        kept = {name: value for name, value in os.environ.items() if name not in hidden}
        return {**kept, "LC_MESSAGES": "C"}  # since some of the linker's messages are looked for

    def _state(self) -> str:
        files = [Path(name).stat() for name in (self.command[0], str(self.output), *self.files_read())]
        return json.dumps([self.command, [(file.st_ino, file.st_size, file.st_ctime_ns) for file in files]])

    def _beside(self, suffix: str) -> Path:
        return self.output.with_name(self.output.name + suffix)


class StepError(Exception):
    def __init__(self, messages: str) -> None:
        self.messages = messages


def run_all(steps: Sequence[Step]) -> None:
    """Prints their warnings. Only the first failure is reported, since the others mostly repeat it."""
    for done in list(_pool().map(Step.run, steps)):
        if done.returncode != 0:
            raise StepError(done.stdout)
        print(done.stdout, end="", file=sys.stderr)


@functools.cache
def _pool() -> ThreadPoolExecutor:
    """The host's and the device's steps share one pool, so that together they keep to the number of jobs."""
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "")
    return ThreadPoolExecutor(int(jobs) if jobs.isdecimal() and int(jobs) else os.cpu_count())


os.register_at_fork(after_in_child=_pool.cache_clear)  # A forked child has the pool, but none of its threads.


def digest(*identity: object) -> str:
    return hashlib.sha256(ascii(identity).encode()).hexdigest()[:16]


@contextlib.contextmanager
def kept_folder(kind: str, limit: int, *identity: object) -> Iterator[Path]:
    """A locked folder that is the same for the same identity. The `limit` most recently used are kept."""
    parent = course.workshop() / "build" / kind
    folder = parent / digest(*identity)
    with atomic.locked(parent):
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)
        for old in sorted(parent.iterdir(), key=lambda path: -path.stat().st_mtime)[limit:]:
            shutil.rmtree(old, ignore_errors=True)
    with atomic.locked(folder / kind):
        yield folder


def folder_for(*identity: object) -> contextlib.AbstractContextManager[Path]:
    """Where a program is built."""
    return kept_folder("programs", _KEPT_PROGRAMS, Path.cwd(), *identity)
