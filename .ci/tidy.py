"""tidy.py BUILD_FOLDER CACHE_FOLDER: runs clang-tidy on each source that has changed since it passed."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CLANG_TIDY = "clang-tidy-22"
NOT_OURS = re.compile(r"/identity/|mutant_|stb_library|support/main|cmake_pch|/empty\.cpp")
# Without the precompiled header, a missing #include shows.
LEFT_OUT = re.compile(r" -Winvalid-pch -include (\"[^\"]*\"|\S+)| -o \S+ -c .*")


def portable(content: bytes) -> bytes:
    """The same in any checkout."""
    return content.replace(os.fsencode(ROOT), b"")


@cache
def digest_of(path: str) -> bytes:
    return hashlib.sha256(portable(Path(path).read_bytes())).digest()


def fingerprint(source: str, command: list[str]) -> str:
    """Of the source, every header that it includes, its options, and this check's own rules."""
    rule = subprocess.run([*command, "-M", source], capture_output=True, text=True, check=True).stdout
    inputs = [*shlex.split(rule.replace("\\\n", "").replace("'", "\\'"))[1:], f"{ROOT}/.clang-tidy", __file__]
    options = portable(shlex.join(command).encode())
    return hashlib.sha256(b"".join([version(), options, *map(digest_of, inputs)])).hexdigest()


@cache
def version() -> bytes:
    return subprocess.run([CLANG_TIDY, "--version"], capture_output=True, check=True).stdout


def command_for(entry: dict[str, str]) -> list[str]:
    """A .cu file is read as the simulator's compile for the host reads it, which takes in the kernels too."""
    compiler, *options = shlex.split(LEFT_OUT.sub("", entry["command"]))
    if not entry["file"].endswith(".cu"):
        return [compiler, *options]
    cuda = shlex.split((ROOT / "common/simulator/cuda.flags").read_text(encoding="utf-8"))
    # The simulator's headers stand in for the toolkit's, and are full of assembly that the checks misread.
    cuda += ["-isystem", str(ROOT / "common/simulator/include")]
    return ["clang++", *options, *cuda, "--cuda-host-only", "-Wno-c++11-narrowing", "-Wno-cuda-compat"]


def lint(entry: dict[str, str], passes: Path) -> str:
    source, command = entry["file"], command_for(entry)
    stamp = passes / fingerprint(source, command)
    if stamp.exists():
        return "unchanged"
    tidy = [CLANG_TIDY, "--quiet", source, "--", *command[1:], "-Wno-unknown-warning-option"]
    done = subprocess.run(tidy, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
        return "failed"
    stamp.touch()
    return "clean"


def main(build: Path, passes: Path) -> int:
    passes.mkdir(parents=True, exist_ok=True)
    entries = json.loads((build / "compile_commands.json").read_bytes())
    # A lesson that is built twice, as a program and as a module, is read once.
    ours = [e for e in entries if not NOT_OURS.search(e["file"]) and "_module.dir/" not in e["command"]]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = list(pool.map(lambda entry: lint(entry, passes), ours))
    print(", ".join(f"{outcomes.count(outcome)} {outcome}" for outcome in ("unchanged", "clean", "failed")))
    return "failed" in outcomes or not outcomes


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
