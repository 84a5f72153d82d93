"""The --json option of the commands that write a report."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path

from . import atomic
from .errors import UsageError

_STDOUT = Path("/dev/stdout")


def require_replaceable(path: Path, command: str, own_field: str) -> None:
    """A slip of the tab key must not cost the learner a source file."""
    if path == _STDOUT:
        return
    if not path.absolute().parent.is_dir() or (path.exists() and not path.is_file()):
        raise UsageError(f"--json {path}: expected a file in a folder that exists")
    if path.exists() and path.stat().st_size:
        try:
            stored = json.loads(path.read_bytes())
        except ValueError:
            stored = None
        if not isinstance(stored, dict) or own_field not in stored:
            raise UsageError(f"--json {path}: it exists and is no report of {command}'s, so it is left alone")


def show(text: str, path: Path | None, describe: Callable[[], object]) -> None:
    """Prints the text and writes the JSON. If that goes to the standard output, it has it to itself."""
    print(text, file=sys.stderr if path == _STDOUT else sys.stdout, flush=True)
    if not path:
        return
    document = f"{json.dumps(describe(), indent=1)}\n"
    if path == _STDOUT:
        print(document, end="")
    else:
        atomic.replace(Path(os.path.realpath(path)), document.encode())
