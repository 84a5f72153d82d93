"""Numbers, tables and users' text, as the commands print them."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence

WIDTH = 104


def number(value: float) -> str:
    """Three digits, or all that stand before the point."""
    return f"{value:,.0f}" if value >= 100 else f"{float(f'{value:.3g}'):f}".rstrip("0").rstrip(".")


def plural(value: float, noun: str, nouns: str = "") -> str:
    return f"{number(value)} {noun if number(value) == '1' else nouns or f'{noun}s'}"


def paragraph(text: str, indent: str = "") -> str:
    return textwrap.fill(text, WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False)


def aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def as_name(text: str) -> str:
    """With only such characters as suit a file's name in any command."""
    return re.sub(r"[^\w-]+", "_", text, flags=re.ASCII).lstrip("-") or "lesson"


def printable(text: str) -> str:
    """With nothing that a terminal would obey, and no byte that is not UTF-8."""
    return re.sub("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "?", text.expandtabs(4))
