"""All that the page shows. A *view* is one kernel, in one rung if the program has rungs."""

from __future__ import annotations

from typing import Any

from ...wording import plural, printable
from .. import advice, report
from ..counts import GLOBAL, SHARED, Kernel, Subject
from ..diagnosis import Diagnosis, Run
from ..targets import Target
from . import accesses, faults, prediction
from .listing import Listing

# A later kernel is opened in place of the first only if each request on its worst line wastes this much.
_STRIKING_WASTE = 16


def describe(target: Target, diagnosis: Diagnosis) -> dict[str, Any]:
    listing, forecast = Listing(diagnosis.program), prediction.Forecast(target, diagnosis)
    runs = diagnosis.counted_rungs or diagnosis.runs
    shown = [(run, kernel) for run in runs for kernel in run.kernels]
    views = [
        {**_view(run, kernel, listing), "prediction": forecast.describe(run, kernel, listing)}
        for run, kernel in shown
    ]
    findings = [faults.describe(one, diagnosis, listing) for one in (*diagnosis.findings, *diagnosis.notes)]
    return {
        "title": printable(target.heading or next(iter(diagnosis.program.sources)).name),
        "remarks": [printable(remark) for remark in _remarks(diagnosis) if remark],
        "is_sampled": diagnosis.is_sampled,
        "views": views,
        "opening_view": max(range(len(shown)), key=lambda index: _interest(shown[index][1]), default=None),
        "findings": findings,
        "files": listing.describe(),  # This is last, because the parts above say which lines it needs.
    }


def _view(run: Run, kernel: Kernel, listing: Listing) -> dict[str, Any]:
    waste = advice.worst_waste(kernel, advice.ALL_ACCESS_KINDS)
    opening = waste.subject if waste else _busiest(kernel)
    return {
        "kernel": printable(kernel.span.name),
        "rung": printable(run.rung),
        "about": printable(_about(run, kernel)),
        "spans": [listing.span(span) for span in (kernel.span, *kernel.functions)],
        "accesses": [
            {
                **listing.place(subject.file, subject.line),
                **accesses.describe(subject, tally, kernel),
                "is_opening": subject == opening,
            }
            for subject, tally in kernel.tallies.items()
            if subject.access_kind != "branch" or tally.cost
        ],
    }


def _busiest(kernel: Kernel) -> Subject | None:
    in_memory = (subject for subject in kernel.tallies if subject.access_kind in (*GLOBAL, *SHARED))
    tallies = kernel.tallies
    return max(
        in_memory, key=lambda subject: (tallies[subject].requests, tallies[subject].cost), default=None
    )


def _interest(kernel: Kernel) -> float:
    waste = advice.worst_waste(kernel, advice.ALL_ACCESS_KINDS)
    for_each_request = waste.weight / waste.tally.requests if waste else 0
    return for_each_request if for_each_request >= _STRIKING_WASTE else 0


def _about(run: Run, kernel: Kernel) -> str:
    case = f" on the case {run.case}" if run.rung else ""
    launches = plural(kernel.launches, "launch", "launches")
    text = f"The simulator ran `{kernel.span.name}`{case}: {launches}, {plural(kernel.blocks, 'block')}."
    if kernel.has_stopped:
        return f"{text} A fault stopped it."
    return (
        text + f" The counts are of a sample of {plural(kernel.traced_blocks, 'block')}." * kernel.is_sampled
    )


def _remarks(diagnosis: Diagnosis) -> list[str]:
    """What went wrong in the run as a whole, and belongs to no line."""
    remarks = [report.of_unexplained_ending(diagnosis)]
    for run in diagnosis.counted_rungs:
        if wrong := diagnosis.first_wrong(run.rung):
            remarks.append(f"Rung {run.rung} is wrong{report.with_options(wrong)}: {wrong.reason}")
        elif run.status == "skipped":
            remarks.append(f"Rung {run.rung} was skipped: {run.reason}")
    return remarks + ["The program ran no kernel."] * (not diagnosis.kernels)
