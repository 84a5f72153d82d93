"""Draws when each copy and kernel of a rung ran, with a row for each stream."""

from __future__ import annotations

import itertools
from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from common.launcher.results import Results, Rung

from . import formats, style

_SHARED_SCALE_WITHIN = 3  # Rungs that take at most this many times as long as the fastest share a scale.


def timeline_chart(results: Results, note: str = "") -> bytes | None:
    case = next((case for case in results.series("standard") if any(r.timeline for r in case.rungs)), None)
    if not case:
        return None
    rungs = [rung for rung in case.rungs if rung.timeline]
    heights = [0.3 * _streams_of(rung) for rung in rungs]
    inches = 1 + sum(heights) + 0.62 * len(rungs)
    figure = Figure(figsize=(style.WIDTH_INCHES, inches), layout="constrained")
    panels = figure.subplots(len(rungs), 1, squeeze=False, height_ratios=heights)[:, 0]
    names = dict.fromkeys(span.name for rung in rungs for span in rung.timeline)
    colors = dict(zip(names, itertools.cycle(style.KERNEL_COLORS)))
    ends = [max(span.end_ms for span in rung.timeline) for rung in rungs]
    shared_end = max(end for end in ends if end <= _SHARED_SCALE_WITHIN * min(ends))
    for axes, rung, end in zip(panels, rungs, ends):
        _draw_spans(axes, rung, colors)
        axes.set_xlim(0, 1.01 * max(end, shared_end) or None)
        scale = ", on a scale of its own" if end > shared_end else ""
        axes.set_title(f"{rung.label}: {formats.duration(end)}{scale}", loc="left", fontsize=10)
    panels[-1].set_xlabel("milliseconds")
    figure.suptitle(style.wrapped(f"{results.title}, {case.name}, over time, on {results.device}{note}"))
    keys = [Patch(color=color, label=name) for name, color in colors.items()]
    figure.legend(handles=keys, loc="outside lower center", ncols=min(len(keys), 6), fontsize=9)
    return style.png(figure)


def _streams_of(rung: Rung) -> int:
    return len({span.stream for span in rung.timeline})


def _draw_spans(axes: Axes, rung: Rung, colors: Mapping[str, str]) -> None:
    streams = sorted({span.stream for span in rung.timeline})
    axes.barh(
        [streams.index(span.stream) for span in rung.timeline],
        [span.end_ms - span.start_ms for span in rung.timeline],
        left=[span.start_ms for span in rung.timeline],
        color=[colors[span.name] for span in rung.timeline],
        edgecolor="white",
        linewidth=0.4,
    )
    axes.set_yticks(range(len(streams)), [f"stream {stream + 1}" for stream in streams], fontsize=9)
    axes.set_ylim(len(streams) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
