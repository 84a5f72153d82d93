"""Draws how each rung's time is split between its kernels."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from common.launcher.results import Results, Rung

from . import formats, style

_LEAST_SHARE_WITH_A_LABEL = 0.11
_PART_COLORS = (*style.KERNEL_COLORS, "#d55e00", "#f0e442", "#332288")


def parts_chart(results: Results) -> bytes | None:
    """Shares of each rung's time: on one scale of time, the slowest rung would hide all the others."""
    split = {case.name: [rung for rung in case.rungs if rung.parts] for case in results.series("standard")}
    split = {name: rungs for name, rungs in split.items() if rungs}
    if not split:
        return None
    heights = [1.2 + 0.36 * len(rungs) for rungs in split.values()]
    figure = Figure(figsize=(style.WIDTH_INCHES, 0.4 + sum(heights)), layout="constrained")
    panels = figure.subplots(len(split), 1, squeeze=False, height_ratios=heights)[:, 0]
    names = _in_running_order([rung for rungs in split.values() for rung in rungs])
    colors = dict(zip(names, itertools.cycle(_PART_COLORS)))
    for axes, (case, rungs) in zip(panels, split.items()):
        _draw_shares(axes, rungs, colors)
        axes.set_title(style.wrapped(f"{results.title}, {case}, by part, on {results.device}"))
    keys = [Patch(color=color, label=name) for name, color in colors.items()]
    figure.legend(handles=keys, loc="outside lower center", ncols=min(len(keys), 6), fontsize=9)
    return style.png(figure)


def _in_running_order(rungs: Sequence[Rung]) -> list[str]:
    fullest_first = sorted(rungs, key=lambda rung: -len(rung.parts))
    return list(dict.fromkeys(name for rung in fullest_first for name in rung.parts))


def _draw_shares(axes: Axes, rungs: Sequence[Rung], colors: Mapping[str, str]) -> None:
    for row, rung in enumerate(rungs):
        whole, left = sum(rung.parts.values()), 0.0
        for name, milliseconds in rung.parts.items():
            share = milliseconds / whole
            axes.barh(row, share, left=left, height=0.68, color=colors[name], edgecolor="white")
            if share >= _LEAST_SHARE_WITH_A_LABEL:
                label = formats.duration(milliseconds)
                ink = style.ink_on(colors[name])
                axes.text(left + share / 2, row, label, ha="center", va="center", color=ink, fontsize=9)
            left += share
        axes.text(1.01, row, formats.duration(rung.median_ms or whole), va="center", fontsize=9)
    axes.set_yticks(range(len(rungs)), [rung.label for rung in rungs])
    axes.set(xlabel="share of the rung's time", xlim=(0, 1), ylim=(len(rungs) - 0.4, -0.6))
    axes.xaxis.set_major_formatter("{x:.0%}")
    axes.tick_params(axis="y", length=0)
