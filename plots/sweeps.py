"""Draws sweeps as lines."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from common.launcher.results import Case, Results, Rung

from . import style


def sweep_chart(results: Results, series: str) -> bytes:
    """Rates; or times on a log scale, if the problem asks, or the CPU's rates would lie along the axis."""
    cases = results.series(series)
    is_race = any(rung.kind == "host" and rung.median_ms for case in cases for rung in case.rungs)
    shows_time = is_race or bool(results.times_against)
    shows_memory = series == "size" and any(rung.device_bytes for case in cases for rung in case.rungs)
    heights = [5.2 if shows_time else 4.4, *([1.8] if shows_memory else [])]
    figure = Figure(figsize=(style.WIDTH_INCHES, sum(heights)), layout="constrained")
    panels = figure.subplots(len(heights), 1, sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    axes = panels[0]
    _draw_lines(axes, cases, shows_time)
    if shows_time:
        axes.set(ylabel="µs (lower is better)", yscale="log")
    else:
        axes.set(ylabel=results.score.unit, ylim=(0, None))
    if is_race:
        axes.text(0.02, 0.98, "\n".join(break_evens(cases)), transform=axes.transAxes, va="top", fontsize=9)
    if shows_memory:
        _draw_memory(panels[1], cases)
    size = results.times_against or "size"
    label_cases(panels[-1], cases, size if series == "size" else "threads per block")
    for panel in panels:
        if panel.get_yscale() == "log":  # Its usual labels are formulas, which these charts do not parse.
            panel.yaxis.set_major_formatter(lambda value, _: f"{value:,.7g}")
        panel.minorticks_off()
        panel.grid()
    subject = f"by {size}" if series == "size" else f"{cases[0].name}, by block"
    figure.suptitle(style.wrapped(f"{results.title}, {subject}, on {results.device}"))
    figure.legend(loc="outside lower center", ncols=3)
    return style.png(figure)


def break_evens(cases: Sequence[Case]) -> list[str]:
    """For each kernel and each host rung, the size from which the kernel is always the faster."""
    times = [{rung.name: rung.median_ms for rung in case.rungs if rung.median_ms} for case in cases]
    timed = [rung for rung in cases[-1].rungs if rung.median_ms]

    def verdict(kernel: Rung, host: Rung) -> str:
        wins = [kernel.name in t and host.name in t and t[kernel.name] < t[host.name] for t in times]
        streak = len(list(itertools.takewhile(bool, reversed(wins))))
        return f"beats {host.name} from {cases[-streak].name}" if streak else f"ends behind {host.name}"

    return [
        f"{kernel.name} {', and '.join(verdict(kernel, host) for host in timed if host.kind == 'host')}"
        for kernel in timed
        if kernel.kind == "kernel"
    ]


def _draw_lines(axes: Axes, cases: Sequence[Case], shows_time: bool) -> None:
    looks = itertools.cycle(itertools.product("o^", style.KERNEL_COLORS))
    dashes = itertools.cycle(style.BASELINE_DASHES)
    for name, example in {rung.name: rung for case in cases for rung in case.rungs}.items():
        points = [
            (case.x, _microseconds(rung, case) if shows_time else rung.rate)
            for case in cases
            for rung in case.rungs
            if rung.name == name and rung.median_ms and rung.rate
        ]
        if not points:
            continue
        xs, ys = zip(*points)
        label = example.label
        if example.kind in style.BASELINE_COLORS:
            axes.plot(xs, ys, color=style.BASELINE_COLORS[example.kind], linestyle=next(dashes), label=label)
        else:
            marker, color = next(looks)
            marker = "s" if example.kind == "host" else marker
            axes.plot(xs, ys, color=color, marker=marker, markersize=4, label=label)


def _microseconds(rung: Rung, case: Case) -> float:
    """A ceiling may do more work than the case, or less, so its time is scaled to the case's work."""
    unit = "flops" if rung.work["flops"] else "bytes"
    scale = case.rungs[0].work[unit] / rung.work[unit] if rung.kind == "ceiling" and rung.work[unit] else 1
    return 1000 * (rung.median_ms or 0) * scale


def _draw_memory(axes: Axes, cases: Sequence[Case]) -> None:
    """Rungs that need the same memory share a line. The lines are named only if there are several."""
    lines: dict[tuple[tuple[int, int], ...], list[str]] = {}
    for name in dict.fromkeys(rung.name for case in cases for rung in case.rungs):
        timed = ((case.x, rung) for case in cases for rung in case.rungs if rung.name == name and rung.rate)
        if points := tuple((x, rung.device_bytes) for x, rung in timed if rung.device_bytes):
            longer = next((line for line in lines if set(points) <= set(line)), points)
            lines.setdefault(longer, []).append(name)
    for points in lines:
        xs, sizes = zip(*points)
        color = style.BASELINE_COLORS["ceiling"]
        axes.plot(xs, [size / 1e6 for size in sizes], color=color, marker="o", markersize=4)
        if len(lines) > 1:
            is_lowest = sizes[-1] == min(line[-1][1] for line in lines)  # Its name goes below it.
            end, offset = (xs[-1], sizes[-1] / 1e6), (0, -30) if is_lowest else (-8, 4)
            axes.annotate(", ".join(lines[points]), end, offset, textcoords="offset points", ha="right")
    axes.set(ylabel="MB on the card", ymargin=0.2)
    axes.set_yscale("log") if len(lines) > 1 else axes.set_ylim(0, None)


def label_cases(axes: Axes, cases: Sequence[Case], meaning: str) -> None:
    axes.set_xscale("log", base=2)
    labels = [case.name if case.series == "size" else str(case.x) for case in cases]
    options = {label.partition(" --")[2] for label in labels}
    if len(options) == 1:  # Options that every case has tell none from another.
        labels = [label.partition(" --")[0] for label in labels]
    axes.set_xticks([case.x for case in cases], labels)
    if any(len(label) > 6 for label in labels):
        axes.set_xticklabels(labels, rotation=30, ha="right", rotation_mode="anchor")
    axes.set_xlabel(meaning)
