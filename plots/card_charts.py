"""Draws several cards side by side: an exercise's rungs, and a summary of every exercise."""

from __future__ import annotations

import math
from collections.abc import Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke

from . import charts, formats, labels, style
from .matching import Comparison, Entrant, Match

_BAR_INCHES = 0.19
_GROUP_HEIGHT = 0.8  # of a row, for all its cards' bars
_LEGEND_COLUMNS = 3
_LEGEND_ROWS = 3  # for each card: its name, its library and its ceiling
_DASHES = {"library": "--", "ceiling": ":"}
_NOTE_COLOR = "#666666"


def exercise_chart(comparison: Comparison) -> bytes:
    matches = comparison.matches
    notes = [_absentees(match, comparison) for match in matches]
    heights = [_panel_inches(match, note) for match, note in zip(matches, notes)]
    figure = Figure(figsize=(style.WIDTH_INCHES, sum(heights)), layout="constrained")
    panels = figure.subfigures(len(matches), 1, squeeze=False, height_ratios=heights)[:, 0]
    drawn = []
    for panel, match, note in zip(panels, matches, notes):
        # A card that is alone with its case is compared across panels, so it takes their scale.
        alike = (
            [match] if len(match.ladders) > 1 else [other for other in matches if other.unit == match.unit]
        )
        axes = panel.subplots()
        bars = _draw_rungs(axes, match, max(map(_widest, alike)))
        drawn.append((axes, bars, _draw_yardsticks(panel, axes, match)))
        cards = formats.listed([entrant.label for entrant in match.ladders])
        panel.suptitle(style.wrapped(f"{comparison.title}, {match.case}, on {cards}"))
        axes.set_title(note, fontsize=9, color=_NOTE_COLOR)
    labels.fix_layout(figure)
    for axes, bars, lines in drawn:
        labels.label_bars(axes, bars, lines, fontsize=9)
    return style.png(figure)


def summary_chart(comparisons: Sequence[Comparison]) -> bytes | None:
    """Ratios, since the exercises' units differ. None if no case is shared."""
    rows = [(comparison, match) for comparison in comparisons if (match := comparison.headline)]
    if not rows:
        return None
    first, *others = sorted({entrant for _, match in rows for entrant in match.bests})
    unmatched = ", ".join(comparison.exercise for comparison in comparisons if not comparison.headline)
    note = _small_print(f"Left out, with no case in common: {unmatched}" if unmatched else "")
    height = 1.7 + 0.16 * len(note.splitlines()) + len(rows) * _row_inches(len(others))
    figure = Figure(figsize=(style.WIDTH_INCHES, height), layout="constrained")
    axes = figure.subplots()
    bars = [bar for row, compared in enumerate(rows) for bar in _draw_ratios(axes, row, *compared, others)]
    cases = [f"{comparison.exercise}, {match.case}" for comparison, match in rows]
    most = 1.65 * max(1, *(bar.length for bar in bars))
    _label_rows(axes, cases, f"best rung's rate, over that on {first.label}", most)
    axes.tick_params(axis="y", labelsize=9)
    axes.xaxis.set_major_formatter("{x:g}×")
    line = axes.axvline(1, color=_color(first))
    cards = formats.listed([entrant.label for entrant in others])
    figure.suptitle(style.wrapped(f"Each exercise's best rung on {cards}, against {first.label}"))
    axes.set_title(note, fontsize=9, color=_NOTE_COLOR)
    keys = [line, *(Patch(color=_color(entrant)) for entrant in others)]
    names = [_in_legend(entrant) for entrant in (first, *others)]
    figure.legend(keys, names, loc="outside lower center", ncols=_LEGEND_COLUMNS, fontsize=9)
    labels.fix_layout(figure)
    labels.label_bars(axes, bars, [1], fontsize=9)
    return style.png(figure)


def _draw_ratios(
    axes: Axes, row: int, comparison: Comparison, match: Match, others: Sequence[Entrant]
) -> list[labels.Bar]:
    """Where the first GPU lacks the case, the next that has it is the reference."""
    bests, bars = match.bests, []
    reference = min(bests)
    for slot, entrant in enumerate(others):
        if entrant not in bests:
            ratio, text = 0.0, "not timed on this case" if entrant in comparison.entrants else "not run"
        elif entrant == reference:
            ratio, text = 1.0, "the reference GPU for this case"
        else:
            ratio = bests[entrant] / bests[reference]
            text = f"{ratio:.2f}×  {formats.rate(bests[entrant])} {match.unit}"
        bars.append(_draw_bar(axes, row, slot, len(others), entrant, ratio, text))
    return bars


def _absentees(match: Match, comparison: Comparison) -> str:
    def absence(entrant: Entrant) -> str:
        others = [other for other in comparison.matches if entrant in other.ladders]
        instead = [other.case for other in others if other.ladders.keys().isdisjoint(match.ladders)]
        return f"Not timed on {entrant.label}" + (f", which ran {formats.listed(instead)}" if instead else "")

    return _small_print("\n".join(absence(one) for one in comparison.entrants if one not in match.ladders))


def _small_print(text: str) -> str:
    return style.wrapped(text, 80)


def _row_inches(bars: int) -> float:
    return _BAR_INCHES * bars / _GROUP_HEIGHT


def _panel_inches(match: Match, note: str) -> float:
    cards = len(match.ladders)
    small_lines = len(note.splitlines()) + _LEGEND_ROWS * math.ceil(cards / _LEGEND_COLUMNS)
    return 1.4 + 0.2 * small_lines + len(match.rungs) * _row_inches(cards)


def _widest(match: Match) -> float:
    ladders = match.ladders.values()
    lines = [charts.line_of(rung, ladder) for ladder in ladders for rung in ladder.yardsticks]
    return max([*(step.rung.rate for ladder in ladders for step in ladder.steps), *lines])


def _draw_rungs(axes: Axes, match: Match, widest: float) -> list[labels.Bar]:
    names, bars = match.rungs, []
    for slot, (entrant, ladder) in enumerate(match.ladders.items()):
        rungs = {step.label: step.rung for step in ladder.steps}
        for row, rung in enumerate(map(rungs.get, names)):
            text = "not run" if not rung else formats.rate(rung.rate) if rung.rate else rung.status
            bars.append(
                _draw_bar(axes, row, slot, len(match.ladders), entrant, rung.rate if rung else 0, text)
            )
    _label_rows(axes, names, match.unit, 1.11 * widest)
    return bars


def _draw_bar(
    axes: Axes, row: int, slot: int, slots: int, entrant: Entrant, length: float, text: str
) -> labels.Bar:
    height = _GROUP_HEIGHT / slots
    middle = row + (slot + 0.5) * height - _GROUP_HEIGHT / 2
    axes.barh(middle, length, height=0.94 * height, color=_color(entrant))
    # So that a bar too short to see, or none, still shows whose place it is.
    axes.plot(0, middle, marker="s", markersize=4, color=_color(entrant), clip_on=False, zorder=3)
    return labels.Bar(text, length, middle, _color(entrant), "black" if length else _NOTE_COLOR)


def _label_rows(axes: Axes, names: Sequence[str], meaning: str, most: float) -> None:
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel=meaning, xlim=(0, most), ylim=(len(names) - 0.45, -0.55))
    axes.grid(axis="x")
    axes.tick_params(axis="y", length=0)


def _draw_yardsticks(panel: SubFigure, axes: Axes, match: Match) -> list[float]:
    """Lines in their GPU's colour, and a legend with a column for each GPU. Returns the lines' rates."""
    rates = []
    keys: list[tuple[Artist, str]] = []
    halo = [withStroke(linewidth=2, foreground="white")]  # or a line would vanish over its own card's bar
    for entrant, ladder in match.ladders.items():
        own: list[tuple[Artist, str]] = [(Patch(color=_color(entrant)), _in_legend(entrant))]
        for rung in ladder.yardsticks:
            if rate := charts.line_of(rung, ladder):
                line = axes.axvline(
                    rate, color=_color(entrant), lw=1.2, ls=_DASHES[rung.kind], path_effects=halo
                )
                rates.append(rate)
                own.append((line, f"{rung.label}: {formats.rate(rate)}"))
        keys += own + [(Line2D([], [], visible=False), "")] * (_LEGEND_ROWS - len(own))
    cards = len(match.ladders)
    columns = math.ceil(cards / math.ceil(cards / _LEGEND_COLUMNS))
    keys += [(Line2D([], [], visible=False), "")] * (_LEGEND_ROWS * (-cards % columns))
    panel.legend(*zip(*keys), loc="outside lower center", ncols=columns, fontsize=9)
    return rates


def _in_legend(entrant: Entrant) -> str:
    return style.wrapped(entrant.label, 32)


def _color(entrant: Entrant) -> str:
    return (
        style.LEARNER_COLOR if entrant.is_local else style.CARD_COLORS[entrant.place % len(style.CARD_COLORS)]
    )
