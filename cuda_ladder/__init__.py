"""Calls CUDA kernels from Python, with or without a GPU. docs/python.md is its manual."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

# The package's modules are the launcher's. In a wheel the whole course lies in this folder.
_here = Path(__file__).resolve().parent
__path__ = [str((_here if (_here / "common").is_dir() else _here.parent) / "common" / "launcher")]

if TYPE_CHECKING:
    from common.launcher import cli
    from common.launcher.errors import CompileError, MachineError
    from common.launcher.kernels.driver import KernelFault
    from common.launcher.kernels.module import load
else:
    from . import cli
    from .errors import CompileError, MachineError
    from .kernels.driver import KernelFault
    from .kernels.module import load

__all__ = ["CompileError", "KernelFault", "MachineError", "load"]


def main() -> int:
    """The `ladder` command."""
    return cli.main(sys.argv[1:])
