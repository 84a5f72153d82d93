"""The --json option of the commands that write a report, and the checks that --html shares with it."""

from __future__ import annotations

import json
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from . import atomic
from .errors import UsageError

STDOUT = Path("/dev/stdout")


def require_replaceable(path: Path, command: str, own_field: str) -> None:
    def is_report(content: bytes) -> bool:
        try:
            stored = json.loads(content)
        except ValueError:
            return False
        return isinstance(stored, dict) and own_field in stored

    if path != STDOUT:
        require_own_file(path, "--json", command, is_report)


def require_own_file(path: Path, option: str, command: str, is_report: Callable[[bytes], bool]) -> None:
    """A slip of the tab key must not cost the learner a source file."""
    real = Path(os.path.realpath(path))
    try:
        if not real.parent.is_dir() or (os.path.lexists(real) and not real.is_file()):
            raise UsageError(f"{option} {path}: expected a file in a folder that exists")
        if real.exists() and real.stat().st_size and not is_report(real.read_bytes()):
            raise UsageError(
                f"{option} {path}: it exists and is no report of {command}'s, so it is left alone"
            )
        tempfile.TemporaryFile(dir=real.parent).close()
    except OSError as error:
        raise UsageError(f"{option} {path} cannot be written: {error.strerror}") from error


def write(path: Path, document: str) -> None:
    """A link stays, and the file that it leads to is replaced."""
    atomic.replace(Path(os.path.realpath(path)), document.encode())


def show(text: str, path: Path | None, describe: Callable[[], object]) -> None:
    """Prints the text and writes the JSON. If that goes to the standard output, it has it to itself."""
    print(text, file=sys.stderr if path == STDOUT else sys.stdout, flush=True)
    if not path:
        return
    document = f"{json.dumps(describe(), indent=1)}\n"
    if path == STDOUT:
        print(document, end="")
    else:
        write(path, document)
