"""Finds out whether this machine can build for a card and run on it, and if not, why."""

from __future__ import annotations

import ctypes
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from . import architectures

DRIVER_LIBRARY = "libcuda.so.1"
USUAL_NVCC = Path("/usr/local/cuda/bin/nvcc")
OLDEST_TOOLKIT = 12
NO_CARD = "there is no NVIDIA GPU"


@dataclass(frozen=True)
class Driver:
    cuda: tuple[int, int]  # the newest toolkit that it fully supports
    error: str = ""  # why it would not start
    card: str = ""
    architecture: int = 0  # 90 is sm_90


@dataclass(frozen=True)
class Toolkit:
    nvcc: str
    version: tuple[int, int]
    architectures: tuple[int, ...]
    compile_error: str = ""


@dataclass(frozen=True)
class Machine:
    has_card: bool
    driver: Driver | None
    toolkit: Toolkit | None

    def obstacle(self) -> str | None:
        """What keeps the GPU back end from working, with its cure."""
        driver, toolkit = self.driver, self.toolkit
        if not self.has_card:
            return NO_CARD
        if not driver:
            return "the GPU has no driver; install NVIDIA's (under WSL: in Windows, not in Linux)"
        if driver.error == "CUDA_ERROR_STUB_LIBRARY":
            return "the toolkit's stub hides the driver; take its stubs folder out of LD_LIBRARY_PATH"
        if driver.error:
            return f"the driver reports {driver.error}; check nvidia-smi and CUDA_VISIBLE_DEVICES, or reboot"
        if driver.architecture < architectures.OLDEST:
            return f"the GPU is sm_{driver.architecture}; the course needs sm_{architectures.OLDEST} or later"
        if not toolkit:
            if USUAL_NVCC.exists():
                return f"nvcc is not on the PATH; export PATH={USUAL_NVCC.parent}:$PATH"
            return (
                f"there is no nvcc; install a CUDA toolkit from {OLDEST_TOOLKIT}.0 to {dotted(driver.cuda)}"
            )
        if obstacle := _toolkit_obstacle(toolkit, driver):
            return obstacle
        if asked := architectures.asked_for():
            mismatch = self.mismatch(asked)
            return mismatch and f"CUDAARCHS has it {mismatch}; export CUDAARCHS={self.architecture()}"
        mismatch = self.mismatch(str(self.architecture()))
        return mismatch and f"it would be {mismatch}; update the driver"

    def mismatch(self, listed: str) -> str | None:
        """Why a program built for these architectures would not start on the card."""
        assert self.driver and self.toolkit
        card, targets = self.driver.architecture, architectures.parse(listed)
        if not targets or any(target.runs_natively_on(card) for target in targets):
            return None
        built = f"built for {', '.join(f'sm_{target.number}' for target in targets)}"
        if not any(target.compiles_on(card) for target in targets):
            return f"{built}, but the GPU is sm_{card}"
        if self.toolkit.version > self.driver.cuda:
            return (
                f"{built}, and the driver (CUDA {dotted(self.driver.cuda)}) cannot compile that for "
                f"sm_{card} from the PTX of a newer toolkit ({dotted(self.toolkit.version)})"
            )
        return None

    def architecture(self) -> int:
        """What to compile for. A card newer than the toolkit gets the nearest, and runs its PTX."""
        assert self.driver and self.toolkit
        return max(known for known in self.toolkit.architectures if known <= self.driver.architecture)


def dotted(version: tuple[int, int]) -> str:
    return f"{version[0]}.{version[1]}"


def banner_of(program: str) -> str:
    """The first line of its --version."""
    if not shutil.which(program):
        return program
    banner = subprocess.run([program, "--version"], capture_output=True, text=True, check=False).stdout
    return banner.partition("\n")[0]


def survey() -> Machine:
    driver = _ask_driver()
    return Machine(bool(driver and driver.card) or _shows_signs_of_a_card(), driver, _ask_toolkit())


def _toolkit_obstacle(toolkit: Toolkit, driver: Driver) -> str | None:
    version = dotted(toolkit.version)
    if toolkit.version[0] < OLDEST_TOOLKIT:
        return f"{toolkit.nvcc} is from CUDA {version}; install toolkit {OLDEST_TOOLKIT}.0 or later"
    if toolkit.version[0] > driver.cuda[0]:
        return (
            f"the driver supports CUDA {dotted(driver.cuda)}, too old for toolkit {version}; "
            f"update the driver, or install toolkit {dotted(driver.cuda)}"
        )
    if re.search(r"unsupported (GNU|clang) version", toolkit.compile_error):
        newest = re.search(r"gcc versions later than (\d+)", toolkit.compile_error)
        older = f"g++-{newest[1] if newest else 12}"
        return (
            f"the host compiler, {banner_of(os.environ.get('CUDAHOSTCXX') or 'g++')}, is too new for nvcc "
            f"{version} ({toolkit.compile_error}); "
            f"install {older}, and export CXX={older} CUDAHOSTCXX={older}"
        )
    if toolkit.compile_error:
        return f"nvcc fails: {toolkit.compile_error}"
    if not any(known <= driver.architecture for known in toolkit.architectures):
        return f"CUDA {version} has dropped sm_{driver.architecture}; install an older toolkit"
    return None


def _shows_signs_of_a_card() -> bool:
    def is_nvidia_display(device: Path) -> bool:
        is_nvidia = (device / "vendor").read_text().strip() == "0x10de"
        return is_nvidia and (device / "class").read_text().startswith("0x03")

    return bool(shutil.which("nvidia-smi")) or any(
        map(is_nvidia_display, Path("/sys/bus/pci/devices").glob("*"))
    )


def _ask_driver() -> Driver | None:
    """Asks the library that programs will use, since nvidia-smi may list a card that they cannot have."""
    try:
        cuda = ctypes.CDLL(DRIVER_LIBRARY)
    except OSError:
        return None
    number, device, major, minor = (ctypes.c_int() for _ in range(4))
    cuda.cuDriverGetVersion(ctypes.byref(number))
    version = (number.value // 1000, number.value % 1000 // 10)
    if status := cuda.cuInit(0) or cuda.cuDeviceGet(ctypes.byref(device), 0):
        error = ctypes.c_char_p()
        cuda.cuGetErrorName(status, ctypes.byref(error))
        return Driver(version, error=error.value.decode() if error.value else f"error {status}")
    name = ctypes.create_string_buffer(256)
    cuda.cuDeviceGetName(name, len(name), device)
    cuda.cuDeviceComputeCapability(ctypes.byref(major), ctypes.byref(minor), device)
    return Driver(version, card=name.value.decode(), architecture=10 * major.value + minor.value)


def _ask_toolkit() -> Toolkit | None:
    nvcc = shutil.which(os.environ.get("CUDACXX", "nvcc"))
    if not nvcc:
        return None

    def ask(*arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([nvcc, *arguments], capture_output=True, text=True, check=False)

    release = re.search(r"release (\d+)\.(\d+)", ask("--version").stdout)
    host_compiler = ["-ccbin", os.environ["CUDAHOSTCXX"]] if os.environ.get("CUDAHOSTCXX") else []
    trial = ask(*host_compiler, "-E", "-x", "cu", os.devnull)
    complaint = re.search(
        r"(?:#error --|fatal\s*:) *([^\n]*?)(?: The nvcc flag|$)", trial.stderr, re.MULTILINE
    )
    return Toolkit(
        nvcc=nvcc,
        version=(int(release[1]), int(release[2])) if release else (0, 0),
        architectures=tuple(map(int, re.findall(r"sm_(\d+)", ask("--list-gpu-code").stdout))),
        compile_error=(complaint[1] if complaint else trial.stderr.strip()) if trial.returncode else "",
    )
