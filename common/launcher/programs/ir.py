"""Reads the functions in LLVM's text format, and where in the source each comes from."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

FUNCTION = re.compile(r"^define [^@]*@(\"[^\"]*\"|[-\w.$]+)\((.*)\n(?:.*\n)*?}$", re.MULTILINE)
DEBUG_LOCATION = re.compile(r",? !dbg !(\d+)")
_METADATA = re.compile(r"^!(\d+) = (.*)", re.MULTILINE)
_BRACKET_OR_COMMA = re.compile(r'"[^"]*"|[][(){}<>,]')


@dataclass(frozen=True)
class Span:
    """A function's lines."""

    name: str
    file: Path
    lines: range


@dataclass(frozen=True)
class Function:
    symbol: str
    span: Span
    parameters: list[str]


def split(text: str) -> list[str]:
    """At the commas that are in no brackets, up to a bracket that was not opened."""
    parts: list[str] = []
    depth = start = 0
    for token in _BRACKET_OR_COMMA.finditer(text):
        depth += (token[0] in "([{<") - (token[0] in ")]}>")
        if depth < 0:
            return [*parts, text[start : token.start()].strip()]
        if token[0] == "," and depth == 0:
            parts.append(text[start : token.start()].strip())
            start = token.end()
    return [*parts, text[start:].strip()]


def unescape(text: str) -> str:
    raw = re.sub(rb"\\(\\|\w\w)", lambda m: m[1] if m[1] == b"\\" else bytes([int(m[1], 16)]), text.encode())
    return os.fsdecode(raw)


class Module:
    def __init__(self, text: str) -> None:
        self._text = text
        self._metadata = dict(_METADATA.findall(text))
        self._file = cache(self._read_file)

    def file_of(self, definition: re.Match[str]) -> Path | None:
        """The definition is a match of FUNCTION."""
        start = DEBUG_LOCATION.search(definition[2])
        return self._place(start[1])[0] if start else None

    def functions(self) -> Iterator[Function]:
        """Only those that have lines of the source."""
        for definition in FUNCTION.finditer(self._text):
            if not (start := DEBUG_LOCATION.search(definition[2])):
                continue
            file, first = self._place(start[1])
            places = map(self._place, set(DEBUG_LOCATION.findall(definition[0])))
            last = max(line for own_file, line in places if own_file == file)
            name = unescape(_field(self._metadata[start[1]], "name").strip('"'))
            parameters = [each.rpartition("%")[2] for each in split(definition[2])]
            if first:
                yield Function(definition[1].strip('"'), Span(name, file, range(first, last + 1)), parameters)

    def _place(self, number: str) -> tuple[Path, int]:
        node = self._metadata[number]
        line = int(_field(node, "line") or 0)
        while not _field(node, "file"):
            node = self._metadata[_field(node, "scope")[1:]]
        return self._file(_field(node, "file")[1:]), line

    def _read_file(self, number: str) -> Path:
        folder, name = (
            unescape(_field(self._metadata[number], key)[1:-1]) for key in ("directory", "filename")
        )
        return Path(os.path.normpath(Path(folder, name)))


def _field(node: str, key: str) -> str:
    found = re.search(rf'[(,] ?{key}: ("[^"]*"|[^,)]+)', node)
    return found[1] if found else ""
