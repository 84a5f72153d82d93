"""tidy.py BUILD_FOLDER CACHE_FOLDER: runs clang-tidy on each source that has changed since it passed."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CLANG_TIDY = "clang-tidy-22"
NOT_OURS = re.compile(r"/identity/|mutant_|stb_library|support/main|cmake_pch|/empty\.cpp")
# The precompiled header is g++'s, and clang-tidy cannot read it.
LEFT_OUT = re.compile(r" -Winvalid-pch -include (\"[^\"]*\"|\S+)| -o \S+ -c .*")


def portable(content: bytes) -> bytes:
    """The same in any checkout."""
    return content.replace(os.fsencode(ROOT), b"")


@cache
def digest_of(path: str) -> bytes:
    return hashlib.sha256(portable(Path(path).read_bytes())).digest()


def fingerprint(source: Path, command: Sequence[str]) -> str:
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


def sources_of(entry: dict[str, str], build: Path) -> list[Path]:
    """A file of common/cmake/Unity.cmake stands for those that it includes."""
    file = Path(entry["file"])
    if file.name != "unity.cpp":
        return [file]
    folder = ROOT / file.parent.relative_to(build)
    return [folder / name for name in re.findall(r'"(.+)"', file.read_text(encoding="utf-8"))]


def findings_in(source: Path, options: Sequence[str], *tidy_options: str) -> str:
    tidy = [CLANG_TIDY, "--quiet", *tidy_options, str(source), "--", *options, "-Wno-unknown-warning-option"]
    done = subprocess.run(tidy, capture_output=True, text=True, errors="replace", check=False)
    return "" if done.returncode == 0 else done.stdout or done.stderr or f"clang-tidy failed on {source}"


def pass_together(sources: Sequence[Path], options: Sequence[str]) -> bool:
    """Reading the headers is most of the work, so the sources are first tried as one file.

    The file holds their text, because some checks skip whatever is included.
    """
    with tempfile.TemporaryDirectory() as scratch:
        joined = Path(scratch, "joined.cpp")
        joined.write_bytes(b"".join(source.read_bytes() for source in sources))
        options = [*options, "-iquote", str(sources[0].parent)]
        return not findings_in(joined, options, f"--config-file={ROOT}/.clang-tidy")


def lint(sources: Sequence[Path], command: Sequence[str], passes: Path) -> list[str]:
    """The sources share a folder and a command. Returns an outcome for each."""
    stamps = {source: passes / fingerprint(source, command) for source in sources}
    changed = [source for source in sources if not stamps[source].exists()]
    are_clean = len(changed) > 1 and pass_together(changed, command[1:])
    outcomes = ["unchanged"] * (len(sources) - len(changed))
    for source in changed:
        if not are_clean and (findings := findings_in(source, command[1:])):
            print(findings, flush=True)
            outcomes.append("failed")
        else:
            stamps[source].touch()
            outcomes.append("clean")
    return outcomes


def main(build: Path, passes: Path) -> int:
    passes.mkdir(parents=True, exist_ok=True)
    groups: dict[tuple[Path, tuple[str, ...]], list[Path]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_bytes()):
        # A lesson that is built twice, as a program and as a module, is read once.
        if not NOT_OURS.search(entry["file"]) and "_module.dir/" not in entry["command"]:
            for source in sources_of(entry, build):
                place = source if source.suffix == ".cu" else source.parent  # A .cu file may have a main().
                groups[place, tuple(command_for(entry))].append(source)
    largest_first = sorted(groups.items(), key=lambda group: -len(group[1]))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = [pool.submit(lint, sources, command, passes) for (_, command), sources in largest_first]
        outcomes = [outcome for run in runs for outcome in run.result()]
    print(", ".join(f"{outcomes.count(outcome)} {outcome}" for outcome in ("unchanged", "clean", "failed")))
    return "failed" in outcomes or not outcomes


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2])))
