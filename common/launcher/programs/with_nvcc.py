"""Builds a program for the machine's GPU."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from .. import atomic, gpu
from ..errors import UsageError
from . import failures, steps
from .request import Request, as_operand
from .steps import Step, StepError

# The library that each header needs.
LIBRARIES = {
    "cublas_api.h": "cublas",
    "cublasLt.h": "cublasLt",
    "cuda.h": "cuda",
    "cudnn.h": "cudnn",
    "cufft.h": "cufft",
    "curand.h": "curand",
    "cusolver_common.h": "cusolver",
    "cusparse.h": "cusparse",
    "nccl.h": "nccl",
    "nvjpeg.h": "nvjpeg",
    "nvml.h": "nvidia-ml",
    "nvrtc.h": "nvrtc",
}
HOPPER = 90
_KEPT_STUBS = 256


def compile_program(request: Request, machine: gpu.Machine, linked: Sequence[str] = ()) -> Path:
    """Returns the program. `linked` are the paths of further objects and libraries."""
    paths = (str(source.absolute()) for source in request.sources)
    for text in (*paths, *request.values("-I"), *request.values("-D")):
        if found := re.search(r"[$`]", text):
            raise UsageError(f"nvcc would let a shell expand the {found[0]} in {text!r}")
    nvcc = _command(request, machine)
    with steps.folder_for(nvcc, request) as folder:
        language = ["-x", "cu"] * bool(request.values("-x"))
        compiles = [
            Step([*nvcc, *language, "-c", as_operand(source)], folder / f"{number}.o")
            for number, source in enumerate(request.sources)
        ]
        try:
            steps.run_all(compiles)
            included = {Path(name).name for step in compiles for name in step.files_read()}
            libraries = [f"-l{library}" for header, library in LIBRARIES.items() if header in included]
            objects = [str(step.output) for step in compiles]
            command = [
                *nvcc,
                *objects,
                *(word for path in linked for word in _to_link(Path(path))),
                *libraries,
            ]
            link = Step(command, request.program_in(folder), [*objects, *linked, *request.own_libraries()])
            steps.run_all([link])
        except StepError as failure:
            raise failures.of_any_build(failure.messages, request) from None
    return link.output


def stub_for(file: Path, before: str = "", after: str = "") -> Path:
    """A source that includes the file, whose own path then never meets nvcc's shell."""
    name = os.fsencode(file.absolute())
    if any(character in name for character in b'"\n\r'):
        raise UsageError(f"{str(file)!r} cannot be included: its path has a double quote or a line break")
    text = b'%s#include "%s"\n%s' % (before.encode(), name, after.encode())
    with steps.kept_folder("stubs", _KEPT_STUBS, text) as folder:
        atomic.create(folder / "stub.cu", text)
    return folder / "stub.cu"


def _to_link(path: Path) -> list[str]:
    """nvcc goes by a file's ending, and knows none such as .so.9.1."""
    if ".so" not in path.suffixes:
        return [str(path)]
    return ["-L", str(path.parent), f"-l:{path.name}", "-Xlinker", f"-rpath={path.parent}"]


def _command(request: Request, machine: gpu.Machine) -> list[str]:
    assert machine.toolkit and machine.driver
    # Only sm_90a has Hopper's own instructions, such as wgmma.
    architecture = f"{machine.architecture()}{'a' * (machine.driver.architecture == HOPPER)}"
    command = [machine.toolkit.nvcc, f"-std=c++{request.standard()}"]
    command += [f"-gencode=arch=compute_{architecture},code=[sm_{architecture},compute_{architecture}]"]
    if (host_compiler := os.environ.get("CUDAHOSTCXX")) and not request.values("-ccbin"):
        command += ["-ccbin", host_compiler]
    for name, value in request.options:
        if name in ("-I", "-isystem", "-include", "-L"):
            value = as_operand(Path(value))
        if name == "-D":
            value = value.replace(",", "\\,")  # nvcc would take it for a list of macros
        if name not in ("-std", "-x"):
            command += [name, value] if value else [name]
    return command
