"""The folders in which clang looks for a simulated program's headers.

NVIDIA's toolkit must be out of its reach. Otherwise a header that the simulator lacks would be taken from
there, and would fail in some obscure way, on those machines only that have a toolkit.
"""

from __future__ import annotations

import contextlib
import functools
import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from .. import course, packages
from ..errors import UsageError
from ..explain import sources
from .request import Request
from .steps import digest

SIMULATOR = course.ROOT / "common" / "simulator"
_STANDARD = course.ROOT / "common" / "cmake" / "standard_headers.hpp"
_WITH_HARNESS = _STANDARD.with_name("harness_headers.hpp")

# Thrust, CUB and libcu++ are open source, and come from packages. Together they are called CCCL.
CCCL = {"Thrust": "thrust/version.h", "CUB": "cub/version.cuh", "libcu++": "cuda/std/type_traits"}
CCCL_FOLDERS = ("thrust", "cub", "cuda", "nv")

# How NVIDIA's names start. The first line leaves out people's own headers, such as cublas_utils.h.
_NVIDIA_NAME = re.compile(
    r"""(?!\w*(util|helper|check|error))(
      cuda(rt|devrt)?$ | cudart_ | cuda\.h | cuda(GL|EGL|VDPAU|D3D|Typedefs|Profiler)
    | cuda_(fp\d|bf16|awbarrier|pipeline|runtime|device_runtime|profiler|occupancy|stdint|\w+_interop)
    | cuda_(surface|texture)_types | cu(blas|dnn|dla|dss|fft|file|pti|rand|solver|sparse|tensor|Complex)
    | nv(rtc|ml|idia-ml|jpeg|blas|Jit|fatbin|perf|PTX|ToolsExt|tx3|shmem|vm|functional|comp)
    | nccl | npp | NvInfer | optix | (crt|cccl)$ | sm_\d+_ | cooperative_groups | mma\.h | fatbinary
    | (builtin|device|driver|library|surface|texture|vector)_types\.
    | (common|device|driver|math|surface|texture|vector)_(\w+_)?functions\.
    | channel_descriptor | host_(config|defines) | device_launch | math_constants
    )""",
    re.VERBOSE,
)


def to_precompile(request: Request) -> Path:
    """It has the harness only if each CUDA file includes that, so that a missing #include stays an error."""
    folders = [Path(name) for name in request.values("-I")]
    cuda = (source for source in request.sources if request.language_of(source) == "cuda")
    with contextlib.suppress(UsageError):  # The compiler may accept a file that we refuse to read.
        gathered = (sources.gather(source, folders) for source in cuda)
        if all(any(path.match("ladder/exercise.hpp") for path in files) for files in gathered):
            return _WITH_HARNESS
    return _STANDARD


def is_nvidias(name: str) -> bool:
    """Whether a header, a folder of headers or a library goes by a name from NVIDIA's software."""
    return bool(_NVIDIA_NAME.match(name.partition("/")[0]))


def holds_toolkit(folder: Path) -> bool:
    return (folder / "cuda_runtime_api.h").exists() and not folder.resolve().is_relative_to(SIMULATOR)


def _is_from_toolkit(path: Path) -> bool:
    """By its name, or because it is a link into a toolkit that lies elsewhere."""
    if is_nvidias(path.name) and path.name not in CCCL_FOLDERS:
        return True
    home = path.resolve().parent if path.is_symlink() else path.parent
    return home != path.parent and holds_toolkit(home)


def without_toolkit(folder: Path) -> Path:
    """The folder itself or, if it holds the toolkit's headers, a folder of links to its other files."""
    if not holds_toolkit(folder):
        return folder
    folder = folder.resolve()
    kept = sorted(path for path in folder.iterdir() if not _is_from_toolkit(path))
    links = course.workshop() / "build" / "headers" / digest(folder, kept)
    links.mkdir(parents=True, exist_ok=True)
    for path in kept:
        with contextlib.suppress(FileExistsError):
            (links / path.name).symlink_to(path)
    return links


@functools.cache
def system_folders(clang: str, language_options: tuple[str, ...]) -> list[Path]:
    """clang's own list, with those of CPATH and of a conda environment. It goes with -nostdinc."""
    command = [clang, *language_options, "-E", "-v", os.devnull]
    report = os.fsdecode(subprocess.run(command, capture_output=True, check=False).stderr)
    listed = report.partition("<...> search starts here:\n")[2].partition("End of search list.")[0]
    folders = [Path(line.strip()) for line in listed.splitlines()]
    if packages.manager() == "conda" and (prefix := os.environ.get("CONDA_PREFIX")):
        folders.append(Path(prefix) / "include")
    return list(dict.fromkeys(map(without_toolkit, folders)))


def lacking_cccl(clang: str) -> Sequence[str]:
    folders = system_folders(clang, ("-x", "c++"))
    return [
        name for name, header in CCCL.items() if not any((folder / header).exists() for folder in folders)
    ]
