"""Judges each of a learner's rungs by its results, its faults and its budget, and shows the verdicts."""

from __future__ import annotations

import enum
import json
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import MachineError
from .explain import annotated, counts, report
from .explain.counts import CRITICAL_PATH, MEASURES, Measure
from .explain.diagnosis import Diagnosis, Run
from .explain.program import Program
from .explain.supervision import run_limited
from .markers import Budgets
from .wording import aligned, number, paragraph, plural

_SIGNS = {True: "ok", False: "NO", None: "-"}


@dataclass(frozen=True)
class Verdict:
    subject: str
    is_met: bool | None  # None if it could not be judged
    detail: str


class Outcome(enum.Enum):
    WRONG = enum.auto()
    MISSES_IDEA = enum.auto()
    NOT_JUDGED = enum.auto()
    PASSED = enum.auto()


def at_awkward_sizes(program: Path, rungs: list[str], scratch: Path) -> dict[str, Verdict]:
    path = scratch / "awkward.json"
    ending = run_limited([str(program), "--check", "--rung", ",".join(rungs), "--json", str(path)], {})
    if not path.exists():
        cause = report.of_ending(ending) or "it ended early"
        is_met = None if ending.stopped_after or ending.status == MachineError.status else False
        return dict.fromkeys(rungs, Verdict("results", is_met, f"{cause} {ending.output[-300:]}".strip()))
    cases = json.loads(path.read_bytes())["cases"]
    is_whole = not any(rung.get("stopped") for case in cases for rung in case["rungs"])
    return {name: _verdict_over(cases, name, is_whole) for name in rungs}


def _verdict_over(cases: list[dict[str, Any]], name: str, is_whole: bool) -> Verdict:
    """A failure names the first case that was wrong, or else the first that was skipped."""
    by_status: dict[str, list[str]] = {"ok": [], "wrong": [], "skipped": []}
    for case in cases:
        for rung in (rung for rung in case["rungs"] if rung["name"] == name):
            block = f" --block {rung['block']}" if "block" in rung else ""
            story = f"{rung['status']} with --size {case['name']}{block}: {rung.get('reason')}"
            by_status[rung["status"]].append(story)
    right, wrong, skipped = by_status.values()
    if not is_whole and not wrong:
        return Verdict("results", None, "; ".join(["not judged", *skipped[-1:]]))
    if right and not wrong:
        others = f"; it does not apply to the other {len(skipped)}" if skipped else ""
        return Verdict("results", True, f"right in all {plural(len(right), 'case')}{others}")
    tally = f"right in {len(right)} of {len(right + wrong + skipped)} cases"
    return Verdict("results", False, "; ".join([tally, *(wrong + skipped)[:1]]))


def judge(diagnosis: Diagnosis, budgets: Budgets, awkward: dict[str, Verdict]) -> dict[str, list[Verdict]]:
    """In the order of the ladder."""
    runs = {run.rung: run for run in diagnosis.counted_rungs}
    return {
        rung: [
            _results(rung, diagnosis, awkward),
            *_faults(rung, diagnosis),
            *_budgets(runs.get(rung), budgets[rung]),
        ]
        for rung in dict.fromkeys([*runs, *budgets])
    }


def _results(rung: str, diagnosis: Diagnosis, awkward: dict[str, Verdict]) -> Verdict:
    if wrong := diagnosis.first_wrong(rung):
        return Verdict("results", False, f"wrong{report.with_options(wrong)}: {wrong.reason}")
    cause = "while any rung has a fault" if diagnosis.findings else "because the run did not end normally"
    return awkward.get(rung) or Verdict("results", None, f"not judged {cause}")


def _faults(rung: str, diagnosis: Diagnosis) -> list[Verdict]:
    found = [finding for finding in diagnosis.findings if finding.rung in (rung, "")]
    return [Verdict("faults", False, f"{plural(len(found), 'fault')}, shown above")] if found else []


def _budgets(run: Run | None, limits: dict[str, float]) -> list[Verdict]:
    if run and run.status == "cut_short":
        return [Verdict("budget", None, "not judged in a run that was cut short")]
    if not run or run.status != "ok":  # what a wrong kernel costs says nothing
        return [Verdict("budget", False, f"skipped: {run.reason}")] if run and run.status == "skipped" else []
    if run.bytes and not counts.total(run.kernels, "global_load").requests:
        return [Verdict("budget", False, "no kernel reads the input, so the host did the work")]
    if run.is_sampled:
        return [Verdict("budget", False, "it does far more work than our solution, too much to count")]
    return [_against_limit(run, name, limit) for name, limit in limits.items()]


def _against_limit(run: Run, measure: str, limit: float) -> Verdict:
    used, unit = run.budgeted()[measure], "for every 32 elements"
    if measure == CRITICAL_PATH:
        unit = f"of its {run.operations} copies and launches must run one after another"
    return Verdict(measure, used <= limit, f"{number(used)} {unit}; the budget is {number(limit)}")


def missed_measures(own: list[Verdict]) -> list[str]:
    return [verdict.subject for verdict in own if verdict.is_met is False and verdict.subject in MEASURES]


def outcome_of(verdicts: dict[str, list[Verdict]], excused: Collection[str]) -> Outcome:
    """An excused rung is so fast that its budget does not count."""
    counted = [v for rung, own in verdicts.items() for v in own if not _is_excused(rung, v, excused)]
    if failed := {verdict.subject for verdict in counted if verdict.is_met is False}:
        return Outcome.WRONG if failed & {"results", "faults"} else Outcome.MISSES_IDEA
    return Outcome.PASSED if all(verdict.is_met for verdict in counted) else Outcome.NOT_JUDGED


def _is_excused(rung: str, verdict: Verdict, excused: Collection[str]) -> bool:
    return rung in excused and verdict.subject in MEASURES and not verdict.is_met


def skipped_idea(rung: str, speedup: float, own: list[Verdict], prompt: str) -> str:
    excess = " and ".join(MEASURES[name].meaning for name in missed_measures(own))
    idea = prompt.partition(". ")[0].rstrip(".")
    return paragraph(
        f"Rung {rung} has more {excess} than its budget allows, but it is predicted to be {speedup:.1f} "
        "times as "
        f'fast as ours, so it passes. The idea that it skipped is worth trying too: "{idea}."'
    )


def show(verdicts: dict[str, list[Verdict]], diagnosis: Diagnosis, excused: Collection[str]) -> None:
    parts = [report.of_findings(found, diagnosis.program) for found in (diagnosis.notes, diagnosis.findings)]
    for run in diagnosis.counted_rungs if not diagnosis.findings else ():
        missed = [] if run.rung in excused else missed_measures(verdicts[run.rung])
        parts += _diagnose_excess(run, missed, diagnosis.program) if missed else []
    rows = [
        [
            rung * (verdict is own[0]),
            verdict.subject,
            "over" if _is_excused(rung, verdict, excused) else _SIGNS[verdict.is_met],
            verdict.detail,
        ]
        for rung, own in verdicts.items()
        for verdict in own
    ]
    for part in filter(
        None,
        [*parts, report.of_block_sizes(diagnosis), report.of_unexplained_ending(diagnosis), aligned(rows)],
    ):
        print(f"\n{part}", flush=True)


def _diagnose_excess(run: Run, missed: list[str], program: Program) -> list[str]:
    """Only the first measure gets a cure, since mending it often mends the others."""
    sentences = [
        f"Rung {run.rung} has too many {MEASURES[name].meaning}: {_largest_share(run, MEASURES[name])}."
        for name in missed
    ]
    parts = [paragraph(" ".join(sentences))]
    access_kinds = next((MEASURES[name].access_kinds for name in missed if MEASURES[name].is_cost), ())
    for kernel in run.kernels:
        if any(kernel is _largest_spender(run, MEASURES[name]) for name in missed):
            parts += [annotated.listing(kernel, program), annotated.worst_line(kernel, access_kinds)]
    return parts


def _spending(kernel: counts.Kernel, measure: Measure) -> dict[counts.Subject, int]:
    return {
        of: measure.of(tally)
        for of, tally in kernel.tallies.items()
        if of.access_kind in measure.access_kinds
    }


def _largest_spender(run: Run, measure: Measure) -> counts.Kernel:
    return max(run.kernels, key=lambda kernel: sum(_spending(kernel, measure).values()))


def _largest_share(run: Run, measure: Measure) -> str:
    """A line may be perfect each time, and run too often."""
    shares: Counter[counts.Subject] = Counter()
    for kernel in run.kernels:
        shares.update(_spending(kernel, measure))
    subject, most = shares.most_common(1)[0]
    array = f", on {subject.array}" if subject.array else ""
    return f"{most / sum(shares.values()):.0%} of them at {subject.file.name}:{subject.line}{array}"
