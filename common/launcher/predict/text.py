"""Words a prediction for the terminal."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from ..course import LAUNCHER, shown
from ..errors import UsageError
from ..explain import sources
from ..explain.report import of_ending
from ..wording import WIDTH, aligned, number, paragraph, plural, printable
from .advice import advise
from .cards import Card
from .report import Kernel, Prediction, Report, Section

CALLED = {
    "dram": "DRAM",
    "pcie": "PCIe",
    "l2": "the L2 cache",
    "l1": "L1 and shared memory",
    "constant": "constant memory",
    "atomics": "atomics on one address",
    "issue": "instruction issue",
    "fp32": "the fp32 pipe",
    "integer": "the integer pipe",
    "fp64": "the fp64 pipe",
    "sfu": "special functions",
    "tensor": "the tensor cores",
    "barrier": "barriers",
    "blocks": "starting blocks",
    "launch": "the launch",
    "latency": "latency",
    "host": "copies and the host's calls",
}
_CAPS = {
    "threads": "the threads that an SM holds",
    "blocks": "the blocks that an SM holds",
    "registers": "registers",
    "shared": "shared memory",
}
_BAR = 20
_MOST_SHAPES = 8  # of one kernel's launches
_LEAST_SHARE = 0.05


def duration(ms: float) -> str:
    return f"{number(1000 * ms)} us" if ms < 1 else f"{number(ms)} ms"


def heading(card: Card) -> str:
    return f"Predicted for {card.called}. Nothing here was measured."


def of_program(report: Report) -> str:
    (section,) = report.sections or [Section({}, 0, [], [], False)]
    parts = [heading(report.card), *_of_kernels(section.kernels, report.card)]
    if len(section.kernels) > 1:
        parts.append(_summary(section.kernels))
    if not section.kernels:
        parts.append("The program launched no kernel.")
    else:
        parts.append(f"A prediction does not look for faults; {LAUNCHER} explain does.")
    if section.library_calls:
        parts.append(paragraph(f"Calls of a library are not predicted: {', '.join(section.library_calls)}."))
    if section.host_has_missing_data:
        parts.append(
            paragraph(
                "The host was given results that were not computed, because only a sample of some launches "
                "ran. So what the program printed, wrote or checked may be wrong, and its later launches "
                "may not be those of a real run. Raise LADDER_PREDICT_SECONDS to give the other blocks "
                "time to run."
            )
        )
    return "\n\n".join(filter(None, [*parts, of_failure(report)]))


def of_launch(kernel: Kernel, card: Card) -> str:
    return "\n\n".join([heading(card), *_of_kernels([kernel], card)])


def of_failure(report: Report) -> str:
    ending = of_ending(report.ending)
    last_lines = printable(report.ending.output).splitlines()[-8:]
    if ending and last_lines:
        ending += "\nIts last lines were:\n" + "\n".join(f"  {line}" for line in last_lines)
    return ending


def of_lesson(report: Report) -> str:
    """The kernels of the first case are shown in full."""
    parts = [heading(report.card)]
    for rung in (rung for rung in report.rungs if rung.case == report.rungs[0].case and rung.kernels):
        total = sum(kernel.total_ms for kernel in rung.kernels)
        notable = [kernel for kernel in rung.kernels if not 0 < kernel.total_ms < _LEAST_SHARE * total]
        first, *others = _of_kernels(notable or [rung.longest], report.card)
        parts += [f"Rung {rung.rung}, case {printable(rung.case)}\n{first}", *others]
    return "\n\n".join(filter(None, [*parts, table(report.rungs), of_failure(report)]))


def table(rungs: Sequence[Section]) -> str:
    rows = [["case", "rung", "block", "predicted", rungs[0].score.unit, "limited by"]]
    for before, rung in zip([None, *rungs], rungs):
        case = "" if before and before.case == rung.case else printable(rung.case)
        figures = [time_of(rung), number(rung.rate) if time_of(rung) != "-" else "-"]
        rows.append([case, rung.rung, rung.labels["block"], *figures, limit_of(rung)])
    return aligned(rows)


def time_of(rung: Section) -> str:
    """A host that lacks data may have made other launches altogether."""
    is_cut_short = any(kernel.prediction and kernel.prediction.is_lower_bound for kernel in rung.kernels)
    return "-" if rung.obstacle or rung.host_has_missing_data or is_cut_short else duration(rung.ms)


def limit_of(rung: Section) -> str:
    if rung.obstacle:
        return printable(f"not predicted: {rung.obstacle}").partition("\n")[0]
    return f"unsure: {rung.doubt}" if rung.doubt else CALLED[rung.limit]


def _summary(kernels: Sequence[Kernel]) -> str:
    rows = [["kernel", "launches", "each, predicted", "limited by"]]
    for kernel in _most_notable(kernels):
        prediction = kernel.prediction
        figures = [_time_of(prediction), CALLED[prediction.limit]] if prediction else ["-", "not predicted"]
        rows.append([_short_name(kernel), f"{kernel.launches:,}", *figures])
    return aligned(rows)


def _most_notable(kernels: Sequence[Kernel]) -> list[Kernel]:
    """In the order of their first launches."""
    shapes: Counter[str] = Counter()
    kept = set()
    for kernel in sorted(kernels, key=lambda kernel: -kernel.total_ms):
        shapes[kernel.symbol] += 1
        if shapes[kernel.symbol] <= _MOST_SHAPES or not kernel.prediction:
            kept.add(id(kernel))
    return [kernel for kernel in kernels if id(kernel) in kept]


def _of_kernels(kernels: Sequence[Kernel], card: Card) -> list[str]:
    notable = _most_notable(kernels)
    parts = [_of_kernel(kernel, card) for kernel in notable]
    if left_out := sum(kernel.launches for kernel in kernels) - sum(kernel.launches for kernel in notable):
        parts.append(
            f"These kernels also have {plural(left_out, 'shorter launch', 'shorter launches')}, which "
            "--json lists."
        )
    return parts


def _short_name(kernel: Kernel) -> str:
    """A library's kernel has pages of template arguments."""
    return printable(kernel.name if len(kernel.name) <= 60 else re.sub("<.*>", "<...>", kernel.name))


def _time_of(prediction: Prediction) -> str:
    return f"{'over ' * prediction.is_lower_bound}{duration(prediction.ms)}"


def _shape(extents: Sequence[int]) -> str:
    return re.sub(r"( x 1)+$", "", " x ".join(f"{extent:,}" for extent in extents))


def _of_kernel(kernel: Kernel, card: Card) -> str:
    if not (prediction := kernel.prediction):
        return paragraph(printable(f"{_short_name(kernel)} is not predicted: {kernel.obstacle}"))
    each = f" for each of {kernel.launches:,} launches" * (kernel.launches > 1)
    limit = CALLED[prediction.limit]
    lines = [f"{_short_name(kernel)}: {_time_of(prediction)} predicted{each}, limited by {limit}"]
    shares = [(name, share) for name, share in prediction.shares.items() if share >= _LEAST_SHARE]
    bars = [
        ["", CALLED[name], ("#" * round(_BAR * share)).ljust(_BAR, "."), f"{share:4.0%}"]
        for name, share in shares
    ]
    lines += [
        aligned(bars),
        paragraph(_occupancy(kernel, prediction, card), "  "),
        *_costliest_lines(prediction),
    ]
    lines += [paragraph(warning, "  ") for warning in _warnings(kernel, prediction)]
    return "\n".join(filter(None, [*lines, paragraph(f"What to try: {advise(kernel, card)}", "  ")]))


def _warnings(kernel: Kernel, prediction: Prediction) -> Iterator[str]:
    if prediction.is_lower_bound:
        yield "One block was too long to run to its end, so only its start is counted."
    if kernel.needs_missing_data:
        yield "Its addresses or branches depend on data that was not computed, so its time may be far off."
    if kernel.assumed_launches:
        yield (
            f"There was no time to sample {kernel.assumed_launches:,} of these launches, so they are "
            "assumed to behave like an earlier launch with other arguments. Raise LADDER_PREDICT_SECONDS "
            "to allow more time."
        )


def _occupancy(kernel: Kernel, prediction: Prediction, card: Card) -> str:
    shared = f"{prediction.shared_bytes:,} bytes of" if prediction.shared_bytes else "no"
    waves = kernel.waves(card)
    filling = (
        f"is {plural(waves, 'wave')}"
        if waves >= 1
        else f"is less than one wave, and fills {number(100 * waves)}% of the GPU"
    )
    return (
        f"The grid has {_shape(kernel.grid)} {'block' if kernel.blocks == 1 else 'blocks'} of "
        f"{_shape(kernel.block)} {'thread' if kernel.threads == 1 else 'threads'}. A thread has about "
        f"{prediction.registers} registers, and a block has {shared} shared memory. The occupancy is at "
        f"most {kernel.occupancy(card):.0%}, capped by {_CAPS[prediction.cap]}. An SM holds "
        f"{plural(prediction.resident_blocks, 'block')}, so the grid {filling}."
    )


def costliest_places(prediction: Prediction) -> list[tuple[Path, int, float]]:
    shares: dict[tuple[Path, int], float] = {}
    for cost, share in prediction.costliest():
        if cost.file:
            shares[cost.file, cost.line] = shares.get((cost.file, cost.line), 0) + share
    ranked = sorted(shares.items(), key=lambda item: -item[1])
    return [(file, line, share) for (file, line), share in ranked[:3] if share >= _LEAST_SHARE]


def _costliest_lines(prediction: Prediction) -> list[str]:
    if not (places := costliest_places(prediction)):
        return []
    what = "the warps' waiting" if prediction.limit in ("latency", "launch", "blocks") else "that limit"
    rows = [
        ["  ", f"{share:4.0%}", printable(f"{shown(file).name}:{line}"), source_line(file, line).strip()]
        for file, line, share in places
    ]
    return [f"  These lines cause most of {what}:", *(row[:WIDTH] for row in aligned(rows).splitlines())]


def source_line(file: Path, line: int) -> str:
    lines = _lines_of(file, file.stat().st_mtime_ns if file.exists() else 0)
    return printable(lines[line - 1]) if 0 < line <= len(lines) else ""


@cache
def _lines_of(file: Path, _version: int) -> list[str]:
    try:
        return sources.read_lines(file)
    except UsageError:  # A #line directive may name any file.
        return []
