#!/usr/bin/env python3
"""CMake puts this before each compile command of a target that has .cu files for the simulator."""

import os
import sys
from pathlib import Path


def main(command: list[str]) -> int:
    script = Path(__file__).resolve()
    source = next((word for word in command if word.endswith(".cu") and not word.startswith("-")), None)
    if not source:
        os.execvp(command[0], command)
    if Path(command[0]).name == "ccache" and os.access(script, os.X_OK):
        # ccache cannot preprocess the file. It calls us again on a miss, and then reads our list of headers.
        path = f"{script.parent}{os.pathsep}{os.environ['PATH']}"
        settings = {"PATH": path, "CCACHE_PREFIX": script.name, "CCACHE_DEPEND": "1"}
        os.execvpe(command[0], command, {**os.environ, **settings})
    sys.dont_write_bytecode = True  # The course may be an installation.
    sys.path.insert(0, str(script.parents[2]))
    from common.launcher.programs import for_cmake

    return for_cmake.compile_object(Path(source), command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
