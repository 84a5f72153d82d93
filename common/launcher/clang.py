"""Finds clang, which compiles CUDA for the simulator."""

from __future__ import annotations

import functools
import os
import re
import shutil
import subprocess

from . import packages
from .errors import MachineError

OLDEST_CLANG, NEWEST_CLANG = 14, 30
MISSING = f"CUDA without a GPU needs clang++ {OLDEST_CLANG} or later, on the PATH or in LADDER_CLANG"


def find_clang() -> str | None:
    """Distributions often install it only under a name with its version."""
    names = ["clang++", *(f"clang++-{version}" for version in range(NEWEST_CLANG, OLDEST_CLANG - 1, -1))]
    if chosen := os.environ.get("LADDER_CLANG"):
        names = [chosen]
    return next((path for path in map(shutil.which, names) if path and release(path) >= OLDEST_CLANG), None)


@functools.cache
def release(path: str) -> int:
    """The major version, or 0 if the program gives none."""
    version = subprocess.run([path, "-dumpversion"], capture_output=True, text=True, check=False).stdout
    major = re.match(r"\d+", version)
    return int(major[0]) if major else 0


def require_clang() -> str:
    if not find_clang() and not os.environ.get("LADDER_CLANG"):
        packages.install_system(["clang"])
    if clang := find_clang():
        return clang
    raise MachineError(MISSING)
