import io
import json
import os
import subprocess
import sys
import tarfile

import pytest

from common.launcher import clang
from common.launcher.course import ROOT

RECORDING_CLANG = 14


@pytest.fixture
def ladder(tmp_path):
    """Runs ./ladder from another folder, which also takes its results and charts."""

    def run(*arguments, **environment):
        return subprocess.run(
            [sys.executable, ROOT / "ladder", *arguments],
            cwd=tmp_path,
            env={**os.environ, "LADDER_HOME": str(tmp_path), **environment},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )

    return run


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Makes programs that are the only ones on the PATH. Each notes how it was called."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CXX", raising=False)
    monkeypatch.setattr("sys.stdin", io.StringIO())

    def make(name, script=""):
        (tmp_path / name).write_text(f'#!/bin/sh\necho "{name} $*" >> "{tmp_path}/calls"\n{script}\n')
        (tmp_path / name).chmod(0o755)
        return tmp_path / "calls"

    return make


@pytest.fixture
def write_results(tmp_path):
    """Writes a made-up run on a gigabyte. `times` gives each rung's milliseconds, or None if it is wrong."""

    def write(exercise, times, folder="card", case="2^28"):
        kinds = {"cub": "library", "copy": "ceiling", "pcie": "ceiling"}
        rungs = [
            {"name": name, "kind": kinds.get(name, "kernel"), "bytes": 10**9}
            | ({} if name in kinds else {"block": 64})
            | ({"status": "ok", "median_ms": time} if time else {"status": "wrong"})
            for name, time in times.items()
        ]
        run = {"source_hash": "old", "date": "2025-06-07T08:09:10Z", "toolkit": "12.8"}
        stored = {
            "format": 1,
            "problem": "reduce",
            "title": "Sum",
            "date": "2026-01-02T03:04:05Z",
            "device": {"backend": "gpu", "name": "Card", "toolkit": "13.0"},
            "cases": [{"name": case, "series": "standard", **run, "rungs": rungs}],
        }
        path = tmp_path / "results" / folder / f"{exercise}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(stored))
        return path

    return write


@pytest.fixture
def is_recording_clang():
    """The documents' counts and the stored predictions are of one release's code. Other releases' differs."""
    return clang.release(clang.require_clang()) == RECORDING_CLANG


@pytest.fixture
def released():
    """A solved practice file as the first release wrote it, or for a later exercise the lesson itself."""

    def read(exercise):
        with tarfile.open(ROOT / "tests" / "python" / "solved_at_553fedc.tar.xz") as archive:
            if exercise.lesson.name in archive.getnames():
                return archive.extractfile(exercise.lesson.name).read()
        return exercise.lesson.read_bytes()

    return read
