"""Finds clang, which compiles CUDA for the simulator."""

from __future__ import annotations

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
    for path in filter(
        None, map(shutil.which, [os.environ["LADDER_CLANG"]] if os.environ.get("LADDER_CLANG") else names)
    ):
        version = subprocess.run([path, "-dumpversion"], capture_output=True, text=True, check=False).stdout
        if (major := re.match(r"\d+", version)) and int(major[0]) >= OLDEST_CLANG:
            return path
    return None


def require_clang() -> str:
    if not find_clang() and not os.environ.get("LADDER_CLANG"):
        packages.install_system(["clang"])
    if clang := find_clang():
        return clang
    raise MachineError(MISSING)
