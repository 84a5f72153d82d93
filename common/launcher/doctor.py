"""./ladder doctor: what this machine has, what is wrong, and what mends it. It installs nothing."""

from __future__ import annotations

import os
import shlex
import subprocess

from . import build, gpu, packages
from .errors import MachineError
from .explain import compiling


def examine() -> int:
    machine = gpu.survey()
    obstacle = machine.obstacle()
    backend, definitions = ("cpu", []) if obstacle else ("gpu", build.gpu_definitions(machine))
    tools, cmake = build.lacking_tools(), build.find_cmake()
    trial = build.Build(cmake, backend, definitions) if cmake and not tools else None
    lacking = trial.survey() if trial else []
    libraries = [name for name in lacking if build.OPTIONAL_LIBRARIES.get(name) != "viewer"]
    cmake_error = trial.configure_error if trial and not libraries else ""
    libraries_otherwise = "found" if trial and not cmake_error else "not looked for"

    clang = compiling.find_clang()

    findings = {
        "compiler": "missing" if "compiler" in tools else _first_line(os.environ.get("CXX") or "c++"),
        "cmake": _first_line(str(cmake)) if cmake else "none from 3.24 on; ./ladder run installs one",
        "libraries": f"missing {', '.join(libraries)}" if libraries else libraries_otherwise,
        "clang": _first_line(clang) if clang else "none from 14 on; ./ladder explain and check install one",
        "matplotlib": "found"
        if packages.find_python(["matplotlib"])
        else "./ladder run installs it into .venv",
        "viewer": "found" if trial and lacking == libraries else "./ladder view installs SDL2 and Dear ImGui",
        **_gpu_findings(machine),
        "back end": "GPU" if backend == "gpu" else "CPU: every kernel is checked, and none is timed",
    }
    for subject, finding in findings.items():
        print(f"{subject:<12}{finding}")

    cures = [f"The card cannot be used: {obstacle}"] if obstacle and machine.has_card else []
    if tools or libraries:
        command = shlex.join(packages.install_command([*tools, *libraries]))
        cures.append(f"Packages are missing. ./ladder installs each when it is needed, or: {command}")
    if cmake_error:
        cures.append(f"CMake cannot configure the build:\n{cmake_error}")
    print("", *(cures or ["Nothing to mend."]), sep="\n")
    return MachineError.status if cures else 0


def _gpu_findings(machine: gpu.Machine) -> dict[str, str]:
    toolkit, driver = machine.toolkit, machine.driver
    unnamed = "present, but not usable" if machine.has_card else "none"
    return {
        "toolkit": f"CUDA {gpu.dotted(toolkit.version)}, {toolkit.nvcc}" if toolkit else "none on the PATH",
        "driver": f"supports CUDA {gpu.dotted(driver.cuda)}" if driver else "none",
        "card": f"{driver.card}, sm_{driver.architecture}" if driver and driver.card else unnamed,
    }


def _first_line(program: str) -> str:
    banner = subprocess.run([program, "--version"], capture_output=True, text=True, check=False).stdout
    return banner.partition("\n")[0]
