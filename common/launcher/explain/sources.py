"""Reads a .cu file and the headers of its own that it includes."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Sequence
from pathlib import Path

from ..course import shown
from ..errors import UsageError

MOST_BYTES = 2**21
_INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)[">]')

Sources = dict[Path, list[str]]


def normal(path: Path) -> Path:
    """As clang will name it. Links stay, so that messages show the path that the user knows."""
    return Path(os.path.normpath(path.absolute()))


def gather(file: Path, folders: Sequence[Path] = ()) -> Sources:
    """The file comes first. Headers are looked for beside their includer, and then in `folders`."""
    sources: Sources = {}
    waiting = [normal(file)]
    while waiting:
        path = waiting.pop()
        sources[path] = read_lines(path)
        for line in sources[path]:
            if (header := header_in(line, path, folders)) and header not in sources:
                waiting.append(header)
    return sources


def header_in(line: str, includer: Path, folders: Sequence[Path]) -> Path | None:
    """The user's own header, if the line includes one."""
    if not (include := _INCLUDE.match(line)):
        return None
    searched = [includer.parent, *folders] if include[1] == '"' else folders
    candidates = (normal(folder / include[2]) for folder in searched)
    return next(filter(os.path.isfile, candidates), None)


def read_lines(path: Path) -> list[str]:
    if not path.is_file():
        raise UsageError(f"{shown(path)} is not a file" if path.exists() else f"{shown(path)} does not exist")
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{shown(path)} cannot be read: {error.strerror}") from error
    if len(content) > MOST_BYTES:
        raise UsageError(f"{shown(path)} is larger than the {MOST_BYTES >> 20} MiB that a source file may be")
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in content:
        raise UsageError(f"{shown(path)} is UTF-16, or is not text; save it as UTF-8")
    return re.split(r"\r\n|\r|\n", content.decode("utf-8-sig", "surrogateescape"))
