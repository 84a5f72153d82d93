"""A diagnosis as the JSON that docs/explain.md describes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .counts import ATOMIC, GLOBAL, SHARED, Kernel, Subject, Tally
from .diagnosis import Diagnosis, Run
from .findings import Finding

FORMAT = 1
_Json = dict[str, Any]

# What a tally's requests, cost and ideal are called.
_FIELDS = {
    **dict.fromkeys(GLOBAL, ("requests", "sectors", "ideal_sectors")),
    **dict.fromkeys(SHARED, ("requests", "conflicts")),
    **dict.fromkeys(ATOMIC, ("requests", "operations")),
    "constant_load": ("requests", "addresses"),
    "branch": ("executed", "divergent"),
    "barrier": ("arrivals",),
}


def describe(diagnosis: Diagnosis) -> _Json:
    return {
        "format": FORMAT,
        "sampled": diagnosis.is_sampled,
        "cut_short": bool(diagnosis.ending.stopped_after),
        "exit_status": diagnosis.ending.status,
        "kernels": [_kernel(kernel) for kernel in diagnosis.kernels],
        "findings": [_finding(finding) for finding in diagnosis.findings],
        "notes": [_finding(note) for note in diagnosis.notes],
        "rungs": [_rung(run, diagnosis) for run in diagnosis.counted_rungs],
    }


def _counts(tallies: Mapping[str, Tally]) -> _Json:
    return {
        access_kind: dict(zip(_FIELDS[access_kind], (t.requests, t.cost, t.ideal)))
        for access_kind, t in tallies.items()
    }


def _line(tallies: Mapping[Subject, Tally]) -> _Json:
    by_access_kind: dict[str, Tally] = {}
    for subject, tally in tallies.items():
        by_access_kind[subject.access_kind] = by_access_kind.get(subject.access_kind, Tally()) + tally
    return _counts(by_access_kind)


def _kernel(kernel: Kernel) -> _Json:
    lines = sorted(kernel.by_line().items())
    return {
        "name": kernel.span.name,
        "launches": kernel.launches,
        "blocks": kernel.blocks,
        "traced_blocks": kernel.traced_blocks,
        "sampled": kernel.is_sampled,
        **_counts({access_kind: kernel.total(access_kind) for access_kind in _FIELDS}),
        "lines": [{"file": str(file), "line": line, **_line(tallies)} for (file, line), tallies in lines],
    }


def _finding(finding: Finding) -> _Json:
    actions = "; ".join(f"line {place.line}: {place.action}" for place in finding.places)
    return {
        "kind": finding.kind,
        "file": str(finding.places[0].file),
        "line": finding.places[0].line,
        "message": f"{finding.summary}. {actions[0].upper()}{actions[1:]}.",
        "cure": finding.cure,
        "places": [{"file": str(p.file), "line": p.line, "deed": p.action} for p in finding.places],
        **{key: value for key in ("kernel", "rung", "options") if (value := getattr(finding, key))},
    }


def _rung(run: Run, diagnosis: Diagnosis) -> _Json:
    return {
        "name": run.rung,
        "case": run.case,
        "block": run.block,
        "status": "wrong" if diagnosis.first_wrong(run.rung) else run.status,
        "kernels": [kernel.span.name for kernel in run.kernels],
        "operations": run.operations,
        "critical_path": run.critical_path,
        **({"per_32_elements": run.per_32_elements()} if run.elements else {}),
    }
