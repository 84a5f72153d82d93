"""Runs every command in the documents, as a reader with no GPU would. .ci/documented-commands runs this."""

import contextlib
import importlib.util
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import documented
import pytest
import samples

from common.launcher.course import ROOT

COMMANDS = documented.by_document()
# These build or install a whole course. Each has a test of its own, in the file that is named here.
TESTED_ELSEWHERE = {
    r"\./ladder test": ".ci/run",
    r"\./ladder book": "tests/book/test_site.py",
    r"nvcc ": "tests/build_exported.sh",
    r"conda ": ".ci/conda-toolchain",
    r"cmake |cpack |build/day11": "tests/shipping/test_installation.py",
    r"pip install |ladder run ": "tests/shipping/test_pip.py",
    r"\./ladder new day24_name": "tests/shipping/test_clone.py",
}
# The page says that the lesson refuses these, until the reader has edited it.
REFUSED = ("./ladder explain day09 --block 96", "./ladder run day12 --block 1024")
RUNS_UNTIL_STOPPED = r"\./ladder view |.* --watch"


def has_started(command, log):
    """For a command that runs until it is stopped: its window is open, or it has made its first check."""
    if "--watch" in command:
        return "Watching" in log.read_text()
    search = ["xdotool", "search", "--onlyvisible", "--name", "."]
    return subprocess.run(search, capture_output=True, check=False).returncode == 0


def run(command, folder):
    """Returns the exit status, which is None for a command that started well and was then stopped."""
    environment = {"LADDER_CARD_MIB": "2048", **os.environ, "LADDER_HOME": str(folder)}
    in_folder, log = command.replace("/tmp/", "").replace("~/", ""), folder / "command.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            ["bash", "-c", in_folder],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        if not re.match(RUNS_UNTIL_STOPPED, command):
            return process.wait()
        while process.poll() is None and not has_started(command, log):
            time.sleep(0.5)
        time.sleep(2)
        return process.poll()
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def expected_status(command):
    if command in REFUSED:
        return 2
    if re.match(RUNS_UNTIL_STOPPED, command):
        return None
    if re.match(r"\./ladder (check \w+$|explain practice/)", command):
        return 1  # The reader has not written the kernel yet.
    return 3 if command.startswith("./ladder profile ") else 0  # The prose says that it needs a GPU.


@pytest.mark.parametrize("document", COMMANDS)
def test_each_command_works(document, tmp_path):
    for name in ("ladder", "README.md", "LICENSE", "projects", "tests"):
        (tmp_path / name).symlink_to(ROOT / name)
    samples.write_all(tmp_path, Path(document).parent.name)
    failures = []
    for command in COMMANDS[document]:
        if re.match("|".join(TESTED_ELSEWHERE), command):
            continue
        if "--pytorch" in command and not importlib.util.find_spec("torch"):
            command = command.replace(
                "--pytorch", "--help"
            )  # tests/python/lessons/test_peer.py has the rest.
        if practised := re.match(r"\./ladder (?:check (\w+)(?: |$)|\w+ practice/(day\d+))", command):
            run(f"./ladder practice {practised[1] or practised[2]}", tmp_path)
        if (status := run(command, tmp_path)) != expected_status(command):
            failures.append(
                f"{command}\nexits with {status}: {(tmp_path / 'command.log').read_text()[-500:]}"
            )
    assert not failures, "\n".join(failures)
