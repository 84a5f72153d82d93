"""A diagnosis, as text for a terminal."""

from __future__ import annotations

import signal
from collections.abc import Sequence

from ..course import shown
from ..wording import aligned, number, paragraph, plural, printable
from . import annotated, counts
from .diagnosis import Diagnosis, Run
from .findings import Finding
from .program import Program
from .supervision import Ending

_MOST_FINDINGS, _MOST_OUTPUT_LINES = 8, 12
_BETWEEN_LANES = "between lanes of one warp"
_REPLACED_BY_ZEROS = ("out_of_bounds", "misaligned", "uninitialized")


def of_program(diagnosis: Diagnosis) -> str:
    parts = [annotated.describe(kernel, diagnosis.program) for kernel in diagnosis.kernels]
    parts.append(annotated.LEGEND if diagnosis.kernels else "The program ran no kernel.")
    parts.append(_output(diagnosis.ending))
    if parts[-1] and any(finding.kind in _REPLACED_BY_ZEROS for finding in diagnosis.findings):
        parts.append("explain gave zeros for each faulty read, so a normal run may print something else.")
    return _joined([*parts, *_faults(diagnosis)])


def of_lesson(diagnosis: Diagnosis) -> str:
    parts = ["\n".join(line for line in diagnosis.ending.output.splitlines() if line.startswith("Read "))]
    parts += [of_rung(run, diagnosis.program) for run in diagnosis.counted_rungs]
    parts.append(annotated.LEGEND)
    if rows := summary_rows(diagnosis):
        parts.append(f"{paragraph(summary_caption(diagnosis))}\n\n{aligned([['', *row] for row in rows])}")
    if sampled := [run.rung for run in diagnosis.counted_rungs if run.is_sampled]:
        parts.append(
            paragraph(
                f"These rungs were only sampled, so they have no totals: {', '.join(sampled)}. Try a smaller "
                "size."
            )
        )
    if diagnosis.ending.status:
        parts.append(_output(diagnosis.ending))
    wrong = filter(None, map(diagnosis.first_wrong, dict.fromkeys(run.rung for run in diagnosis.runs)))
    parts += _faults(diagnosis)
    parts.append("\n".join(f"Rung {run.rung} is wrong{with_options(run)}: {run.reason}" for run in wrong))
    return _joined([*parts, of_block_sizes(diagnosis)])


def of_block_sizes(diagnosis: Diagnosis) -> str:
    """Advice for each rung that goes wrong only in blocks of other sizes than its usual one."""
    advice = []
    for usual in diagnosis.counted_rungs:
        blocks = {run.block for run in diagnosis.runs if run.rung == usual.rung and run.status == "wrong"}
        blocks |= {finding.block for finding in diagnosis.findings if finding.rung == usual.rung}
        if blocks and usual.block not in blocks:
            advice.append(
                f"Rung {usual.rung} went wrong only in blocks of other sizes than {usual.block}. Make its "
                "kernel use blockDim.x. Or, if it is meant for one block size, give the rung "
                f"ladder::blocks_of({usual.block}) in main()."
            )
    return "\n".join(map(paragraph, advice))


def of_rung(run: Run, program: Program) -> str:
    heading = f"== Rung {run.rung}, on {printable(run.case)} in blocks of {run.block}"
    if run.status == "skipped":
        return f"{heading}, is skipped: {run.reason}"
    return _joined([heading, *(annotated.describe(kernel, program) for kernel in run.kernels)])


def with_options(run: Run) -> str:
    return f" with --size {run.case} --block {run.block}" if run.elements else ""


def summary_rows(diagnosis: Diagnosis) -> list[list[str]]:
    """A heading, and a row for each rung that was traced whole. Columns that say nothing are left out."""
    runs = [run for run in diagnosis.counted_rungs if run.elements and run.kernels and not run.is_sampled]

    def per_request(run: Run, access_kind: str) -> str:
        tally = counts.total(run.kernels, access_kind)
        return annotated.sectors_over_ideal(tally) if tally.requests else "0"

    columns = [["a load", *(per_request(run, "global_load") for run in runs)]]
    columns.append(["a store", *(per_request(run, "global_store") for run in runs)])
    totals = {name: [number(run.per_32_elements()[name]) for run in runs] for name in counts.MEASURES}
    if totals["global_atomics"] == totals["atomics"]:
        del totals["global_atomics"]
    columns += [[name.replace("_", " "), *cells] for name, cells in totals.items()]
    if _has_overlap(diagnosis):
        columns.append(["critical path", *(f"{run.critical_path} of {run.operations}" for run in runs)])
    kept = [column for column in columns if set(column[1:]) != {"0"}]
    if "shared" in (column[0] for column in kept):  # then no conflicts is worth saying
        kept = [column for column in columns if column in kept or column[0] == "conflicts"]
    return [list(row) for row in zip(["rung", *(run.rung for run in runs)], *kept)] if runs else []


def _has_overlap(diagnosis: Diagnosis) -> bool:
    return any(run.critical_path < run.operations for run in diagnosis.counted_rungs)


def summary_caption(diagnosis: Diagnosis) -> str:
    case = diagnosis.counted_rungs[0].case
    totals = (
        f"The size is {case}. A load or a store shows the sectors that one warp touches / the fewest that "
        "it needs. The other counts are totals for every 32 elements."
    )
    path = " The critical path is how many of a rung's copies and launches must run one after another."
    return totals + path * _has_overlap(diagnosis)


def of_findings(found: Sequence[Finding], program: Program) -> str:
    """One missing barrier makes many pairs of lines race, so a kernel's like races are shown once."""
    causes: dict[object, list[Finding]] = {}
    for finding in found:
        in_block = finding.summary.replace(_BETWEEN_LANES, "between warps of one block")
        cause = (finding.kernel, finding.rung, in_block) if finding.kind == "race" else finding
        causes.setdefault(cause, []).append(finding)
    for alike in causes.values():  # The cure for a race between warps also cures one between lanes.
        alike.sort(key=lambda finding: _BETWEEN_LANES in finding.summary)
    texts = [_finding(first, program) + _more_lines(first, others) for first, *others in causes.values()]
    more = (
        [f"And {len(texts) - _MOST_FINDINGS} more, which --json FILE lists."]
        if len(texts) > _MOST_FINDINGS
        else []
    )
    return _joined([*texts[:_MOST_FINDINGS], *more])


def _more_lines(first: Finding, others: Sequence[Finding]) -> str:
    lines = sorted({line for other in others for _, line in other.lines - first.lines})
    listed = f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}"
    return "\n" + paragraph(f"The same race also involves {listed}.", "  ") if lines else ""


def of_ending(ending: Ending) -> str:
    """Empty if all was well."""
    if ending.stopped_after:
        return paragraph(
            f"The program was stopped after {number(ending.stopped_after)} seconds of its own time; "
            "LADDER_EXPLAIN_SECONDS sets this limit. Look for an endless loop on the host. If there is "
            "none, use a smaller size."
        )
    if ending.status < 0:
        return f"The program's host code was ended by {signal.Signals(-ending.status).name}."
    return f"The program ended with status {ending.status}." if ending.status else ""


def of_unexplained_ending(diagnosis: Diagnosis) -> str:
    """A program that gives up after a kernel's fault has nothing to add to it."""
    has_given_up = diagnosis.ending.status > 0 and any(
        kernel.has_stopped for run in diagnosis.runs for kernel in run.kernels
    )
    return "" if has_given_up else of_ending(diagnosis.ending)


def _finding(finding: Finding, program: Program) -> str:
    context = f", in {finding.kernel}" if finding.kernel else ""
    context += f", with {finding.options}" if finding.options else ""
    lines = [f"{'NOTE' if finding.is_note else 'FAULT'}  {finding.summary}{context}"]
    for place, following in zip(finding.places, [*finding.places[1:], None]):
        lines.append(f"  {shown(place.file)}:{place.line}: {place.action}")
        is_repeated = following and (following.file, following.line) == (place.file, place.line)
        if (text := program.line_of(place.file, place.line).strip()) and not is_repeated:
            lines.append(f"      {text}")
    return printable("\n".join([*lines, paragraph(finding.cure, "  ")]))


def _faults(diagnosis: Diagnosis) -> list[str]:
    parts = [of_findings(found, diagnosis.program) for found in (diagnosis.notes, diagnosis.findings)]
    parts.append(of_unexplained_ending(diagnosis))
    return [*parts, paragraph(_conclusion(diagnosis))]


def _conclusion(diagnosis: Diagnosis) -> str:
    """Only a whole run that ended well is called free of faults."""
    if diagnosis.findings:
        where = " in the blocks that were sampled" if diagnosis.is_sampled else ""
        return f"{plural(len(diagnosis.findings), 'fault')} found{where}."
    if diagnosis.ending.stopped_after:
        return "The run was cut short, so it is not judged. The part that was traced showed nothing wrong."
    if diagnosis.ending.status or any(run.status == "wrong" for run in diagnosis.runs):
        return "The program failed, although the tracer saw nothing wrong in its kernels' accesses."
    if diagnosis.is_sampled:
        return (
            "The run was sampled. What was traced showed nothing wrong, but the rest may hold a fault. Use "
            "a smaller size to trace the whole run."
        )
    return "No faults found."


def _output(ending: Ending) -> str:
    lines = printable(ending.output.replace("\r", "")).splitlines()
    if not lines:
        return ""
    more = ["..."] if len(lines) > _MOST_OUTPUT_LINES else []
    shortened = (
        line if len(line) <= 200 else f"{line[:100]}...{line[-100:]}" for line in lines[-_MOST_OUTPUT_LINES:]
    )
    return "\n  ".join(
        ["The program printed this. Any times are the tracer's, not a GPU's.", *more, *shortened]
    )


def _joined(parts: Sequence[str]) -> str:
    return "\n\n".join(filter(None, parts))
