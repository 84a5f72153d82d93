"""Draws sweeps as lines."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator, LogLocator

from common.launcher.results import Case, Results, Rung

from . import charts, labels, style

_MOST_LINES_IN_COLOR = 5
_MOST_LETTERS_ON_AXIS = 42  # with the ticks upright


@dataclass(frozen=True)
class Line:
    name: str
    kind: str
    rungs: tuple[Rung | None, ...]  # for each case, with None where it was not timed

    def rate(self, index: int) -> float:
        return rung.rate if (rung := self.rungs[index]) else 0.0


def sweep_chart(results: Results, series: str) -> bytes:
    """Rates; or times on a log scale, if the problem asks, or the CPU's rates would lie along the axis."""
    cases = results.series(series)
    is_race = any(rung.kind == "host" and rung.median_ms for case in cases for rung in case.rungs)
    shows_time = is_race or bool(results.times_against)
    shows_memory = series == "size" and any(rung.device_bytes for case in cases for rung in case.rungs)
    lines = lines_of(cases)
    heights = [max(5.0, 1.8 + 0.28 * len(lines)), *([1.8] if shows_memory else [])]
    figure = Figure(figsize=(style.WIDTH_INCHES, sum(heights)), layout="constrained")
    panels = figure.subplots(len(heights), 1, sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    axes = panels[0]
    names = [_draw_lines(axes, cases, lines, shows_time)]
    if shows_time:
        axes.set(ylabel="µs (lower is better)", yscale="log")
    else:
        axes.set(ylabel=results.score.unit, ylim=(0, None))
    notes = break_evens(cases) if is_race else []
    if highlighted(lines) != lines:
        notes.append("A grey line is never the fastest kernel or the fastest library.")
    axes.set_title("\n".join(notes), loc="left", fontsize=9)
    if shows_memory:
        names.append(_draw_memory(panels[1], cases))
    size = results.times_against or "size"
    label_cases(panels[-1], cases, size if series == "size" else "threads per block")
    for panel in panels:
        if panel.get_yscale() == "log":
            _tick_log_scale(panel)
        panel.minorticks_off()
        panel.grid()
    subject = f"by {size}" if series == "size" else f"{cases[0].name}, by block"
    figure.suptitle(style.wrapped(f"{results.title}, {subject}, on {results.device}"))
    labels.fix_layout(figure)
    for of_panel in names:
        of_panel.place()
    return style.png(figure)


def _tick_log_scale(axes: Axes) -> None:
    """A short range may hold only one power of ten, so it gets ticks between the powers too."""
    low, high = axes.get_ylim()
    if high < 100 * low:
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)) if high > 10 * low else AutoLocator())
    # The usual labels are formulas, which these charts do not parse.
    axes.yaxis.set_major_formatter(lambda value, _: f"{value:,.7g}")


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


def lines_of(cases: Sequence[Case]) -> list[Line]:
    """A line for each rung that was timed. Many libraries share one line, of the fastest in each case."""
    timed = [{rung.label: rung for rung in case.rungs if rung.rate} for case in cases]
    kinds = {rung.label: rung.kind for case in cases for rung in case.rungs}
    lines = [Line(name, kind, tuple(rungs.get(name) for rungs in timed)) for name, kind in kinds.items()]
    lines = [line for line in lines if any(line.rungs)]
    libraries = [line for line in lines if line.kind == "library"]
    if len(libraries) <= charts.MOST_LIBRARIES:
        return lines
    fastest = tuple(line.rungs[index] for index, line in enumerate(_fastest(libraries)))
    winner, *others = {rung.name for rung in fastest if rung}
    among = f"fastest of {len(libraries)} libraries"
    name = f"the {among} at each point" if others else f"{winner} ({among})"
    return [*(line for line in lines if line.kind != "library"), Line(name, "library", fastest)]


def _fastest(lines: Sequence[Line]) -> list[Line]:
    """For each case."""
    indices = range(len(lines[0].rungs)) if lines else ()
    return [max(lines, key=lambda line: line.rate(index)) for index in indices]


def highlighted(lines: Sequence[Line]) -> list[Line]:
    """Among many lines, a library or a kernel after the first must be the fastest of its kind somewhere."""
    if len(lines) <= _MOST_LINES_IN_COLOR:
        return list(lines)
    kernels, libraries = ([line for line in lines if line.kind == kind] for kind in ("kernel", "library"))
    winners = [line for kind in (kernels, libraries) for i, line in enumerate(_fastest(kind)) if line.rate(i)]
    return [line for line in lines if line in winners or line not in (*kernels[1:], *libraries)]


def _draw_lines(
    axes: Axes, cases: Sequence[Case], lines: Sequence[Line], shows_time: bool
) -> labels.LineNames:
    def value(rung: Rung | None, case: Case) -> float:
        if not rung:
            return math.nan  # which leaves a gap in the line
        return _microseconds(rung, case) if shows_time else rung.rate

    looks = itertools.cycle(itertools.product("o^", style.LINE_COLORS))
    dashes, library_colors = itertools.cycle(style.BASELINE_DASHES), itertools.cycle(style.LIBRARY_COLORS)
    names, in_color = labels.LineNames(axes), highlighted(lines)
    for line in lines:
        xs, ys = [case.x for case in cases], list(map(value, line.rungs, cases))
        (drawn,) = axes.plot(xs, ys, label=line.name)
        if line not in in_color:
            ink = style.MUTED_INK
            drawn.set(color=style.MUTED_COLOR, linewidth=1, marker=".", markersize=4, zorder=1.9)
            drawn.set_linestyle("--" if line.kind == "library" else "-")
        elif line.kind in style.BASELINE_COLORS:
            ink = next(library_colors) if line.kind == "library" else style.BASELINE_COLORS[line.kind]
            drawn.set(color=ink, linestyle=next(dashes), marker="" if all(line.rungs) else ".", zorder=2.1)
        else:
            marker, ink = next(looks)
            drawn.set(color=ink, marker="s" if line.kind == "host" else marker, markersize=4)
        end = max((x, y) for x, y in zip(xs, ys) if not math.isnan(y))
        add = names.add if end[0] == max(xs) else names.add_at_end
        add(line.name, end, ink)
    return names


def _microseconds(rung: Rung, case: Case) -> float:
    """A ceiling may do more work than the case, or less, so its time is scaled to the case's work."""
    unit = "flops" if rung.work["flops"] else "bytes"
    scale = case.rungs[0].work[unit] / rung.work[unit] if rung.kind == "ceiling" and rung.work[unit] else 1
    return 1000 * (rung.median_ms or 0) * scale


def _draw_memory(axes: Axes, cases: Sequence[Case]) -> labels.LineNames:
    """Rungs that need the same memory share a line. The lines are named only if there are several."""
    lines: dict[tuple[tuple[int, int], ...], list[str]] = {}
    for name in dict.fromkeys(rung.name for case in cases for rung in case.rungs):
        timed = ((case.x, rung) for case in cases for rung in case.rungs if rung.name == name and rung.rate)
        if points := tuple((x, rung.device_bytes) for x, rung in timed if rung.device_bytes):
            longer = next((line for line in lines if set(points) <= set(line)), points)
            lines.setdefault(longer, []).append(name)
    names = labels.LineNames(axes)
    for points in lines:
        xs, sizes = zip(*points)
        color = style.BASELINE_COLORS["ceiling"]
        axes.plot(xs, [size / 1e6 for size in sizes], color=color, marker="o", markersize=4)
        if len(lines) > 1:
            names.add(", ".join(lines[points]), (xs[-1], sizes[-1] / 1e6), color)
    axes.set(ylabel="MB on the GPU", ymargin=0.2)
    axes.set_yscale("log") if len(lines) > 1 else axes.set_ylim(0, None)
    return names


def label_cases(axes: Axes, cases: Sequence[Case], meaning: str) -> None:
    axes.set_xscale("log", base=2)
    ticks = [case.name if case.series == "size" else str(case.x) for case in cases]
    options = {tick.partition(" --")[2] for tick in ticks}
    if len(options) == 1:  # Options that every case has tell none from another.
        ticks = [tick.partition(" --")[0] for tick in ticks]
    axes.set_xticks([case.x for case in cases], ticks)
    if any(len(tick) > 6 for tick in ticks) or len("".join(ticks)) > _MOST_LETTERS_ON_AXIS:
        axes.set_xticklabels(ticks, rotation=30, ha="right", rotation_mode="anchor")
    axes.set_xlabel(meaning)
