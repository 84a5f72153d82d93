"""Choosing a back end and installing packages, against stand-ins for the card, nvcc and apt."""

import io
import os
from dataclasses import replace

import pytest

from common.launcher import build, course, doctor, gpu, packages
from common.launcher.errors import MachineError

DRIVER = gpu.Driver((13, 0), card="Card", architecture=90)
TOOLKIT = gpu.Toolkit("nvcc", (13, 0), (75, 80, 90))
WORKING = gpu.Machine(True, DRIVER, TOOLKIT)


@pytest.mark.parametrize(
    ("machine", "cause"),
    [
        (replace(WORKING, driver=None), "no driver"),
        (replace(WORKING, driver=gpu.Driver((13, 0), error="CUDA_ERROR_NO_DEVICE")), "CUDA_ERROR_NO_DEVICE"),
        (replace(WORKING, driver=replace(DRIVER, architecture=61)), "sm_61; the course needs sm_75"),
        (replace(WORKING, driver=replace(DRIVER, cuda=(12, 4))), "CUDA 12.4, too old for toolkit 13.0"),
        (replace(WORKING, toolkit=None), "nvcc"),
        (replace(WORKING, toolkit=replace(TOOLKIT, version=(11, 8))), "from CUDA 11.8"),
    ],
)
def test_an_unusable_card_is_reported(machine, cause, monkeypatch, capfd):
    monkeypatch.setattr(gpu, "survey", lambda: machine)
    assert build.choose_backend(None) == ("cpu", [])
    assert cause in capfd.readouterr().err
    with pytest.raises(MachineError, match=cause):
        build.choose_backend("gpu")


def test_no_card_is_no_cause_for_a_warning(monkeypatch, capfd):
    monkeypatch.setattr(gpu, "survey", lambda: gpu.Machine(False, None, TOOLKIT))
    assert build.choose_backend(None) == ("cpu", [])
    assert capfd.readouterr().err == ""


def test_a_card_newer_than_the_toolkit_gets_the_nearest_architecture(monkeypatch):
    monkeypatch.delenv("CUDAARCHS", raising=False)
    monkeypatch.setattr(gpu, "survey", lambda: replace(WORKING, driver=replace(DRIVER, architecture=120)))
    assert build.choose_backend(None) == ("gpu", ["-DCMAKE_CUDA_ARCHITECTURES=90"])


def test_a_host_compiler_too_new_for_nvcc(stand_in, monkeypatch):
    monkeypatch.delenv("CUDACXX", raising=False)
    complaint = "error: #error -- unsupported GNU version! Too late! The nvcc flag"
    stand_in(
        "nvcc", f'case $1 in --version) echo "release 12.4, V12";; *) echo "{complaint}" >&2; exit 1;; esac'
    )
    obstacle = replace(gpu.survey(), has_card=True, driver=DRIVER).obstacle()
    assert "too new for nvcc 12.4 (unsupported GNU version! Too late!)" in obstacle
    assert "CUDAHOSTCXX" in obstacle


@pytest.mark.parametrize(("user", "prefix"), [(0, ""), (1000, "sudo ")])
def test_apt_installs_what_is_missing(stand_in, monkeypatch, capfd, user, prefix):
    monkeypatch.setattr(os, "geteuid", lambda: user)
    stand_in("sudo")
    calls = stand_in("apt-get")
    packages.install_system([])
    assert not calls.exists()
    packages.install_system(["fmt", "CLI11"])
    command = f"{prefix}apt-get install -y --no-install-recommends libfmt-dev libcli11-dev"
    unattended = command.replace("sudo ", "sudo /usr/bin/env DEBIAN_FRONTEND=noninteractive ")
    assert calls.read_text().splitlines() == [f"{prefix}apt-get update -qq", unattended]
    assert command in capfd.readouterr().err


@pytest.mark.parametrize("answer", ["n\n", ""])
def test_at_a_terminal_nothing_is_installed_without_consent(stand_in, monkeypatch, answer):
    stand_in("sudo")
    calls = stand_in("apt-get")
    terminal = io.StringIO(answer)
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", terminal)
    with pytest.raises(MachineError, match="libfmt-dev"):
        packages.install_system(["fmt"])
    assert not calls.exists()


def test_without_apt_the_command_is_only_printed(stand_in):
    with pytest.raises(MachineError, match="conda install -c conda-forge cli11"):
        packages.install_system(["CLI11"])
    calls = stand_in("brew")
    with pytest.raises(MachineError, match="brew install cli11"):
        packages.install_system(["CLI11"])
    assert not calls.exists()


def test_a_conda_environments_compiler_takes_condas_libraries(stand_in, monkeypatch, tmp_path):
    stand_in("apt-get")
    stand_in("c++")
    monkeypatch.setenv("CONDA_PREFIX", str(tmp_path / "base"))
    assert "apt-get" in packages.install_command(["fmt"])
    monkeypatch.setenv("CONDA_PREFIX", str(tmp_path))
    assert packages.install_command(["fmt"])[0] == "conda"


def test_stb_is_downloaded_only_where_it_has_no_package(stand_in, monkeypatch, tmp_path):
    monkeypatch.setattr(course, "workshop", lambda: tmp_path)
    stand_in("clang++", "echo 14.0.6")
    report = tmp_path / "build" / "cpu" / "lacking.txt"
    calls = stand_in("cmake", f'case "$*" in *FETCH=OFF*) echo stb > "{report}";; esac')
    programs = build.Build(tmp_path / "cmake", "cpu")
    programs.make(["sum"], {"sum"})
    assert "FETCH=ON" not in calls.read_text()
    programs.make(["blur"], {"images"})
    assert calls.read_text().count("FETCH=ON") == 1

    stand_in("apt-get")
    stand_in("sudo")
    with pytest.raises(MachineError, match="cannot find stb"):
        programs.make(["blur"], {"images"})
    assert calls.read_text().count("FETCH=ON") == 1
    assert "libstb-dev" in calls.read_text()


def test_only_the_libraries_of_the_command_at_hand_are_needed():
    lacking = ["fmt", "stb", "libexif", "giflib", "Catch2"]
    assert build.needed(lacking, {"sum"}) == ["fmt"]
    assert build.needed(lacking, {"images"}) == ["fmt", "stb", "libexif"]
    assert build.needed(lacking, {"film", "images"}) == ["fmt", "stb", "libexif", "giflib"]


def test_doctor_shows_why_cmake_cannot_configure(stand_in, monkeypatch, capfd, tmp_path):
    monkeypatch.setattr(course, "workshop", lambda: tmp_path)
    monkeypatch.setattr(gpu, "survey", lambda: gpu.Machine(False, None, None))
    stand_in("c++")
    stand_in("ninja")
    stand_in(
        "cmake", 'case $1 in --version) echo "cmake 3.30";; *) echo "broken compiler" >&2; exit 1;; esac'
    )
    assert doctor.examine() == 3
    assert "cannot configure the build:\nbroken compiler" in capfd.readouterr().out
