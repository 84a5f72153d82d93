"""What all the charts share: colours, titles and the file."""

from __future__ import annotations

import io
import textwrap

import matplotlib
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart under every common colour blindness.
KERNEL_COLORS = ("#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#e69f00", "#777777")
# Orange comes last, because it is close to the libraries' colour. Grey is for the lines that matter less.
LINE_COLORS = (*KERNEL_COLORS[:4], "#332288", "#999933", "#882255", "#e69f00")
MUTED_COLOR = "#c4c4c4"
MUTED_INK = "#707070"
HOST_COLOR = "#e69f00"
LEARNER_COLOR = "#009e73"
CARD_COLORS = ("#0072b2", "#e69f00", "#cc79a7", "#56b4e9", "#777777")  # the learner's card has theirs
EARLIER_COLOR = "#b8c7d1"
BASELINE_COLORS = {"library": "#d55e00", "ceiling": "#222222"}
LIBRARY_COLORS = (BASELINE_COLORS["library"], "#7a3500")  # for lines that are named in their own colour
BASELINE_DASHES = ("--", ":", "-.")
WIDTH_INCHES = 8.0

matplotlib.rcParams.update(
    {
        "text.parse_math": False,  # a case may be named after the user's file, dollar signs and all
        "figure.dpi": 110,  # Labels are placed in pixels, so a figure is laid out as it will be saved.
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


def ink_on(color: str) -> str:
    return "black" if sum(to_rgb(color)) > 1.5 else "white"


def png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi="figure", metadata={"Software": None})
    return buffer.getvalue()
