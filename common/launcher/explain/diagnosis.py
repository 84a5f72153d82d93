"""Runs a traced program, and reads its report."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import counts, findings, sites
from .counts import Kernel
from .findings import Finding
from .program import Program
from .supervision import Ending, run_limited


@dataclass(frozen=True)
class Run:
    """Of one rung on one case, or of a whole program that has no rungs."""

    rung: str
    case: str
    elements: int
    bytes: int  # that the problem must move at least: none, if it makes its input from the threads' indices
    block: int
    is_counted: bool
    status: str  # "cut_short" if a block was stopped; "" if the program ended in the middle of it
    reason: str
    kernels: list[Kernel]
    operations: int  # launches, copies and fills
    critical_path: int  # the most of those that must run one after another

    @property
    def is_sampled(self) -> bool:
        return any(kernel.is_sampled for kernel in self.kernels)

    def per_32_elements(self) -> dict[str, float]:
        return {name: 32 * count / self.elements for name, count in counts.measures(self.kernels).items()}

    def budgeted(self) -> dict[str, float]:
        return {**self.per_32_elements(), counts.CRITICAL_PATH: self.critical_path}


@dataclass(frozen=True)
class Diagnosis:
    program: Program
    ending: Ending
    runs: list[Run]
    kernels: list[Kernel]  # summed over the runs that were counted
    findings: list[Finding]
    notes: list[Finding]

    @property
    def counted_rungs(self) -> list[Run]:
        return [run for run in self.runs if run.rung and run.is_counted]

    @property
    def is_sampled(self) -> bool:
        return any(run.is_sampled for run in self.runs)

    def first_wrong(self, rung: str) -> Run | None:
        """The smallest case that it got wrong, which is the easiest to think through."""
        wrong = [run for run in self.runs if run.rung == rung and run.status == "wrong"]
        return min(wrong, key=lambda run: run.elements, default=None)


def diagnose(program: Program, arguments: Sequence[str], keeps_steps: bool = False) -> Diagnosis:
    path = program.path.with_name(f"{program.path.name}.report")
    environment = {"LADDER_TRACE": str(path), "LADDER_TRACE_STEPS": str(counts.MOST_STEPS * keeps_steps)}
    ending = run_limited([str(program.path), *arguments], environment)
    report = json.loads(path.read_bytes()) if path.exists() else {"sites": [], "sections": [], "findings": []}
    sites.locate(report["sites"], program)
    sections = report["sections"]
    counted = (kernel for section in sections if section["is_counted"] for kernel in section["kernels"])
    found = findings.read_findings(report, program)
    return Diagnosis(
        program,
        ending,
        [_run(section, program) for section in sections],
        counts.gather_kernels(counted, program),
        [finding for finding in found if not finding.is_note],
        [finding for finding in found if finding.is_note],
    )


def _run(section: Mapping[str, Any], program: Program) -> Run:
    """common/harness/traced_run.cpp writes the labels."""
    labels = section["labels"]
    return Run(
        rung=labels.get("rung", ""),
        case=labels.get("case", ""),
        elements=int(labels.get("elements", 0)),
        bytes=int(labels.get("bytes", 0)),
        block=int(labels.get("block", 0)),
        is_counted=section["is_counted"],
        status="cut_short" if section["has_timed_out"] else labels.get("status", ""),
        reason=labels.get("reason", ""),
        kernels=counts.gather_kernels(section["kernels"], program),
        operations=section["operations"],
        critical_path=section["critical_path"],
    )
