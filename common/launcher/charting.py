"""Has plots/ draw charts, in a Python that has matplotlib."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from . import course, packages
from .errors import MachineError


def plot(*arguments: str) -> int:
    python = packages.python_with(["matplotlib"])
    search_path = os.pathsep.join(filter(None, [str(course.ROOT), os.environ.get("PYTHONPATH")]))
    environment = {**os.environ, "PYTHONPATH": search_path}
    # By its path: -m would prefer a plots.py in the user's folder.
    command = [python, *["-B"] * course.INSTALLED, str(course.ROOT / "plots"), *arguments]
    return subprocess.run(command, env=environment, check=False).returncode


def chart(arguments: Sequence[Path | str]) -> None:
    try:
        plot(*map(str, arguments))
    except MachineError as error:  # the run itself still stands
        print(f"No chart: {error}", file=sys.stderr)
