"""./ladder check: holds the learner's version of a lesson to right results, no faults, and its budgets."""

from __future__ import annotations

import re
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from . import build, course, markers, on_card, practice, progress
from .course import Exercise
from .errors import WRONG_RESULT, UsageError
from .explain import annotated, compiling, counts, report
from .explain.diagnosis import Diagnosis, Run, diagnose, run_limited
from .explain.wording import number, paragraph, plural
from .listing import aligned

_POLL_SECONDS = 0.25
# The lines to look at when a measure is over its budget.
_DEEDS = {
    "sectors": counts.GLOBAL,
    "conflicts": counts.SHARED,
    "divergence": ("branch",),
    "atomics": counts.ATOMIC,
}


_MEANINGS = {
    "requests": "loads and stores in global memory, each by one warp",
    "sectors": "32-byte sectors that its loads and stores touch",
    "shared": "loads and stores in shared memory, each by one warp",
    "conflicts": "passes through shared memory that bank conflicts add",
    "divergence": "branches at which a warp splits",
    "barriers": "waits of a warp at __syncthreads()",
    "atomics": "atomic operations",
}


@dataclass(frozen=True)
class Verdict:
    subject: str
    is_met: bool
    detail: str


def check(exercise: Exercise, folder: Path | None, watches: bool, backend: str | None) -> int:
    file = practice.practice_file(exercise, folder)
    if not file.is_file():
        advice = practice.command("practice", exercise, folder)
        raise UsageError(f"there is no {course.shown(file)} to check; {advice} writes it")
    if not markers.budgets(exercise):
        raise UsageError(f"{course.shown(exercise.lesson)} marks nothing to practise")
    name, definitions = build.choose_backend(backend)
    card = build.Build(build.install_tools(), name, definitions) if name == "gpu" else None
    return _watch(exercise, file, card) if watches else _check_once(exercise, file, card)


def _watch(exercise: Exercise, file: Path, card: build.Build | None) -> int:
    """Ctrl-C ends it, with the status of the last check."""
    status, checked = WRONG_RESULT, None
    try:
        while True:
            # By content: editors save by renaming, and for a moment there may be no file or an empty one.
            content = _content_of(file)
            if content and content != checked:
                checked, status = content, WRONG_RESULT
                try:
                    status = _check_once(exercise, file, card)
                except (UsageError, OSError) as error:
                    print(f"ladder: {error}", file=sys.stderr)
                print(f"\nWatching {course.shown(file)}. Save it to check again; Ctrl-C ends.\n", flush=True)
            time.sleep(_POLL_SECONDS)
    except KeyboardInterrupt:
        return status


def _content_of(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:
        return b""


def _check_once(exercise: Exercise, file: Path, card: build.Build | None) -> int:
    content = file.read_bytes()
    print(f"Checking {course.shown(file)}", flush=True)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            has_passed = _examine(exercise, file, card, Path(scratch))
    except UsageError as error:  # whatever is wrong with the file, it is no pass
        print(f"ladder: {error}", file=sys.stderr)
        has_passed = False
    if not has_passed:
        print(f"\nNot yet. For a hint: {practice.command('hint', exercise)}", flush=True)
        return WRONG_RESULT
    progress.record_pass(exercise, file, content)
    print(f"\nPassed {exercise.short_name}. Compare yours with {course.shown(exercise.lesson)}.", flush=True)
    return 0


def _examine(exercise: Exercise, file: Path, card: build.Build | None, scratch: Path) -> bool:
    budgets = markers.budgets(exercise)
    program = compiling.compile_traced(file, exercise, scratch)
    diagnosis = diagnose(program, ["--rung", ",".join(budgets)])
    if not diagnosis.counted_rungs and diagnosis.ending.status >= 0 and not diagnosis.ending.stopped_after:
        print(diagnosis.ending.output, end="", file=sys.stderr)
        raise UsageError(f"its main() must keep the lesson's rungs: {', '.join(budgets)}")

    # The tracer goes first, so that a kernel which would hang or crash never reaches a card.
    is_safe = not diagnosis.findings and diagnosis.ending.status == 0
    right = [rung for rung in budgets if is_safe and not diagnosis.first_wrong(rung)]
    runner = on_card.build_on_card(exercise, file, card) if card and right else program.path
    awkward = _run_awkward_sizes(runner, right) if right else {}

    runs = {run.rung: run for run in diagnosis.counted_rungs}
    verdicts = {
        rung: [
            _results(rung, diagnosis, awkward),
            *_faults(rung, diagnosis),
            *_budgets(runs.get(rung), budgets[rung]),
        ]
        for rung in dict.fromkeys([*runs, *budgets])
    }
    _show(verdicts, diagnosis)
    has_passed = is_safe and all(verdict.is_met for own in verdicts.values() for verdict in own)
    if card and (timed := [rung for rung, verdict in awkward.items() if verdict.is_met]):
        print()
        has_passed &= on_card.time_beside_ours(exercise, runner, card, timed) == 0
    return has_passed


def _run_awkward_sizes(program: Path, rungs: list[str]) -> dict[str, Verdict]:
    ending = run_limited([str(program), "--check", "--rung", ",".join(rungs)], {})
    rows = {rung: row for rung, *row in re.findall(r"(?m)^  (\w+) +(ok|wrong|skipped) +(.*)$", ending.output)}
    trouble = ["", report.of_ending(ending) or "it did not run"]
    if ending.status not in (0, WRONG_RESULT):
        print(ending.output, end="", file=sys.stderr)
        rows = {}
    return {
        rung: Verdict("results", rows.get(rung, trouble)[0] == "ok", rows.get(rung, trouble)[1])
        for rung in rungs
    }


def _results(rung: str, diagnosis: Diagnosis, awkward: dict[str, Verdict]) -> Verdict:
    if wrong := diagnosis.first_wrong(rung):
        return Verdict("results", False, f"wrong{report.with_options(wrong)}: {wrong.reason}")
    return awkward.get(rung) or Verdict("results", False, "not judged until the faults are mended")


def _faults(rung: str, diagnosis: Diagnosis) -> list[Verdict]:
    found = [finding for finding in diagnosis.findings if finding.rung in (rung, "")]
    return [Verdict("faults", False, f"{plural(len(found), 'fault')}, shown above")] if found else []


def _budgets(run: Run | None, limits: dict[str, float]) -> list[Verdict]:
    if not run or run.status != "ok":  # what a wrong kernel costs says nothing
        return [Verdict("budget", False, f"skipped: {run.reason}")] if run and run.status == "skipped" else []
    if not run.kernels:
        return [Verdict("budget", False, "it launches no kernel")]
    if any(kernel.is_sampled for kernel in run.kernels):
        return [Verdict("budget", False, "it does far more work than ours: too much to count")]
    used = run.per_32_elements()
    return [
        Verdict(
            name,
            used[name] <= limit,
            f"{number(used[name])} for every 32 elements; the budget is {number(limit)}",
        )
        for name, limit in limits.items()
    ]


def _show(verdicts: dict[str, list[Verdict]], diagnosis: Diagnosis) -> None:
    parts = [report.of_findings(found, diagnosis.program) for found in (diagnosis.notes, diagnosis.findings)]
    for run in diagnosis.counted_rungs:
        missed = [v.subject for v in verdicts[run.rung] if not v.is_met and v.subject in markers.MEASURES]
        deeds = [deed for measure in missed for deed in _DEEDS.get(measure, ())]
        excess = ", and too many ".join(_MEANINGS[measure] for measure in missed)
        for kernel in run.kernels if missed and not diagnosis.findings else ():
            parts.append(paragraph(f"Rung {run.rung} has too many {excess}."))
            parts += [annotated.listing(kernel, diagnosis.program), annotated.worst_line(kernel, deeds)]
    rows = [
        [rung * (verdict is own[0]), verdict.subject, "ok" if verdict.is_met else "NO", verdict.detail]
        for rung, own in verdicts.items()
        for verdict in own
    ]
    for part in filter(None, [*parts, report.of_ending(diagnosis.ending), aligned(rows)]):
        print(f"\n{part}", flush=True)
