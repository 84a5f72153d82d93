"""Edits the debugging information, which says what line of the source each instruction comes from."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from . import ir

_FILE = re.compile(rb'^\s*\.file\s+(\d+)((?:\s+"(?:[^"\\]|\\.)*")+)', re.MULTILINE)
_STRING = re.compile(rb'"((?:[^"\\]|\\.)*)"')
_LOCATION = re.compile(rb"^\s*\.loc\s+(\d+)\s+(\d+)\s+(\d+).*\n", re.MULTILINE)


def is_in_library(file: Path, library_folders: Sequence[Path]) -> bool:
    """By its real place, or by its name: a library's folder may hold only links (see headers.py)."""
    return any(
        Path(spelled(file)).is_relative_to(spelled(folder))
        for spelled in (os.path.realpath, os.path.abspath)
        for folder in library_folders
    )


def _files(ptx: bytes) -> dict[bytes, Path]:
    """A directive may give a folder before the name."""

    def path(strings: bytes) -> Path:
        return Path(*(os.fsdecode(codecs.escape_decode(each)[0]) for each in _STRING.findall(strings)))

    return {number: path(strings) for number, strings in _FILE.findall(ptx)}


def only_of_user(llvm_ir: str, library_folders: Sequence[Path]) -> str:
    """Without lines of its own, a library's code is charged to the user's line that called it."""
    module, is_library = ir.Module(llvm_ir), cache(lambda file: is_in_library(file, library_folders))

    def edited(definition: re.Match[str]) -> str:
        file = module.file_of(definition)
        return ir.DEBUG_LOCATION.sub("", definition[0]) if file and is_library(file) else definition[0]

    return ir.FUNCTION.sub(edited, llvm_ir)


def with_returns_marked(ptx: bytes) -> bytes:
    """To a compiler, a `return` is a branch like any other. A pmevent tells the simulator of each."""
    files = _files(ptx)
    lines_of = cache(
        lambda number: files[number].read_bytes().splitlines() if files[number].is_file() else []
    )

    def marked(location: re.Match[bytes]) -> bytes:
        line, column = int(location[2]), int(location[3])
        text = b"".join(lines_of(location[1])[line - 1 : line])[column - 1 :] if line and column else b""
        return location[0] + (b"\tpmevent 0;\n" if re.match(rb"return\b", text) else b"")

    return _LOCATION.sub(marked, ptx)
