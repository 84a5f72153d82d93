"""./ladder doctor on machines that are made of stand-ins: a driver's library, nvcc, CMake and a compiler."""

import platform
import shutil
import subprocess
from pathlib import Path

import pytest

from common.launcher import architectures, course, doctor, gpu

COMPILER = shutil.which("c++")
DRIVER = """extern "C" {
int cuDriverGetVersion(int* version) { *version = CUDA; return 0; }
int cuInit(int) { return ERROR[0] != 0; }
int cuGetErrorName(int, const char** name) { *name = ERROR; return 0; }
int cuDeviceGet(int* device, int) { return *device = 0; }
int cuDeviceGetName(char* name, int, int) { __builtin_strcpy(name, "Card"); return 0; }
int cuDeviceComputeCapability(int* major, int* minor, int) { *major = SM / 10; *minor = SM % 10; return 0; }
}"""
TOO_NEW = "#error -- unsupported GNU version! gcc versions later than 13 are not supported! The nvcc flag"


@pytest.fixture
def examine(tmp_path, request, monkeypatch, capfd):
    """Returns the status and the report. `driver` and `toolkit` are CUDA's versions, or None."""
    monkeypatch.setattr(course, "workshop", lambda: tmp_path)
    monkeypatch.setattr(gpu, "DRIVER_LIBRARY", str(tmp_path / "libcuda.so"))
    monkeypatch.chdir(tmp_path)
    for variable in ("CXX", "CUDACXX", "CUDAHOSTCXX", "CUDAARCHS", "LADDER_CLANG"):
        monkeypatch.delenv(variable, raising=False)

    def run(card=90, driver=(13, 0), error="", toolkit=(13, 0), knows=(75, 86, 90), complaint=""):
        if driver:
            values = [f"-DCUDA={1000 * driver[0] + 10 * driver[1]}", f"-DSM={card}", f'-DERROR="{error}"']
            command = [COMPILER, "-shared", "-fPIC", *values, "-x", "c++", "-", "-o", gpu.DRIVER_LIBRARY]
            subprocess.run(command, input=DRIVER, text=True, check=True)
        stand_in = request.getfixturevalue("stand_in")
        stand_in("cmake", 'echo "cmake version 3.30"')
        for tool in ("c++", "g++", "ninja"):
            stand_in(tool, f'echo "{tool} 15.1"')
        monkeypatch.setattr(gpu, "_shows_signs_of_a_card", lambda: bool(card))
        if toolkit:
            stand_in(
                "nvcc",
                f"""case $1 in
                    --version) echo "release {gpu.dotted(toolkit)}, V0";;
                    --list-gpu-code) echo {" ".join(f"sm_{known}" for known in knows)};;
                    *) echo "{complaint}" >&2; exit {int(bool(complaint))};;
                esac""",
            )
        return doctor.examine(), capfd.readouterr().out

    return run


@pytest.mark.parametrize(
    "machine",
    [
        {},
        {"card": 75, "driver": (12, 4), "toolkit": (12, 5)},  # as on Colab: machine code needs no PTX
        {"card": 89, "driver": (12, 4), "toolkit": (12, 5)},  # it runs sm_86's code
        {"card": 120, "toolkit": (12, 4)},  # its newer driver compiles the PTX
    ],
)
def test_a_machine_that_works_is_left_alone(examine, machine):
    status, report = examine(**machine)
    assert status == 0
    assert "back end    GPU" in report
    assert report.endswith("Nothing to fix.\n")


@pytest.mark.parametrize(
    ("machine", "causes"),
    [
        ({"driver": None}, ["the GPU has no driver", "in Windows"]),
        ({"driver": (12, 4)}, ["CUDA 12.4, too old for toolkit 13.0", "install toolkit 12.4"]),
        (
            {"card": 100, "driver": (12, 4), "toolkit": (12, 5)},
            ["built for sm_90", "(CUDA 12.4)", "PTX of a newer toolkit (12.5)", "update the driver"],
        ),
        ({"error": "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH"}, ["DRIVER_MISMATCH", "reboot"]),
        ({"error": "CUDA_ERROR_STUB_LIBRARY"}, ["stubs folder out of LD_LIBRARY_PATH"]),
        (
            {"toolkit": (12, 4), "complaint": TOO_NEW},
            ["g++ 15.1, is too new for nvcc 12.4", "CUDAHOSTCXX=g++-13"],
        ),
        ({"card": 70}, ["the GPU is sm_70; the course needs sm_75"]),
        ({"card": 75, "knows": (80, 90)}, ["CUDA 13.0 has dropped sm_75", "an older toolkit"]),
        ({"toolkit": (11, 8)}, ["from CUDA 11.8", "12.0 or later"]),
    ],
)
def test_each_fault_has_its_own_cause_and_cure(examine, machine, causes):
    status, report = examine(**machine)
    assert status == 3
    assert "back end    CPU" in report
    cure = report.partition("The GPU cannot be used: ")[2]
    assert [cause for cause in causes if cause not in cure] == []


@pytest.mark.parametrize(
    ("usual", "cure"),
    [
        ("/bin/sh", "not on the PATH; export PATH=/bin:$PATH"),
        ("/none", "install a CUDA toolkit from 12.0 to 13.0"),
    ],
)
def test_a_toolkit_off_the_path_is_told_from_none(examine, monkeypatch, usual, cure):
    monkeypatch.setattr(gpu, "USUAL_NVCC", Path(usual))
    assert cure in examine(toolkit=None)[1]


def test_no_card_and_no_nvcc_is_a_sound_machine(examine):
    status, report = examine(card=0, driver=None, toolkit=None)
    assert status == 0
    assert "none is timed" in report


def test_wsl_without_a_driver_is_told_where_it_belongs(examine, monkeypatch):
    monkeypatch.setattr(platform, "release", lambda: "6.6.87.2-microsoft-standard-WSL2")
    assert "driver is installed in Windows" in examine(card=0, driver=None)[1]


def test_cudaarchs_may_ask_for_a_newer_card(examine, monkeypatch):
    monkeypatch.setenv("CUDAARCHS", "90")
    assert "built for sm_90, but the GPU is sm_75; export CUDAARCHS=75" in examine(card=75)[1]


def test_a_build_for_a_newer_card_or_for_debugging_is_named(examine, tmp_path):
    (tmp_path / "build").mkdir()
    (tmp_path / "build" / "CMakeCache.txt").write_text(
        "CMAKE_CUDA_ARCHITECTURES:STRING=86;90\nCMAKE_BUILD_TYPE:STRING=Debug\n"
    )
    status, report = examine(card=75)
    assert status == 3
    assert "built for sm_86, sm_90, but the GPU is sm_75: cmake build -DCMAKE_CUDA_ARCHITECTURES=75" in report
    assert "cmake build -DCMAKE_BUILD_TYPE=Release" in report


@pytest.mark.parametrize(
    ("listed", "natively", "from_ptx"),
    [
        ("86", [86, 89], [86, 89, 90, 120]),
        ("86-real", [86, 89], []),
        ("86-virtual", [], [86, 89, 90, 120]),
        ("90a", [90], [90]),
    ],
)
def test_the_cards_that_a_target_runs_on(listed, natively, from_ptx):
    (target,), cards = architectures.parse(listed), [75, 80, 86, 89, 90, 120]
    assert list(filter(target.runs_natively_on, cards)) == natively
    assert list(filter(target.compiles_on, cards)) == from_ptx


def test_condas_list_of_every_architecture_is_passed_over(monkeypatch):
    monkeypatch.setenv("CUDAARCHS", "50-real;75-real;120")
    assert architectures.asked_for() == ""
    monkeypatch.setenv("CUDAARCHS", "75-real;120")
    assert architectures.asked_for() == "75-real;120"
