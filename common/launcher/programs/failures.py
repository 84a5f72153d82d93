"""Reads a failed build's messages, to tell what the simulator lacks from a mistake in the program."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence

from ..errors import CompileError, LadderError, MachineError
from . import headers, plain_errors
from .request import Request

_MISSING_HEADER = re.compile(r"fatal error: '([^']+)' file not found")
_UNDEFINED = re.compile(r"undefined (?:reference to [`']|symbol: )(\w+)")
_UNDECLARED = re.compile(r"error: (?:use of undeclared identifier|unknown type name) '(\w+)'")
_CUDA_NAME = re.compile(
    r"(cu(da|blas|rand|dnn|fft|solver|sparse)?|nccl|nvtx|nvrtc|nvml|npp[is]?)[A-Z]|CU[a-z_]"
)
_REFUSED = re.compile(r"error: '([^']+)' is unavailable: the simulator (.*)")
# clang's wording depends on whether the kernel is a template, and on what the launch needs first.
_LAUNCH_FROM_KERNEL = re.compile(
    r"""( (reference|call)\ to\ __global__\ function
        | reference\ to\ __host__\ function\ '\w*(Configure|PushCall)
        | call\ to\ 'cuda(StreamCreateWithFlags|Malloc|Free)'(.*\n){1,3}.*
        ).*\ (in|from)\ __(global|device)__\ function
        | kernel\ launch\ from\ __device__""",
    re.VERBOSE,
)
_NEEDS_GPU = "this program needs a GPU"


def lacking_packages(messages: str, clang: str) -> Sequence[str]:
    header = _MISSING_HEADER.search(messages)
    if header and header[1].partition("/")[0] in headers.CCCL_FOLDERS:
        return headers.lacking_cccl(clang)
    return ["OpenMP"] if (header and header[1] == "omp.h") or "cannot find -lomp" in messages else []


def of_simulator(messages: str, request: Request) -> LadderError:
    """Prints the messages, and returns the error that sums them up."""
    ordinary = of_any_build(messages, request)
    header = next(iter(_MISSING_HEADER.findall(messages)), "")
    if header.partition("/")[0] in headers.CCCL_FOLDERS:
        return MachineError(f"the version of Thrust, CUB and libcu++ that is installed has no <{header}>")
    if headers.is_nvidias(header):
        return MachineError(f"the simulator has no <{header}>, so {_NEEDS_GPU}")
    if functions := _cuda_names(_UNDEFINED, messages):
        return MachineError(f"the simulator has no {functions}, so {_NEEDS_GPU}")
    if refused := _REFUSED.search(messages):
        return MachineError(f"{refused[1]} cannot be used: the simulator {refused[2]}")
    if _LAUNCH_FROM_KERNEL.search(messages):
        return MachineError(
            f"the simulator has no dynamic parallelism (CUDA calls from a kernel), so {_NEEDS_GPU}"
        )
    if names := _cuda_names(_UNDECLARED, messages):
        return CompileError(f"{ordinary}: the simulator knows no {names} in the headers that it includes")
    if request.last("-rdc") == "true" and "error: redefinition" in messages:
        return CompileError(f"{ordinary}: with -rdc=true, the simulator compiles all the .cu files as one")
    return ordinary


def of_any_build(messages: str, request: Request) -> LadderError:
    """Prints the messages, and returns the error that sums them up."""
    print(plain_errors.explained(messages), end="", file=sys.stderr)
    program = str(request.sources[0]) if len(request.sources) == 1 else "the program"
    undefined = _UNDEFINED.findall(messages)
    if "main" in undefined:
        return CompileError(f"{program} has no main() to launch its kernels")
    if undefined:
        return CompileError(f"{program} does not link; name all of its source files and libraries")
    if header := _MISSING_HEADER.search(messages):
        return CompileError(f"{program} does not compile; give the folder that holds {header[1]} with -I")
    return CompileError(f"{program} does not compile")


def _cuda_names(pattern: re.Pattern[str], messages: str) -> str:
    return ", ".join(dict.fromkeys(name for name in pattern.findall(messages) if _CUDA_NAME.match(name)))
