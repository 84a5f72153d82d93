"""Runs a learner's program, which may loop or print for ever, and sees that it ends with the launcher."""

from __future__ import annotations

import contextlib
import math
import os
import select
import subprocess
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

_MOST_OUTPUT_BYTES = 2**14
_DEFAULT_SECONDS = 60.0
_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Ending:
    status: int  # negative for a signal
    output: str  # the end of it
    stopped_after: float | None  # seconds, if it did not end by itself


class _Stopwatch:
    """How long a process would have taken on an idle machine: its busiest thread's time, plus its sleep."""

    def __init__(self, pid: int) -> None:
        self._threads = Path(f"/proc/{pid}/task")
        self._busiest = self._asleep = 0.0

    def read(self, elapsed: float) -> float:
        """`elapsed` is the time since the last reading."""
        is_asleep = True
        for path in self._threads.glob("*/stat"):
            with contextlib.suppress(OSError, IndexError):  # the thread has just ended
                fields = path.read_bytes().rpartition(b")")[2].split()
                state, user_ticks, system_ticks = fields[0], int(fields[11]), int(fields[12])
                is_asleep &= state in (b"S", b"Z")
                self._busiest = max(self._busiest, (user_ticks + system_ticks) / os.sysconf("SC_CLK_TCK"))
        self._asleep += elapsed * is_asleep
        return self._busiest + self._asleep


def run_limited(command: Sequence[str], environment: dict[str, str], seconds: float | None = None) -> Ending:
    with _process_group() as group:
        process = subprocess.Popen(
            command,
            env={**os.environ, **environment},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            preexec_fn=lambda: os.setpgid(0, group),
        )
        try:
            return _follow(process, seconds or most_seconds())
        finally:
            process.kill()
            with process:  # which closes its pipe and waits for it
                pass


def _follow(process: subprocess.Popen[bytes], seconds: float) -> Ending:
    assert process.stdout
    pipes, output = [process.stdout], b""
    stopwatch, read_at = _Stopwatch(process.pid), time.monotonic()
    while True:
        status = process.poll()
        wait = _POLL_SECONDS if pipes and status is None else 0.001
        if select.select(pipes, [], [], wait)[0]:
            piece = os.read(process.stdout.fileno(), 2**16)
            output, pipes = (output + piece)[-_MOST_OUTPUT_BYTES:], pipes if piece else []
        elif status is not None:
            return Ending(status, output.decode(errors="replace"), None)
        if (elapsed := time.monotonic() - read_at) >= _POLL_SECONDS:
            read_at += elapsed
            if stopwatch.read(min(elapsed, 2 * _POLL_SECONDS)) > seconds:
                process.kill()
                return Ending(process.wait(), output.decode(errors="replace"), seconds)


@contextlib.contextmanager
def _process_group() -> Iterator[int]:
    """Its leader kills it when our end of a pipe closes, which happens even if we are killed outright."""
    leader = ["/bin/sh", "-c", "trap '' HUP; read -r line; kill -s KILL 0"]
    with subprocess.Popen(leader, stdin=subprocess.PIPE, preexec_fn=os.setpgrp) as process:
        yield process.pid


def most_seconds() -> float:
    return seconds_in("LADDER_EXPLAIN_SECONDS", _DEFAULT_SECONDS)


def seconds_in(variable: str, default: float) -> float:
    with contextlib.suppress(ValueError):
        if 0 < (seconds := float(os.environ.get(variable, ""))) < math.inf:
            return seconds
    return default
