"""./ladder doctor: what this machine has, what is wrong, and what mends it. It installs nothing."""

from __future__ import annotations

import os
import platform
import re
import shlex
from collections.abc import Iterator

from . import build, course, gpu, packages
from .clang import find_clang
from .course import LAUNCHER
from .errors import MachineError
from .programs import headers


def examine() -> int:
    machine = gpu.survey()
    obstacle = machine.obstacle()
    backend, definitions = build.backend_of(None if obstacle else machine)
    tools, cmake = build.lacking_tools(), build.find_cmake()
    trial = build.Build(cmake, backend, definitions) if cmake and not tools else None
    lacking = trial.survey() if trial else []
    libraries = [name for name in lacking if build.OPTIONAL_LIBRARIES.get(name) != "viewer"]
    cmake_error = trial.configure_error if trial and not libraries else ""
    libraries_otherwise = "found" if trial and not cmake_error else "not looked for"
    clang = find_clang()
    installs = packages.manager() == "apt"  # with any other, the launcher only prints the command

    findings = {
        "compiler": "missing" if "compiler" in tools else gpu.banner_of(os.environ.get("CXX") or "c++"),
        "cmake": gpu.banner_of(str(cmake))
        if cmake
        else f"no version 3.24 or later; {LAUNCHER} run installs one",
        "libraries": _missing(libraries) if libraries else libraries_otherwise,
        "clang": gpu.banner_of(clang)
        if clang
        else "no version 14 or later" + f"; {LAUNCHER} installs one when it is needed" * installs,
        "CCCL": _cccl_finding(clang, installs),
        "matplotlib": "found"
        if packages.find_python(["matplotlib"])
        else f"{LAUNCHER} run installs it into .venv",
        "viewer": "found"
        if trial and lacking == libraries
        else f"{LAUNCHER} view {'installs' if installs else 'needs'} SDL2 and Dear ImGui",
        **_gpu_findings(machine),
        "back end": "GPU" if backend == "gpu" else "CPU: every kernel is checked, and none is timed",
    }
    for subject, finding in findings.items():
        print(f"{subject:<12}{finding}")

    cures = [f"The GPU cannot be used: {obstacle}"] if obstacle and machine.has_card else []
    if not obstacle:
        cures += _faults_of_builds(machine)
    if missing := packages.packaged([*tools, *libraries]):
        command = shlex.join(packages.install_command(missing))
        advice = f"{LAUNCHER} installs each when it is needed, or" if installs else "To install them"
        cures.append(f"Packages are missing. {advice}: {command}")
    if cmake_error:
        cures.append(f"CMake cannot configure the build:\n{cmake_error}")
    if not machine.has_card and "microsoft" in platform.release().lower():  # WSL shows no card on its bus
        print(
            "\nWSL shows a GPU only after NVIDIA's driver is installed in Windows. Do not install a driver "
            "in Linux."
        )
    print("", *(cures or ["Nothing to fix."]), sep="\n")
    return MachineError.status if cures else 0


def _missing(libraries: list[str]) -> str:
    packaged = packages.packaged(libraries)
    named = [name if name in packaged else f"{name} (downloaded on first use)" for name in libraries]
    return f"missing {', '.join(named)}"


def _cccl_finding(clang: str | None, installs: bool) -> str:
    """Thrust, CUB and libcu++, for programs in the simulator."""
    if not clang:
        return "not looked for"
    if not (lacking := headers.lacking_cccl(clang)):
        return "found"
    remedy = f"{LAUNCHER} run installs what a program includes"
    return (
        f"missing {', '.join(lacking)}; {remedy if installs else 'only programs that include them need them'}"
    )


def _gpu_findings(machine: gpu.Machine) -> dict[str, str]:
    toolkit, driver = machine.toolkit, machine.driver
    unnamed = "present, but not usable" if machine.has_card else "none"
    return {
        "toolkit": f"CUDA {gpu.dotted(toolkit.version)}, {toolkit.nvcc}" if toolkit else "none on the PATH",
        "driver": f"supports CUDA {gpu.dotted(driver.cuda)}" if driver else "none",
        "GPU": f"{driver.card}, sm_{driver.architecture}" if driver and driver.card else unnamed,
    }


def _faults_of_builds(machine: gpu.Machine) -> Iterator[str]:
    """Of the launcher's builds for the card, and of those made with CMake alone."""
    workshop = course.workshop()
    for cache in sorted([*workshop.glob("build*/CMakeCache.txt"), *workshop.glob("build/*/CMakeCache.txt")]):
        settings = dict(re.findall(r"(?m)^(\w+):\w+=(.*)$", cache.read_text(errors="replace")))
        folder = shlex.quote(str(course.shown(cache.parent)))
        if "CMAKE_CUDA_ARCHITECTURES" not in settings:
            continue
        if mismatch := machine.mismatch(settings["CMAKE_CUDA_ARCHITECTURES"]):
            option = f"-DCMAKE_CUDA_ARCHITECTURES={machine.architecture()}"
            yield f"{folder} is {mismatch}: cmake {folder} {option}"
        if (kind := settings.get("CMAKE_BUILD_TYPE", "Release")) != "Release":
            yield f"{folder} is a {kind} build, and slow: cmake {folder} -DCMAKE_BUILD_TYPE=Release"
