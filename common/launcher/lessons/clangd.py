"""Tells clangd how to read a file that lies outside the course, where compile_flags.txt does not reach."""

from __future__ import annotations

import contextlib
import json
import os
import re
from collections.abc import Sequence
from pathlib import Path

from .. import atomic
from ..course import ROOT


def describe(file: Path, folders: Sequence[Path] = ()) -> None:
    """Adds it to the compile_commands.json beside it. One that is not understood is left alone."""
    database = Path(os.path.realpath(file.with_name("compile_commands.json")))
    flags = (ROOT / "compile_flags.txt").read_text(encoding="utf-8").splitlines()
    flags = [re.sub(r"^-I(.*)", lambda found: f"-I{ROOT / found[1]}", flag) for flag in flags]
    arguments = ["clang++", *(f"-I{folder}" for folder in folders), *flags, str(file)]
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError):  # The lesson works without it.
        entries = json.loads(database.read_bytes()) if database.exists() else []
        if isinstance(entries, list):
            entries = [entry for entry in entries if entry["file"] != str(file)]
            entries.append({"directory": str(file.parent), "file": str(file), "arguments": arguments})
            atomic.replace(database, f"{json.dumps(entries, indent=1)}\n".encode())
