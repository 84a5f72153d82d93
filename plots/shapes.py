"""The last rung's rate over the fastest library's, on the shapes of `--shapes`: a chart and a table."""

from __future__ import annotations

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from common.launcher import markdown
from common.launcher.results import Case, Results

from . import style
from .ladders import Step

_SERIES = {"shapes": "everyday", "random_shapes": "drawn at random"}
_HEADER = ["Exercise", "Shapes", "Geometric mean", "Worst", "At", "Best", "At"]


@dataclass(frozen=True)
class Ratio:
    case: Case
    rung: str
    value: float
    of_earlier_rungs: float  # the best of them, or 0


def ratios(run: Results, series: str) -> list[Ratio]:
    """On a GPU that skips the last rungs, the last that it timed stands for them."""
    found = []
    for case in run.series(series):
        steps = [Step(rung, case) for rung in case.rungs if rung.kind == "kernel" and rung.rate]
        shares = [share for step in steps if (share := step.share_of("library"))]
        if shares:
            found.append(Ratio(case, steps[-1].rung.name, shares[-1], max(shares[:-1], default=0)))
    return found


def _groups(run: Results) -> dict[str, list[Ratio]]:
    return {called: found for series, called in _SERIES.items() if (found := ratios(run, series))}


def _mean(group: Sequence[Ratio]) -> float:
    return statistics.geometric_mean(ratio.value for ratio in group)


def _with_aligned(run: Results) -> Iterator[tuple[str, list[Ratio]]]:
    """A library may be far slower on odd rows, and wins there would hide losses on the usual shapes."""
    for called, group in _groups(run).items():
        yield called, group
        if run.score.of == "flops" and (aligned := [ratio for ratio in group if _is_aligned(ratio.case)]):
            yield "of those, aligned", aligned


def _is_aligned(product: Case) -> bool:
    return all(int(extent) % 8 == 0 for extent in product.name.split()[0].split("x")[-2:])


def table(runs: Sequence[Results]) -> str | None:
    rows, dates = [], set()
    for run in runs:
        for called, group in _with_aligned(run):
            ranked = sorted(group, key=lambda ratio: ratio.value)
            ends = [cell for end in (ranked[0], ranked[-1]) for cell in (f"{end.value:.2f}", end.case.name)]
            rows.append([run.exercise, f"{len(group)} {called}", f"{_mean(group):.2f}", *ends])
            dates.add(group[0].case.date[:10])
    if not rows:
        return None
    where = f"on {runs[0].device}, {' and '.join(sorted(dates))}"
    aligned = " A product is aligned if N and K are multiples of 8." * any(
        "aligned" in row[1] for row in rows
    )
    caption = f"The last rung's rate over the fastest library's, {where}.{aligned}"
    return f"{markdown.table(_HEADER, rows)}\n\n{caption}"


def chart(run: Results) -> bytes | None:
    if not (groups := _groups(run)):
        return None
    heights = [0.7 + 0.25 * len(group) for group in groups.values()]
    figure = Figure(figsize=(style.WIDTH_INCHES, 1.2 + sum(heights)), layout="constrained")
    panels = figure.subplots(len(groups), squeeze=False, height_ratios=heights, sharex=True)[:, 0]
    for axes, (called, group) in zip(panels, groups.items()):
        _draw(axes, group)
        axes.set_title(f"{called.capitalize()}: the geometric mean is {_mean(group):.2f}")
    panels[-1].set_xlabel("our rate over the fastest library's")
    figure.suptitle(style.wrapped(f"{run.title}, by shape, on {run.device}"))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return style.png(figure)


def _draw(axes: Axes, group: Sequence[Ratio]) -> None:
    rows, values = range(len(group)), [ratio.value for ratio in group]
    names = [ratio.case.name for ratio in group]
    axes.barh(rows, values, height=0.7, color=style.KERNEL_COLORS[0], tick_label=names, label=group[0].rung)
    earlier = [ratio.of_earlier_rungs for ratio in group]
    axes.plot(earlier, rows, "o", color=style.KERNEL_COLORS[4], markersize=5, label="the best earlier rung")
    axes.axvline(1, color=style.BASELINE_COLORS["library"], linestyle="--", label="the library")
    for row, ratio in enumerate(group):
        place = (max(ratio.value, ratio.of_earlier_rungs, 1), row)
        axes.annotate(
            f"{ratio.value:.2f}", place, (6, 0), textcoords="offset points", va="center", fontsize=9
        )
    axes.set_ylim(len(group) - 0.4, -0.6)
    axes.margins(x=0.08)
    axes.grid(axis="x")
    axes.tick_params(axis="y", length=0)
