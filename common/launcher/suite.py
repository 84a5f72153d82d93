"""./ladder test: the suite on the CPU back end, and again on the card if one works."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Sequence

from . import build, course, packages
from .clang import require_clang
from .errors import WRONG_RESULT
from .programs.headers import lacking_cccl


def test(backend: str | None, ctest_options: Sequence[str]) -> int:
    course.require_clone("test")
    cmake = build.install_tools()
    chosen = [build.choose_backend(backend)]
    if backend is None and chosen[0][0] == "gpu":
        chosen.insert(0, build.choose_backend("cpu"))
    python = packages.python_with(["matplotlib", "pytest"])
    if chosen[0][0] == "cpu":
        # They are installed now, while there is a terminal to ask at.
        packages.install_system(packages.packaged(lacking_cccl(require_clang())))
    needs = {"tests", *(need for exercise in course.exercises() for need in exercise.uses().needs)}

    failed = False
    for name, definitions in chosen:
        suite = build.Build(cmake, name, [*definitions, f"-DLADDER_PYTHON={python}"])
        suite.make(["all"], needs)
        jobs = os.cpu_count() or 1 if name == "cpu" else 1  # the largest tests each want most of a card
        command = [str(cmake.with_name("ctest")), "--test-dir", str(suite.folder), "--parallel", str(jobs)]
        command += ["--output-on-failure", "--no-tests=error", *ctest_options]
        failed |= subprocess.run(command, check=False).returncode != 0
    return WRONG_RESULT if failed else 0
