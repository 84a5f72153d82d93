"""Charts of the matrix products: against the library by size, from first rung to last, and on a roofline."""

from __future__ import annotations

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from common.launcher.results import Case, Results

from . import formats, labels, ladders, roofline, style, sweeps
from .ladders import Ladder, Step


def _kernels(case: Case) -> list[Step]:
    return [Step(rung, case) for rung in case.rungs if rung.kind == "kernel" and rung.rate]


def shares_of_library(run: Results) -> list[tuple[Case, float, float]]:
    """For each swept size of a product, its last rung's rate over the library's, and its best rung's."""
    cases = run.series("size") if run.score.of == "flops" else []
    shares = [(case, [step.share_of("library") or 0 for step in _kernels(case)]) for case in cases]
    return [(case, of_rungs[-1], max(of_rungs)) for case, of_rungs in shares if any(of_rungs)]


def against_library_chart(run: Results) -> bytes | None:
    if not (shares := shares_of_library(run)):
        return None
    cases, lasts, bests = zip(*shares)
    xs = [case.x for case in cases]
    library, *others = {r.name for case in cases for r in case.rungs if r.kind == "library" and r.rate}
    if others:
        library = "the fastest library"
    figure = Figure(figsize=(style.WIDTH_INCHES, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.axhline(
        1,
        color=style.BASELINE_COLORS["library"],
        linestyle="--",
        label=library if others else f"{library} (library)",
    )
    axes.plot(xs, bests, color=style.KERNEL_COLORS[0], marker="o", label="the best rung at that size")
    if lasts != bests:
        axes.plot(
            xs, lasts, ":", color=style.KERNEL_COLORS[1], marker=".", label=_kernels(cases[-1])[-1].label
        )
    axes.set(ylabel=f"our rate over {library}'s", ylim=(0, 1.15 * max(*bests, 1)))
    sweeps.label_cases(axes, cases, "size")
    axes.minorticks_off()
    axes.grid()
    figure.suptitle(style.wrapped(f"{run.title}, against {library}, on {run.device}"))
    figure.legend(loc="outside lower center", ncols=3)
    labels.fix_layout(figure)
    labels.label_points(axes, [(f"{best:.2f}", (x, best), "black") for x, best in zip(xs, bests)])
    return style.png(figure)


def climb(same_device: Sequence[Results]) -> list[Ladder]:
    """A ladder for each kind of product, on the first kind's first case. One alone is no climb."""
    problems = dict.fromkeys(run.problem for run in same_device if run.score.of == "flops")
    found = [ladder for problem in problems for ladder in ladders.of_problem(problem, same_device)]
    alike = [ladder for ladder in found if ladder.kernels and ladder.case.name == found[0].case.name]
    return alike if len(alike) > 1 else []


def climb_chart(kinds: Sequence[Ladder], note: str = "") -> bytes:
    steps = [(step, color) for ladder, color in zip(kinds, style.KERNEL_COLORS) for step in ladder.kernels]
    rates = [step.rung.rate for step, _ in steps]
    unit = kinds[0].source.score.unit
    figure = Figure(figsize=(style.WIDTH_INCHES, 1.9 + 0.27 * len(steps)), layout="constrained")
    axes = figure.subplots()
    names, colors = [step.label for step, _ in steps], [color for _, color in steps]
    axes.barh(range(len(steps)), rates, height=0.7, color=colors, tick_label=names)
    top, lines = -0.5, []
    for ladder, dashes in zip(kinds, style.BASELINE_DASHES):
        for rung in (rung for rung in ladder.yardsticks if rung.kind == "library"):
            lines.append(rung.rate)
            label = f"{rung.name}, {ladder.source.title.split()[-1]}: {formats.rate(rung.rate)} {unit}"
            color, bottom = style.BASELINE_COLORS["library"], top + len(ladder.kernels)
            axes.plot([rung.rate] * 2, [top, bottom], color=color, linestyle=dashes, label=label)
        top += len(ladder.kernels)
    axes.set(xscale="log", xlabel=f"{unit}, on a log scale", xlim=(min(rates) / 3, None), ylim=(top, -0.5))
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.grid(axis="x")
    axes.tick_params(axis="y", length=0)
    case, device = kinds[0].case.name, kinds[0].source.device
    figure.suptitle(style.wrapped(f"Every matrix product of the course, {case}, on {device}{note}"))
    if axes.lines:
        figure.legend(loc="outside lower center", ncols=2, title="The fastest library")
    labels.fix_layout(figure)
    bars = [
        labels.Bar(formats.rate(rate), rate, row, color)
        for row, (rate, color) in enumerate(zip(rates, colors))
    ]
    labels.label_bars(axes, bars, lines, fontsize=9)
    return style.png(figure)


def roofline_chart(kinds: Sequence[Ladder], same_device: Sequence[Results], note: str = "") -> bytes | None:
    """None until a copy has been timed."""
    if not (copy := roofline.fastest_ceiling(same_device, "bytes") / 1e12):
        return None
    figure = Figure(figsize=(style.WIDTH_INCHES, 5.6), layout="constrained")
    axes = figure.subplots()
    sizes = []
    for ladder, color in zip(kinds, style.KERNEL_COLORS):
        sizes += [(name, point, color) for name, point in _draw_under_roof(axes, ladder, copy, color)]
    axes.set(xscale="log", yscale="log", xlabel="flops for each byte of the three matrices", ylabel="TFLOP/s")
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.yaxis.set_major_formatter("{x:,g}")
    axes.grid()
    figure.suptitle(style.wrapped(f"Matrix products on the roofline of {kinds[0].source.device}{note}"))
    figure.legend(loc="outside lower center", ncols=2, fontsize=9)
    labels.fix_layout(figure)
    labels.label_points(axes, sizes)
    return style.png(figure)


def _draw_under_roof(
    axes: Axes, ladder: Ladder, terabytes_per_second: float, color: str
) -> list[tuple[str, labels.Point]]:
    """Returns the size of each point that it drew, and its place."""
    cases = [case for case in ladder.source.series("size") if _kernels(case)] or [ladder.case]
    bests = [max((step.rung for step in _kernels(case)), key=lambda rung: rung.rate) for case in cases]
    points = [(rung.work["flops"] / rung.work["bytes"], rung.rate) for rung in bests]
    for peak in (rung for rung in ladder.baselines if rung.kind == "ceiling"):
        xs = [10, peak.rate / terabytes_per_second, 4000]
        label = f"copy, and {peak.name}: {formats.rate(peak.rate)} TFLOP/s"
        axes.plot(xs, [min(peak.rate, x * terabytes_per_second) for x in xs], color=color, label=label)
    axes.plot(
        *zip(*points), ":o", color=color, markersize=5, label=f"{ladder.source.exercise}: best rung by size"
    )
    return [(case.name, point) for case, point in zip(cases, points)]
