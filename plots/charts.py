"""Draws ladders as bars."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from common.launcher.results import Rung

from . import formats, labels, style
from .ladders import Ladder, Step

_LETTERS_IN_LEGEND = 105  # One row holds this many.
MOST_LIBRARIES = 2  # The lines of more libraries cannot be told apart, so only the fastest is drawn.


def ladder_chart(ladders: Sequence[Ladder], note: str = "") -> bytes:
    heights = [1.7 + 0.36 * len(ladder.steps) for ladder in ladders]
    figure = Figure(figsize=(style.WIDTH_INCHES, sum(heights)), layout="constrained")
    panels = figure.subfigures(len(ladders), 1, squeeze=False, height_ratios=heights)
    for panel, ladder in zip(panels[:, 0], ladders):
        axes = panel.subplots()
        _draw_bars(axes, ladder)
        source = ladder.source
        panel.suptitle(style.wrapped(f"{source.title}, {ladder.case.name}, on {source.device}{note}"))
        if axes.lines:
            fits_in_row = sum(len(str(line.get_label())) for line in axes.lines) <= _LETTERS_IN_LEGEND
            panel.legend(loc="outside lower center", ncols=len(axes.lines) if fits_in_row else 2, fontsize=9)
    labels.fix_layout(figure)
    for axes, ladder in zip(figure.axes, ladders):
        bars = [_bar(step, row) for row, step in enumerate(ladder.steps)]
        labels.label_bars(axes, bars, [rate for _, _, rate in _lines(ladder)])
    return style.png(figure)


def _color(step: Step) -> str:
    if step.is_earlier:
        return style.EARLIER_COLOR
    if step.is_learners:
        return style.LEARNER_COLOR
    return style.HOST_COLOR if step.rung.kind == "host" else style.KERNEL_COLORS[0]


def line_of(baseline: Rung, ladder: Ladder) -> float:
    """Where to draw it; 0 for a ceiling of another unit that is so far off that the bars would vanish."""
    rate = ladder.rate_of(baseline)
    return rate if baseline.rate or (rate and rate < 4 * ladder.best.rung.rate) else 0.0


def _lines(ladder: Ladder) -> list[tuple[str, str, float]]:
    """The name, kind and rate of each baseline to draw."""
    libraries = [rung for rung in ladder.baselines if rung.kind == "library"]
    named = [(rung.label, rung) for rung in ladder.baselines]
    if len(libraries) > MOST_LIBRARIES:
        fastest = max(libraries, key=lambda rung: rung.rate)
        ceilings = [(name, rung) for name, rung in named if rung.kind == "ceiling"]
        named = [(f"{fastest.name} (fastest of {len(libraries)} libraries)", fastest), *ceilings]
    return [(name, rung.kind, rate) for name, rung in named if (rate := line_of(rung, ladder))]


def _bar(step: Step, row: int) -> labels.Bar:
    rate = step.rung.rate
    text = formats.rate(rate) if rate else step.rung.status
    return labels.Bar(text, rate, row, "white" if step.prediction else _color(step))


def _draw_bars(axes: Axes, ladder: Ladder) -> None:
    unit = ladder.source.score.unit
    rates = [step.rung.rate for step in ladder.steps]
    lines = _lines(ladder)
    widest = max(*rates, *(rate for _, _, rate in lines), 0)
    colors, names = [_color(step) for step in ladder.steps], [step.label for step in ladder.steps]
    bars = axes.barh(range(len(rates)), rates, height=0.68, color=colors, tick_label=names)
    for bar, step in zip(bars, ladder.steps):
        if step.prediction:
            bar.set(facecolor="white", edgecolor=_color(step), hatch="////")
    for (name, kind, rate), dashes in zip(lines, itertools.cycle(style.BASELINE_DASHES)):
        label = f"{name}: {formats.rate(rate)} {unit}"
        axes.axvline(rate, color=style.BASELINE_COLORS[kind], linestyle=dashes, label=label)
    axes.set(xlabel=unit, xlim=(0, 1.03 * widest), ylim=(len(rates) - 0.4, -0.6))
    if widest >= 1e6:  # matplotlib would put a factor of 1e6 in the corner.
        axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.grid(axis="x")
    axes.tick_params(axis="y", length=0)
