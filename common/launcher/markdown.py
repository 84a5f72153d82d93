"""The documents that hold generated tables, and the tables' form."""

from __future__ import annotations

import re
from pathlib import Path


def documents(root: Path) -> list[Path]:
    return sorted(path for pattern in ("*.md", "*/*.md", "projects/*/*.md") for path in root.glob(pattern))


def escaped(text: str) -> str:
    """Markdown then shows it as it is. An underscore within a word is plain already."""
    return re.sub(r"[][\\`*<>&#|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def table(header: list[str], rows: list[list[str]]) -> str:
    """Padded, so that it reads as well in a terminal."""
    cells = [[cell.replace("|", "\\|") for cell in row] for row in (header, *rows)]
    first, *others = [max(3, *map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in others)])
    return "\n".join(
        "| " + " | ".join([name.ljust(first), *map(str.rjust, figures, others)]) + " |"
        for name, *figures in cells
    )
