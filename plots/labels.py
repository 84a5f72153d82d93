"""Places labels where no line, point or other label covers them.

A label's size is known in pixels and its subject's place in data, so the two can be compared only after the
figure is laid out. A chart therefore draws everything else, calls `fix_layout`, and then places its labels.
"""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

from . import style

Point = tuple[float, float]

# These distances are in pixels.
_BAR_GAP = 7
_LINE_GAP = 2
_MARKER_RADIUS = 5
_POINT_GAPS = (7, 16, 26, 38, 52, 68)
_DIRECTIONS = (90, 270, 0, 180, 45, 315, 135, 225, 20, 340, 160, 200, 70, 290, 110, 250)  # the best first
_MARGIN = 1.05  # where the names of lines start, in widths of the axes


def fix_layout(figure: Figure) -> None:
    FigureCanvasAgg(figure)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")


@dataclass(frozen=True)
class Bar:
    """A horizontal bar, and the label for its end."""

    text: str
    length: float
    row: float
    color: str
    ink: str = "black"  # of a label that is beside the bar


def label_bars(axes: Axes, bars: Sequence[Bar], lines: Sequence[float], fontsize: float = 10) -> None:
    """A label goes after its bar or just inside it, whichever moves it less to clear the vertical lines."""
    crossings = [_pixels(axes, (x, bars[0].row))[0] for x in lines]
    for bar in bars:
        anchor = (max(bar.length, axes.get_xlim()[0]), bar.row)
        label = axes.annotate(
            bar.text, anchor, (0, 0), textcoords="offset pixels", va="center", fontsize=fontsize
        )
        end, width = _pixels(axes, anchor)[0], label.get_window_extent().width
        left = _left_edge(end, width, crossings, axes.bbox)
        is_inside = left < end
        label.xyann = (left - end, 0)
        label.set_color(style.ink_on(bar.color) if is_inside else bar.ink)
        label.set_bbox({"facecolor": bar.color if is_inside else "white", "edgecolor": "none", "pad": 0.5})


def _left_edge(end: float, width: float, crossings: Sequence[float], frame: Bbox) -> float:
    def fits(left: float) -> bool:
        is_crossed = any(1 - _BAR_GAP < x - left < width + _BAR_GAP - 1 for x in crossings)
        return not is_crossed and frame.x0 + 2 <= left <= frame.x1 - width

    after = [(x - end, x + _BAR_GAP) for x in (end, *crossings) if x >= end]
    inside = [(end - x + _BAR_GAP, x - _BAR_GAP - width) for x in (end, *crossings) if x <= end]
    return next((left for _, left in sorted(after + inside) if fits(left)), end + _BAR_GAP)


class LineNames:
    """The names of lines, in the right margin. Add them before `fix_layout`, which then leaves them room."""

    def __init__(self, axes: Axes) -> None:
        self._axes = axes
        self._names: list[tuple[Point, Annotation]] = []
        self._of_short_lines: list[tuple[str, Point, str]] = []

    def add(self, name: str, end: Point, color: str) -> None:
        text = style.wrapped(name, 24)
        label = self._axes.annotate(
            text, (_MARGIN, 0.5), xycoords="axes fraction", va="center", color=color, fontsize=9
        )
        self._names.append((end, label))

    def add_at_end(self, name: str, end: Point, color: str) -> None:
        """For a line that stops early, whose leader line to the margin would look like data."""
        self._of_short_lines.append((name, end, color))

    def place(self) -> None:
        """Each goes as near to the height of its line's end as the others allow, and points to that end."""
        axes, frame = self._axes, self._axes.bbox
        names = sorted(self._names, key=lambda name: name[0][1])
        wanted = [_pixels(axes, end)[1] for end, _ in names]
        heights = [label.get_window_extent().height + _LINE_GAP for _, label in names]
        for (end, label), middle in zip(names, spread(wanted, heights, frame.y0, frame.y1)):
            label.xyann = (_MARGIN, (middle - frame.y0) / frame.height)
            leader = {"arrowstyle": "-", "color": label.get_color(), "lw": 0.6, "ls": ":", "shrinkB": 3}
            axes.annotate("", end, label.xyann, textcoords="axes fraction", arrowprops=leader)
        label_points(axes, self._of_short_lines)


def spread(wanted: Sequence[float], sizes: Sequence[float], low: float, high: float) -> list[float]:
    """Middles for intervals that must not overlap, near the wanted middles, which are in rising order."""
    packed = [sum(sizes[:index]) + size / 2 for index, size in enumerate(sizes)]  # with no gaps, from 0
    groups: list[list[float]] = []  # Intervals that touch move together, by the mean of their wanted shifts.
    for middle, start in zip(wanted, packed):
        groups.append([middle - start])
        while len(groups) > 1 and statistics.fmean(groups[-2]) > statistics.fmean(groups[-1]):
            groups[-2:] = [groups[-2] + groups[-1]]
    shifts = [max(low, min(statistics.fmean(group), high - sum(sizes))) for group in groups for _ in group]
    return [start + shift for start, shift in zip(packed, shifts)]


def coinciding(axes: Axes, points: Sequence[Point]) -> list[list[int]]:
    """The points' indices, in groups whose markers would cover each other."""
    pixels = [_pixels(axes, point) for point in points]
    groups: list[list[int]] = []
    for index, pixel in enumerate(pixels):
        near = (group for group in groups if math.dist(pixels[group[0]], pixel) < _MARKER_RADIUS)
        if group := next(near, None):
            group.append(index)
        else:
            groups.append([index])
    return groups


def label_points(axes: Axes, named: Sequence[tuple[str, Point, str]]) -> None:
    """Takes each point's text, place and ink. A label that cannot be next to its point gets a leader line."""
    paths = [line.get_transform().transform_path(line.get_path()) for line in axes.lines]
    pixels = [_pixels(axes, point) for _, point, _ in named]
    markers = [Bbox.from_bounds(x, y, 0, 0).padded(_MARKER_RADIUS - 2) for x, y in pixels]
    boxes: list[Bbox] = []
    leaders: list[Path] = []

    def faults(index: int, box: Bbox, gap: float, leader: Path) -> int:
        others = markers[:index] + markers[index + 1 :]
        padded = box.padded(_LINE_GAP)
        is_outside = not (axes.bbox.contains(*padded.min) and axes.bbox.contains(*padded.max))
        covered = is_outside + padded.count_overlaps([*boxes, *others])
        covered += sum(path.intersects_bbox(padded, filled=False) for path in (*paths, *leaders))
        covered += sum(leader.intersects_bbox(other, filled=False) for other in boxes)
        unclear = sum(leader.intersects_bbox(other, filled=False) for other in others)
        unclear += sum(leader.intersects_path(other, filled=False) for other in leaders)
        if gap == _POINT_GAPS[0]:  # With no leader line, it must be near to no other point.
            unclear += box.padded(2.5 * gap).count_overlaps(others)
        return int(10 * covered + unclear)

    for index, ((text, point, ink), (x, y)) in enumerate(zip(named, pixels)):
        label = axes.annotate(
            text, point, (0, 0), textcoords="offset pixels", ha="center", va="center", color=ink, fontsize=9
        )
        size = label.get_window_extent()
        places = [_beside((x, y), size, gap, degrees) for gap in _POINT_GAPS for degrees in _DIRECTIONS]
        box, gap, leader = min(places, key=lambda place: faults(index, *place))
        label.xyann = (box.x0 + box.width / 2 - x, box.y0 + box.height / 2 - y)
        boxes.append(box)
        if gap > _POINT_GAPS[0]:
            leaders.append(leader)
            start = leader.get_extents()
            offset = (start.x0 + start.x1 - 2 * x, start.y0 + start.y1 - 2 * y)
            look = {"arrowstyle": "-", "color": style.MUTED_INK, "lw": 0.6, "shrinkA": 1, "shrinkB": 2}
            axes.annotate("", point, offset, textcoords="offset pixels", arrowprops=look)


def _beside(point: Point, size: Bbox, gap: float, degrees: float) -> tuple[Bbox, float, Path]:
    """A box of that size whose edge is `gap` from the point, and the line from the point to that edge."""
    across, up = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    x, y = point[0] + gap * across, point[1] + gap * up
    longer = max(abs(across), abs(up))
    left, bottom = x + (across / longer - 1) * size.width / 2, y + (up / longer - 1) * size.height / 2
    return Bbox.from_bounds(left, bottom, size.width, size.height), gap, Path([point, (x, y)])


def _pixels(axes: Axes, point: Point) -> Point:
    x, y = axes.transData.transform(point)
    return float(x), float(y)
