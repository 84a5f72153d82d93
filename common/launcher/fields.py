"""Reads a JSON file field by field, so that whatever is wrong with it is told in one line."""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from .errors import UsageError
from .wording import printable

_MOST = 2**64  # the programs count in size_t, and between this and its inverse no rate overflows

_Parsed = TypeVar("_Parsed")


class Fields:
    """A JSON object, whose getters raise ValueError for a value of the wrong sort. Null counts as absent."""

    def __init__(self, stored: object, called: str) -> None:
        if not isinstance(stored, dict):
            raise _unlike(called, stored, "an object")
        self._stored: dict[str, Any] = stored

    def __contains__(self, name: str) -> bool:
        return self._stored.get(name) is not None

    def text(self, name: str, default: str | None = None) -> str:
        if not isinstance(value := self._get(name, default), str):
            raise _unlike(name, value, "text")
        return _one_line(value)

    def choice(self, name: str, *choices: str) -> str:
        if (value := self.text(name)) not in choices:
            raise _unlike(name, value, f"one of {', '.join(choices)}")
        return value

    def flag(self, name: str) -> bool:
        return bool(self._stored.get(name))

    def number(self, name: str, default: float | None = None) -> float:
        value = self._get(name, default)
        if not _is_number(value) or not (value == 0 or 1 / _MOST <= value <= _MOST):
            raise _unlike(name, value, "0 or a number from 2^-64 to 2^64")
        return float(value)

    def count(self, name: str, default: int | None = None) -> int:
        return int(self.number(name, default))

    def samples(self, name: str) -> list[float]:
        """The programs write null for a sample that is not finite."""
        values = self._list(name)
        if not all(value is None or (_is_number(value) and abs(value) < 1e300) for value in values):
            raise _unlike(name, values, "a list of numbers")
        return [math.nan if value is None else float(value) for value in values]

    def child(self, name: str) -> Fields:
        return Fields(self._get(name), name)

    def children(self, name: str) -> list[Fields]:
        return [Fields(stored, f"an entry of {name}") for stored in self._list(name)]

    def each(self, getter: Callable[[Fields, str], _Parsed]) -> dict[str, _Parsed]:
        """For an object whose names are data."""
        return {_one_line(name): getter(self, name) for name in self._stored if name in self}

    def _list(self, name: str) -> list[Any]:
        if not isinstance(value := self._get(name), list):
            raise _unlike(name, value, "a list")
        return value

    def _get(self, name: str, default: object = None) -> Any:
        if name in self:
            return self._stored[name]
        if default is None:
            raise ValueError(f"it has no {name!r}")
        return default


def read_file(path: Path, version: int, parse: Callable[[Fields], _Parsed]) -> _Parsed:
    try:
        stored = Fields(_decoded(path), "its content")
        if (found := stored.number("format")) != version:
            raise ValueError(f"it has format {found:g}, which this release does not know")
        return parse(stored)
    except (OSError, ValueError, RecursionError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise UsageError(_one_line(f"{path} cannot be read: {cause}")) from error


def or_skipped(read: Callable[[Path], _Parsed], path: Path) -> _Parsed | None:
    """Names a bad file, and goes on without it."""
    try:
        return read(path)
    except UsageError as error:
        print(f"{error}; skipped", file=sys.stderr)
        return None


def _decoded(path: Path) -> object:
    if path.exists() and not path.is_file():  # a pipe would never end
        raise ValueError("it is not a plain file")
    try:
        return json.loads(path.read_bytes())
    except UnicodeDecodeError as error:
        raise ValueError("it is not text") from error
    except json.JSONDecodeError as error:
        raise ValueError(f"it is cut short, or is not JSON, at line {error.lineno}") from error


def _is_number(value: object) -> bool:
    return type(value) in (int, float)  # isinstance would take true for 1


def _unlike(name: str, value: object, wanted: str) -> ValueError:
    shown = json.dumps(value)
    return ValueError(f"{name} is {shown if len(shown) <= 30 else shown[:27] + '...'}, not {wanted}")


def _one_line(text: str) -> str:
    return printable(text).replace("\n", "?")
