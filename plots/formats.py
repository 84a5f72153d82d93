"""Figures as charts and tables both print them."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence


def rate(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def duration(milliseconds: float) -> str:
    return f"{1000 * milliseconds:.1f} µs" if milliseconds < 1 else f"{milliseconds:,.3f} ms"


def days(numbers: Iterable[int]) -> str:
    """With runs of three or more shortened: 4, 8-13."""
    ordered = enumerate(sorted(set(numbers)))
    runs = [[day for _, day in run] for _, run in itertools.groupby(ordered, lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def share(fraction: float | None) -> str:
    if fraction is None:
        return ""
    return f"{fraction:.1%}" if fraction >= 0.001 else f"{fraction:.3%}"
