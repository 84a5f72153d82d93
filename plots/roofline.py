"""The roofline: each day's best rung, under the two ceilings that were measured beside them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from common.launcher.results import Results, Rung

from . import formats, labels, ladders, style

_FIRST_COLOR, _BEST_COLOR = style.KERNEL_COLORS[4], style.KERNEL_COLORS[0]
_ROOF_COLOR = style.BASELINE_COLORS["ceiling"]


@dataclass(frozen=True)
class Day:
    number: int
    intensity: float  # operations per byte
    first: float  # operations per second
    best: float


@dataclass(frozen=True)
class Roofline:
    device: str
    bytes_per_second: float
    flops_per_second: float
    days: tuple[Day, ...]

    def roof(self, intensity: float) -> float:
        return min(self.flops_per_second, intensity * self.bytes_per_second)


def fastest_ceiling(same_device: Sequence[Results], of: str) -> float:
    """In bytes, or in flops without tensor cores, for each second; 0 if none was timed."""
    rungs = [rung for run in same_device for case in run.series("standard") for rung in case.rungs]
    ceilings = [rung for rung in rungs if rung.kind == "ceiling" and rung.name != ladders.TENSOR_PEAK]
    return max((rung.per_second(of) for rung in ceilings), default=0.0)


def of_device(same_device: Sequence[Results]) -> Roofline | None:
    """None until both a copy and the FMA peak have been timed."""
    copy, peak = (fastest_ceiling(same_device, of) for of in ("bytes", "flops"))
    days = tuple(filter(None, map(_day, same_device)))
    return Roofline(same_device[0].device, copy, peak, days) if copy and peak and days else None


def _day(run: Results) -> Day | None:
    number, own = ladders.day_number(run.exercise), ladders.of_exercise(run, [run])
    if not number or not own or not own[0].kernels:
        return None
    first: Rung = own[0].kernels[0].rung
    of = "flops" if first.work["flops"] else "items"  # a problem with no floats is one operation an item
    if not first.work[of] or not first.work["bytes"]:
        return None
    return Day(
        number, first.work[of] / first.work["bytes"], first.per_second(of), own[0].best.rung.per_second(of)
    )


def chart(roofline: Roofline, note: str = "") -> bytes:
    figure = Figure(figsize=(style.WIDTH_INCHES, 9.4), layout="constrained")
    above, below = figure.subplots(2, height_ratios=(2, 1))
    _draw_roofline(above, roofline)
    _draw_shares(below, roofline)
    figure.suptitle(style.wrapped(f"Roofline of each day's first standard case, on {roofline.device}{note}"))
    above.legend(loc="lower right", fontsize=9)
    figure.legend(*below.get_legend_handles_labels(), loc="outside lower center", ncols=2, fontsize=9)
    labels.fix_layout(figure)
    _number_days(above, roofline.days)
    return style.png(figure)


def _draw_roofline(axes: Axes, roofline: Roofline) -> None:
    intensities = [day.intensity for day in roofline.days]
    ridge = roofline.flops_per_second / roofline.bytes_per_second
    xs = [min(*intensities, ridge) / 3, ridge, max(*intensities, ridge) * 2]
    copy, peak = formats.rate(roofline.bytes_per_second / 1e9), formats.rate(roofline.flops_per_second / 1e12)
    label = f"copy: {copy} GB/s; FMA peak: {peak} TFLOP/s"
    axes.plot(xs, [roofline.roof(x) / 1e9 for x in xs], color=_ROOF_COLOR, label=label)
    bests = [day.best / 1e9 for day in roofline.days]
    label = "a day's best rung, with the number of the day"
    axes.scatter(
        intensities, bests, s=30, color=_BEST_COLOR, edgecolors="white", lw=0.5, label=label, zorder=3
    )
    axes.grid()
    axes.set(xscale="log", yscale="log", xlabel="operations per byte", ylabel="billion operations per second")
    axes.set(xlim=(xs[0], xs[-1]), ylim=(None, 2 * roofline.flops_per_second / 1e9))
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.yaxis.set_major_formatter("{x:,.0f}")


def _number_days(axes: Axes, days: Sequence[Day]) -> None:
    """Days whose points coincide share a label."""
    points = [(day.intensity, day.best / 1e9) for day in days]
    groups = sorted(labels.coinciding(axes, points), key=lambda group: -points[group[0]][1])
    named = [(formats.days(days[i].number for i in group), points[group[0]], "black") for group in groups]
    labels.label_points(axes, named)


def _draw_shares(axes: Axes, roofline: Roofline) -> None:
    numbers = [day.number for day in roofline.days]
    roofs = [roofline.roof(day.intensity) for day in roofline.days]
    _draw_climbs(axes, numbers, [(100 * d.first / r, 100 * d.best / r) for d, r in zip(roofline.days, roofs)])
    axes.axhline(100, color=_ROOF_COLOR, zorder=1)
    axes.set(
        title="Each day's first and best rung",
        xlabel="day",
        xticks=numbers,
        yscale="log",
        ylabel="share of the roof",
    )
    axes.yaxis.set_major_formatter("{x:g}%")


def _draw_climbs(axes: Axes, xs: Sequence[float], climbs: Sequence[tuple[float, float]]) -> None:
    firsts, bests = zip(*climbs)
    axes.vlines(xs, firsts, bests, color=style.EARLIER_COLOR, zorder=1)
    axes.scatter(xs, firsts, s=60, color="white", edgecolors=_FIRST_COLOR, linewidths=1.5, label="first rung")
    axes.scatter(xs, bests, s=24, color=_BEST_COLOR, label="best rung", zorder=3)
    axes.grid()
