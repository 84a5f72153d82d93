"""Runs a traced program, and reads its report."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess
import threading
from collections.abc import Sequence
from dataclasses import dataclass

from . import counts, findings
from .compiling import Program
from .counts import Kernel
from .findings import Finding

_MOST_OUTPUT_BYTES = 2**14
_DEFAULT_SECONDS = 60.0


@dataclass(frozen=True)
class Run:
    """Of one rung on one case, or of a whole program that has no rungs."""

    rung: str
    case: str
    elements: int
    bytes: int  # that the problem must move at least: none, if it makes its input from the threads' indices
    block: int
    is_counted: bool
    status: str  # "" if the program ended in the middle of it
    reason: str
    kernels: list[Kernel]

    @property
    def is_sampled(self) -> bool:
        return any(kernel.is_sampled for kernel in self.kernels)

    def per_32_elements(self) -> dict[str, float]:
        return {name: 32 * count / self.elements for name, count in counts.measures(self.kernels).items()}


@dataclass(frozen=True)
class Ending:
    status: int  # negative for a signal
    output: str
    stopped_after: float | None  # seconds, if it did not end by itself


@dataclass(frozen=True)
class Diagnosis:
    program: Program
    ending: Ending
    runs: list[Run]
    kernels: list[Kernel]  # summed over the runs that were counted
    findings: list[Finding]
    notes: list[Finding]
    has_skipped_blocks: bool

    @property
    def counted_rungs(self) -> list[Run]:
        return [run for run in self.runs if run.rung and run.is_counted]

    def first_wrong(self, rung: str) -> Run | None:
        """The smallest case that it got wrong, which is the easiest to think through."""
        wrong = [run for run in self.runs if run.rung == rung and run.status == "wrong"]
        return min(wrong, key=lambda run: run.elements, default=None)


def diagnose(program: Program, arguments: Sequence[str]) -> Diagnosis:
    path = program.path.with_name(f"{program.path.name}.report")
    ending = run_limited([str(program.path), *arguments], {"LADDER_TRACE": str(path)})
    report = json.loads(path.read_bytes()) if path.exists() else {"runs": [], "findings": []}
    runs = [
        Run(**{**run, "kernels": counts.gather_kernels(run["kernels"], program)}) for run in report["runs"]
    ]
    counted = (kernel for run in report["runs"] if run["is_counted"] for kernel in run["kernels"])
    found = findings.read_findings(report, program)
    return Diagnosis(
        program,
        ending,
        runs,
        counts.gather_kernels(counted, program),
        [finding for finding in found if not finding.is_note],
        [finding for finding in found if finding.is_note],
        report.get("has_skipped_blocks", False),
    )


def run_limited(command: Sequence[str], environment: dict[str, str]) -> Ending:
    """The host's code may loop or print for ever too."""
    seconds, stopped = _most_seconds(), threading.Event()
    with subprocess.Popen(
        command,
        env={**os.environ, **environment},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:

        def stop() -> None:
            stopped.set()
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        timer = threading.Timer(seconds, stop)
        timer.start()
        try:
            assert process.stdout
            output = process.stdout.read(_MOST_OUTPUT_BYTES)
            while process.stdout.read(2**20):
                pass
            status = process.wait()
            return Ending(status, output.decode(errors="replace"), seconds if stopped.is_set() else None)
        finally:
            timer.cancel()
            stop()


def _most_seconds() -> float:
    with contextlib.suppress(ValueError):
        if 0 < (seconds := float(os.environ.get("LADDER_EXPLAIN_SECONDS", ""))) < threading.TIMEOUT_MAX:
            return seconds
    return _DEFAULT_SECONDS
