"""Drives CMake, with a folder under build/ for each back end."""

from __future__ import annotations

import contextlib
import fcntl
import functools
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from . import architectures, course, gpu, packages
from .clang import require_clang
from .course import LAUNCHER, ROOT
from .errors import MachineError, UsageError

OLDEST_CMAKE = (3, 24)
# Libraries that only some commands need, by what needs them: a need of includes.py, the tests or the viewer.
OPTIONAL_LIBRARIES = {
    "stb": "images",
    "libexif": "images",
    "giflib": "film",
    "libsndfile": "sounds",
    "CUB": "primitives",
    "Thrust": "primitives",
    "OpenMP": "openmp",
    "Catch2": "tests",
    "SDL2": "viewer",
    "imgui": "viewer",
}
_BUILD_TOOLS_OWN = ("ninja:", "FAILED:", "-- ", "make", "gmake")
FETCHABLE = ("stb",)  # by common/cmake/Dependencies.cmake


def _suits_ninja() -> bool:
    """Ninja misreads these characters in a compiler's list of headers, and then always rebuilds."""
    return not re.search(r"""['"&?*^`|<>]""", f"{ROOT}{course.workshop()}")


def _uses_ninja() -> bool:
    return _suits_ninja() and bool(shutil.which("ninja"))


def lacking_tools() -> list[str]:
    found = {
        "compiler": shutil.which(os.environ.get("CXX") or "c++"),
        "cmake": shutil.which("cmake") or find_cmake(),
        "ninja" if _suits_ninja() else "make": _uses_ninja() or shutil.which("make"),
    }
    return [tool for tool, path in found.items() if not path]


def find_cmake() -> Path | None:
    """A CMake that is new enough: the system's, or else the one in .venv."""
    for path in filter(None, [shutil.which("cmake"), shutil.which(packages.VENV / "bin" / "cmake")]):
        banner = subprocess.run([path, "--version"], capture_output=True, text=True, check=False).stdout
        if tuple(map(int, re.findall(r"\d+", banner)[:2])) >= OLDEST_CMAKE:
            return Path(path)
    return None


def install_tools() -> Path:
    """Returns the CMake to use."""
    packages.install_system(lacking_tools())
    return find_cmake() or Path(packages.install_python(["cmake"])).with_name("cmake")


def choose_backend(wanted: str | None) -> tuple[str, list[str]]:
    """The back end, and the CMake definitions that it needs."""
    return backend_of(choose_gpu(wanted))


def for_machine(machine: gpu.Machine | None) -> Build:
    return Build(install_tools(), *backend_of(machine))


def choose_gpu(wanted: str | None) -> gpu.Machine | None:
    """None stands for the CPU back end."""
    if wanted == "cpu":
        return None
    machine = gpu.survey()
    obstacle = machine.obstacle()
    if obstacle and wanted == "gpu":
        raise MachineError(f"the GPU back end cannot run: {obstacle}")
    if obstacle:
        if machine.has_card:
            print(f"Using the CPU back end, although there is a GPU: {obstacle}", file=sys.stderr)
        return None
    return machine


def backend_of(machine: gpu.Machine | None) -> tuple[str, list[str]]:
    if not machine:
        return "cpu", []
    return "gpu", [f"-DCMAKE_CUDA_ARCHITECTURES={architectures.asked_for() or machine.architecture()}"]


def needed(lacking: Sequence[str], needs: Collection[str]) -> list[str]:
    return [name for name in lacking if name not in OPTIONAL_LIBRARIES or OPTIONAL_LIBRARIES[name] in needs]


class Build:
    def __init__(self, cmake: Path, backend: str, definitions: Sequence[str] = ()) -> None:
        self.cmake = cmake
        self.backend = backend
        self.folder = course.workshop() / "build" / backend
        self._definitions = [f"-DLADDER_BACKEND={backend}", *definitions]
        self._stamp = self.folder / "configured.txt"
        self.configure_error = ""

    def make(self, targets: Sequence[str], needs: Collection[str]) -> None:
        """Installs what the targets lack, and builds them."""
        if self.backend == "cpu":
            require_clang()
        with self._locked():
            lacking = needed(self._configure(), needs) if self._must_configure(needs) else []
            if lacking:
                packaged = packages.packaged(lacking)
                packages.install_system(packaged)
                if downloads := [name for name in lacking if name not in packaged and name in FETCHABLE]:
                    print(f"Downloading {', '.join(downloads)}, which has no package here", file=sys.stderr)
                lacking = needed(self._configure(fetches=bool(downloads)), needs)
            if lacking:
                raise MachineError(
                    f"CMake cannot find {', '.join(lacking)}; set CMAKE_PREFIX_PATH to where it is"
                )
            if self.configure_error:
                print(self.configure_error, file=sys.stderr)
                raise MachineError(f"CMake could not configure the build; {LAUNCHER} doctor may know why")
            self._stamp.unlink(missing_ok=True)  # a failed build may be the configuration's fault
            self._compile(targets)
            self._stamp.write_text(self._settings)

    def link_lists(self, targets: Sequence[str]) -> tuple[list[str], list[str]]:
        """The files that a program must link to use the targets, and the macros that it must define."""
        lists = (self.folder / "link" / f"{target}.txt" for target in targets)
        lines = [line for path in lists for line in path.read_text(encoding="utf-8").splitlines() if line]
        macros = dict.fromkeys(line[2:] for line in lines if line.startswith("-D"))
        return [line for line in lines if not line.startswith("-D")], list(macros)

    def remake(self, targets: Sequence[str]) -> None:
        """Quicker than `make`, for after it."""
        with self._locked():
            self._compile(targets)

    def survey(self) -> list[str]:
        """Only configures. Returns the libraries that CMake did not find."""
        with self._locked():
            return self._configure()

    @functools.cached_property
    def _settings(self) -> str:
        """The build tool would not notice a change in these. Make does not find a new target by itself."""
        return ascii([ROOT, self.cmake, self._definitions, course.as_cmake()])

    def _must_configure(self, needs: Collection[str]) -> bool:
        """Configuring is slow. A GPU build always does it, to find any library that was added."""
        try:
            is_current = self._stamp.read_text() == self._settings
            lacking = (self.folder / "lacking.txt").read_text().split()
        except FileNotFoundError:
            return True
        return self.backend == "gpu" or not is_current or bool(needed(lacking, needs))

    def _configure(self, fetches: bool = False) -> list[str]:
        report = self.folder / "lacking.txt"
        report.unlink(missing_ok=True)
        generator = ["-G", "Ninja" if _uses_ninja() else "Unix Makefiles"]
        command = [str(self.cmake), "-S", str(ROOT), "-B", str(self.folder), *generator, *self._definitions]
        command.append(f"-DLADDER_FETCH={'ON' if fetches else 'OFF'}")
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        # A moved checkout or a changed tool spoils the cache.
        if done.returncode != 0 and not report.exists():
            done = subprocess.run([*command, "--fresh"], capture_output=True, text=True, check=False)
        self.configure_error = done.stderr.strip() if done.returncode != 0 else ""
        return report.read_text().split() if report.exists() else []

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # two builds in one folder corrupt each other
            yield

    def _compile(self, targets: Sequence[str]) -> None:
        """Shows progress and the compiler's messages, and nothing if all is up to date."""
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
        command = [str(self.cmake), "--build", str(self.folder), "--parallel", jobs, "--target", *targets]
        at_terminal, announced, follows_failure = sys.stderr.isatty(), False, False
        erase_line = "\r\033[K" if at_terminal else ""
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
        ) as process:
            for line in process.stdout or ():
                step = re.match(r"(\[[ \d/%]+\]) (\w+)", line)
                if step and step[2] in ("Building", "Linking") and (at_terminal or not announced):
                    progress = f"Building for the {self.backend.upper()} back end"
                    sys.stderr.write(f"{erase_line}{progress} {step[1]}" if at_terminal else f"{progress}\n")
                    announced = True
                elif not (step or follows_failure or line.startswith(_BUILD_TOOLS_OWN)):
                    sys.stderr.write(erase_line + line)
                follows_failure = line.startswith("FAILED:")  # next comes the long command line
                sys.stderr.flush()
        sys.stderr.write(erase_line)
        sys.stderr.flush()
        if process.returncode != 0:
            raise UsageError("the build failed")
