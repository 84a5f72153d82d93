"""What all the charts share: colours, titles and the file."""

from __future__ import annotations

import io
import textwrap

import matplotlib
from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart under every common colour blindness.
KERNEL_COLORS = ("#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#e69f00", "#777777")
HOST_COLOR = "#e69f00"
LEARNER_COLOR = "#009e73"
CARD_COLORS = ("#0072b2", "#e69f00", "#cc79a7", "#56b4e9", "#777777")  # the learner's card has theirs
EARLIER_COLOR = "#b8c7d1"
BASELINE_COLORS = {"library": "#d55e00", "ceiling": "#222222"}
BASELINE_DASHES = ("--", ":", "-.")
WIDTH_INCHES = 8.0

matplotlib.rcParams.update(
    {
        "text.parse_math": False,  # a case may be named after the user's file, dollar signs and all
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.titlesize": 11,
        "grid.color": "#e6e6e6",
        "legend.frameon": False,
    }
)


def wrapped(title: str, columns: int = 85) -> str:
    """Not matplotlib's own wrapping, which takes dollar signs for formulas whatever it is told."""
    return "\n".join(textwrap.fill(line, columns) for line in title.splitlines())


def png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=110, metadata={"Software": None})
    return buffer.getvalue()
