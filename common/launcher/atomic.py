"""Writing files so that an interruption, a full disk or a second command spoils nothing."""

from __future__ import annotations

import contextlib
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path


def replace(path: Path, content: bytes) -> Path:
    """A failure leaves the old file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        temporary.write_bytes(content)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
    return path


def create(path: Path, content: bytes) -> bool:
    """False if anything has that name already, even a broken link. A failure leaves no file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()  # or the next try would keep the fragment
        raise
    return True


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """The lock is a file beside it, since `replace` would swap a lock on the file itself away."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_name(f".{path.name}.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
