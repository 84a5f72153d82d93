"""Installs what a command lacks: system packages through apt, Python ones into .venv."""

from __future__ import annotations

import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from . import course
from .errors import MachineError

VENV = course.workshop() / ".venv"


class Names(NamedTuple):
    apt: str
    brew: str
    conda: str


# The libraries are keyed as common/cmake/Dependencies.cmake reports them.
SYSTEM_PACKAGES = {
    "compiler": Names("g++", "gcc", "cxx-compiler"),
    "clang": Names("clang", "llvm", "clangxx"),
    "Thrust": Names("libthrust-dev", "", "cccl=2"),
    "CUB": Names("libcub-dev", "", "cccl=2"),
    "libcu++": Names("libcu++-dev", "", "cccl=2"),
    "OpenMP": Names("libomp-dev", "libomp", "llvm-openmp"),
    "cmake": Names("cmake", "cmake", "cmake"),
    "ninja": Names("ninja-build", "ninja", "ninja"),
    "make": Names("make", "make", "make"),
    "venv": Names("python3-venv", "python", "pip"),
    "fmt": Names("libfmt-dev", "fmt", "fmt"),
    "nlohmann_json": Names("nlohmann-json3-dev", "nlohmann-json", "nlohmann_json"),
    "CLI11": Names("libcli11-dev", "cli11", "cli11"),
    "stb": Names("libstb-dev", "", ""),
    "libexif": Names("libexif-dev", "libexif", "libexif"),
    "giflib": Names("libgif-dev", "giflib", "giflib"),
    "libsndfile": Names("libsndfile1-dev", "libsndfile", "libsndfile"),
    "SDL2": Names("libsdl2-dev", "sdl2", "sdl2"),
    "imgui": Names("libimgui-dev", "", ""),
    "Catch2": Names("catch2", "catch2", "catch2"),
}
PYTHON_PACKAGES = {
    "matplotlib": "matplotlib>=3.7",
    "pytest": "pytest>=7",
    "cmake": "cmake>=3.24",
    "mkdocs": "mkdocs>=1.6,<2",
    "material": "mkdocs-material>=9.6,<10",
    "huggingface_hub": "huggingface_hub>=0.25",
    "tokenizers": "tokenizers>=0.20",
}


def manager() -> str:
    """A field of Names. A conda environment's compiler does not look among the system's libraries."""
    environment, compiler = os.environ.get("CONDA_PREFIX"), shutil.which(os.environ.get("CXX") or "c++")
    if environment and compiler and Path(compiler).is_relative_to(environment):
        return "conda"
    return "apt" if shutil.which("apt-get") else "brew" if shutil.which("brew") else "conda"


def packaged(lacking: Sequence[str]) -> list[str]:
    """Those that the manager has."""
    chosen = manager()
    return [package for package in lacking if getattr(SYSTEM_PACKAGES[package], chosen)]


def install_command(lacking: Sequence[str]) -> list[str]:
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    commands = {
        "apt": [*sudo, "apt-get", "install", "-y", "--no-install-recommends"],
        "brew": ["brew", "install"],
        "conda": ["conda", "install", "-c", "conda-forge"],
    }
    chosen = manager()
    return [
        *commands[chosen],
        *dict.fromkeys(getattr(SYSTEM_PACKAGES[package], chosen) for package in lacking),
    ]


def install_system(lacking: Sequence[str]) -> None:
    if not lacking:
        return
    command = install_command(lacking)
    advice = f"missing {', '.join(lacking)}; install with: {shlex.join(command)}"
    if "apt-get" not in command or not shutil.which(command[0]):
        raise MachineError(advice)
    print(f"Missing {', '.join(lacking)}. This installs it:\n  {shlex.join(command)}", file=sys.stderr)
    if sys.stdin.isatty() and not _user_agrees():
        raise MachineError(advice)
    # A fresh system has no package lists. One broken source fails the update, yet may not matter.
    subprocess.run([*command[: command.index("install")], "update", "-qq"], stdout=sys.stderr, check=False)
    # On the command line, since sudo passes no variable of ours on.
    at = command.index("apt-get")
    command[at:at] = ["/usr/bin/env", "DEBIAN_FRONTEND=noninteractive"]
    if subprocess.run(command, stdout=sys.stderr, check=False).returncode != 0:
        raise MachineError(advice)


def find_python(modules: Sequence[str]) -> str | None:
    """An interpreter that has all the modules: this one, or else the one in .venv."""
    if all(importlib.util.find_spec(module) for module in modules):
        return sys.executable
    python = VENV / "bin" / "python"
    probe = "import importlib.util, sys; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))"
    if python.exists() and subprocess.run([python, "-I", "-c", probe, *modules], check=False).returncode == 0:
        return str(python)
    return None


def python_with(modules: Sequence[str]) -> str:
    return find_python(modules) or install_python(modules)


def install_python(modules: Sequence[str]) -> str:
    python = str(VENV / "bin" / "python")
    steps = [[python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]]
    steps[0] += [PYTHON_PACKAGES[module] for module in modules]
    if not ((VENV / "bin" / "pip").exists() and (VENV / "bin" / "python").exists()):
        if not importlib.util.find_spec("ensurepip"):
            install_system(["venv"])
        steps.insert(0, [sys.executable, "-m", "venv", str(VENV)])
    print(f"Installing {', '.join(modules)} into {VENV}", file=sys.stderr)
    for step in steps:
        if subprocess.run(step, stdout=sys.stderr, check=False).returncode != 0:
            raise MachineError(f"could not install {', '.join(modules)}: {shlex.join(step)} failed")
    return python


def _user_agrees() -> bool:
    print("Go ahead? [Y/n] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()  # empty only at the end of input, which is no consent
    return bool(answer) and answer.strip().lower() in ("", "y", "yes")
