"""Runs the timing model briefly, and says for each kernel what it predicts, or why it predicts nothing."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...course import LAUNCHER
from ...errors import LadderError
from ...lessons.lesson import Lesson
from ...predict import cards, running, text
from ...predict import report as predicted
from ...predict.advice import advise
from ...programs.with_clang import has_local_arrays
from ...wording import plural, printable
from ..counts import Kernel
from ..diagnosis import Diagnosis, Run
from ..targets import Target
from .listing import Listing

_MOST_MIB = 320  # A lesson's cases are halved until they fit, as for `check`.
_WHOLE_SECONDS = 2  # for running the blocks outside the samples
_LEAST_SHARE = 0.05
_MEANINGS = {
    "dram": "DRAM is the GPU's main memory, which holds global memory.",
    "pcie": "PCIe is the link between the GPU and the host's memory.",
    "l2": "The L2 cache lies between DRAM and all the GPU's streaming multiprocessors (SMs).",
    "l1": "The L1 cache and shared memory are one piece of hardware, with 32 banks, in each SM.",
    "issue": "Each streaming multiprocessor (SM) can issue, or start, only four instructions in a cycle.",
    "launch": "Even an empty kernel takes a few microseconds to launch.",
    "latency": "No resource is nearly full. The warps mostly wait for loads, barriers or their own results.",
    **dict.fromkeys(("fp32", "integer", "fp64", "sfu"), "That is the hardware for one kind of arithmetic."),
}


class Forecast:
    def __init__(self, target: Target, diagnosis: Diagnosis) -> None:
        self._has_faults = bool(diagnosis.findings)
        self._report: predicted.Report | None = None
        self._obstacle = _obstacle(diagnosis)
        if not self._obstacle:
            try:
                self._report = _predict(target, diagnosis)
            except LadderError as error:  # The rest of the page still stands.
                self._obstacle = str(error)

    def describe(self, run: Run, kernel: Kernel, listing: Listing) -> dict[str, Any]:
        """For a lesson, it is of the first case on which the rung launches the kernel."""
        if not self._report:
            return _refusal(self._obstacle)
        sections = [section for section in self._report.sections if section.rung == run.rung]
        for section in sections:
            if launches := [one for one in section.kernels if one.symbol == kernel.symbol]:
                return self._of_launch(section, max(launches, key=lambda one: one.total_ms), listing)
        causes = (section.obstacle for section in sections if section.rung)
        cause = next(filter(None, causes), text.of_failure(self._report))
        return _refusal(cause or "this kernel was not launched at the size that was predicted")

    def _of_launch(
        self, section: predicted.Section, launch: predicted.Kernel, listing: Listing
    ) -> dict[str, Any]:
        assert self._report
        if not (prediction := launch.prediction):
            return _refusal(launch.obstacle)
        card = self._report.card
        case = f" on the case {section.case}" if section.rung else ""
        return {
            "heading": text.heading(card),
            "limit": text.CALLED[prediction.limit],
            "meaning": _MEANINGS.get(prediction.limit, ""),
            "time": "over " * prediction.is_lower_bound + text.duration(prediction.ms).replace(" us", " µs"),
            "launch": printable(
                f"{plural(launch.blocks, 'block')} of {plural(launch.threads, 'thread')}{case}"
            ),
            "shares": [
                {"name": text.CALLED[name], "share": round(share, 3), "is_limit": name == prediction.limit}
                for name, share in prediction.shares.items()
                if share >= _LEAST_SHARE
            ],
            "lines": [
                {**listing.place(file, line), "share": round(share, 3)}
                for file, line, share in text.costliest_places(prediction)
            ],
            "advice": printable(advise(launch, card)),
            "doubts": list(self._doubts(section)),
        }

    def _doubts(self, section: predicted.Section) -> Iterator[str]:
        if self._has_faults:
            yield "The program has a fault. Fixing it may change this prediction."
        if section.doubt:
            yield f"The prediction for this run is unsure: {section.doubt}."
        smaller = ", and a large case is made smaller" * bool(section.rung)
        yield f"This is a quick prediction{smaller}. `{LAUNCHER} predict` makes a full one."


def _refusal(cause: str) -> dict[str, Any]:
    return {"reason": printable(cause).rstrip(".")}


def _obstacle(diagnosis: Diagnosis) -> str:
    if not diagnosis.kernels:
        return "the program ran no kernel"
    if diagnosis.ending.stopped_after or any(run.status == "cut_short" for run in diagnosis.runs):
        return "the program was stopped before it ended"
    if any(kernel.has_stopped for kernel in diagnosis.kernels):
        return "a fault stopped a kernel, so fix that first"
    return ""


def _predict(target: Target, diagnosis: Diagnosis) -> predicted.Report:
    """The traced program can also predict, which saves a build unless the code would differ."""
    subject, program = target.subject, diagnosis.program.path
    would_differ = any(map(has_local_arrays, diagnosis.program.optimised_ptx))
    if isinstance(subject, Lesson):
        if would_differ or running.has_smaller_sizes(subject):
            program = running.compile_lesson(subject).program
    elif would_differ:
        program = running.compile_program(subject).program
    order = replace(running.Order.of(subject, cards.find(None)), whole_seconds=_WHOLE_SECONDS)
    if isinstance(subject, Lesson) and "LADDER_CARD_MIB" not in os.environ:
        order = replace(order, card_mib=_MOST_MIB)
    return running.run(program, target.arguments, order)
