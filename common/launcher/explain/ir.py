"""Reads as much of LLVM's text format as the instrumenter needs, from clang 14's typed pointers on."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

NAME = r'(?:"[^"]*"|[-\w.$]+)'
SYMBOL = re.compile(f"@{NAME}")
_DEBUG = re.compile(r"!dbg !(\d+)")
_BRACKET_OR_COMMA = re.compile(r'"[^"]*"|[][(){}<>,]')
_CONSTANT_EXPRESSION = re.compile(r" (?:getelementptr|bitcast|inttoptr)\b")
_ATTRIBUTE = re.compile(r" (?:align \d+|noundef|nonnull|dereferenceable\(\d+\))")


@dataclass(frozen=True)
class Operand:
    type: str
    value: str

    def __str__(self) -> str:
        return f"{self.type} {self.value}"


@dataclass(frozen=True)
class Location:
    file: Path
    line: int


@dataclass
class Function:
    symbol: str
    header: str
    body: list[str] = field(default_factory=list)  # labels and whole instructions


@dataclass(frozen=True)
class Variable:
    symbol: str
    type: str
    linkage: str  # all that stands before the type
    initializer: str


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


def operand(text: str) -> Operand:
    """Of a pointer or an integer."""
    text = _ATTRIBUTE.sub("", text)
    value = _CONSTANT_EXPRESSION.search(text) or re.search(f" [%@]?{NAME}$", text)
    if not value:
        raise ValueError(f"no operand in {text!r}")
    return Operand(text[: value.start()], text[value.start() + 1 :])


def leading_type(text: str) -> str:
    depth = 0
    for token in re.finditer(r'"[^"]*"|[][(){}<>, ]', text):
        depth += (token[0] in "([{<") - (token[0] in ")]}>")
        # A function pointer's type has a space before its parameters.
        if depth == 0 and token[0] in ", " and not text.startswith(" (", token.start()):
            return text[: token.start()]
    return text


def unescape(text: str) -> str:
    raw = re.sub(rb"\\(\\|\w\w)", lambda m: m[1] if m[1] == b"\\" else bytes([int(m[1], 16)]), text.encode())
    return os.fsdecode(raw)


class Module:
    def __init__(self, text: str) -> None:
        self.functions: dict[str, Function] = {}
        self.variables: dict[str, Variable] = {}
        self._pieces: list[str | Function] = []
        self._metadata: dict[str, str] = {}
        self._file = cache(self._read_file)
        lines = iter(text.split("\n"))
        for line in lines:
            if line.startswith("define "):
                self._add_function(line, lines)
                continue
            self._pieces.append(line)
            if node := re.match(r"!(\d+) = (.*)", line):
                self._metadata[node[1]] = node[2]
            elif variable := re.match(f"(@{NAME}) = (.*?(?:global|constant)) (.*)", line):
                kind = leading_type(variable[3])
                self.variables[variable[1]] = Variable(
                    variable[1], kind, variable[2], variable[3][len(kind) :]
                )

    def text(self) -> str:
        return "\n".join(
            piece if isinstance(piece, str) else "\n".join([piece.header, *piece.body, "}"])
            for piece in self._pieces
        )

    def annotations(self) -> dict[str, str]:
        """The word that `annotate` attached to each symbol."""
        table = self.variables.get("@llvm.global.annotations")
        entries = split(table.initializer.strip()[1:]) if table else []
        pairs = (SYMBOL.findall(entry)[:2] for entry in entries)
        return {
            symbol: self.variables[word].initializer.split('"')[1].removesuffix("\\00")
            for symbol, word in pairs
        }

    def location(self, line: str) -> Location | None:
        """Of an instruction, or of a function's header."""
        debug = _DEBUG.search(line)
        if not debug:
            return None
        node = self._metadata[debug[1]]
        number = int(_field(node, "line") or 0)
        while not _field(node, "file"):
            node = self._metadata[_field(node, "scope")[1:]]
        return Location(self._file(_field(node, "file")[1:]), number)

    def name_in_source(self, function: Function) -> str:
        debug = _DEBUG.search(function.header)
        return unescape(_field(self._metadata[debug[1]], "name").strip('"')) if debug else function.symbol

    def _read_file(self, number: str) -> Path:
        folder, name = (
            unescape(_field(self._metadata[number], key)[1:-1]) for key in ("directory", "filename")
        )
        return Path(os.path.normpath(Path(folder, name)))

    def _add_function(self, header: str, lines: Iterator[str]) -> None:
        function = Function(SYMBOL.findall(header)[0], header)
        for line in lines:
            if line == "}":
                break
            if line.startswith(("    ", "  ]")):  # the rest of a switch, an invoke or a landing pad
                function.body[-1] += f"\n{line}"
            elif line:
                function.body.append(line)
        self.functions[function.symbol] = function
        self._pieces.append(function)


def _field(node: str, key: str) -> str:
    found = re.search(rf'[(,] ?{key}: ("[^"]*"|[^,)]+)', node)
    return found[1] if found else ""
