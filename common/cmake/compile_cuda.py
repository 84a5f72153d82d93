"""CMake puts this before each compile command of a target that has .cu files for the simulator."""

import os
import sys
from pathlib import Path

if __name__ == "__main__":
    command = sys.argv[1:]
    if not command[-1].endswith(".cu"):
        os.execvp(command[0], command)
    sys.dont_write_bytecode = True  # The course may be an installation.
    sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
    from common.launcher.programs import for_cmake

    sys.exit(for_cmake.compile_object(command))
