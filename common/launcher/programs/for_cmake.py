"""Compiles a .cu file for the simulator, given the command that CMake wrote for a C++ compiler."""

from __future__ import annotations

import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from ..clang import MISSING, find_clang
from . import plain_errors, with_clang
from .headers import SIMULATOR, to_precompile
from .request import Request
from .steps import StepError

# A change in one of these modules cannot change an object.
_NOT_IN_OBJECTS = ("command", "failures", "plain_errors", "with_nvcc")


def _request(source: Path, command: Sequence[str]) -> Request:
    """Takes the options that mean the same to any compiler. Host code gets -O1, unless it asks for -O0."""
    request = Request([source], [("-std", "c++20")])
    for word, following in zip(command, [*command[1:], ""]):
        if word.startswith(("-I", "-D", "-U")) or word in ("-w", "-O0"):
            request.options.append((word[:2], word[2:]))
        elif word == "-isystem":
            request.options.append((word, following))
        elif word in ("-fPIC", "-fopenmp"):
            request.options.append(("-Xcompiler", word))
    request.precompiled = to_precompile(request)
    return request


def compile_object(source: Path, command: Sequence[str]) -> int:
    """Returns the exit status."""
    if not (clang := find_clang()):
        print(f"error: {MISSING}", file=sys.stderr)
        return 1
    output, rule = (Path(command[command.index(option) + 1]) for option in ("-o", "-MF"))
    folder = output.with_suffix(".steps")
    folder.mkdir(exist_ok=True)
    try:
        compiled, inputs = with_clang.compile_object(clang, _request(source, command), folder)
        compiled.replace(output)
    except StepError as failure:
        print(plain_errors.explained(failure.messages), end="", file=sys.stderr)
        return 1
    finally:
        shutil.rmtree(folder)
    modules = (path for path in Path(__file__).parent.glob("*.py") if path.stem not in _NOT_IN_OBJECTS)
    recipe = map(str, [Path(clang).resolve(), *modules, *SIMULATOR.glob("*.flags")])
    names = (_escaped(name) for name in (*inputs, *recipe) if Path(name).exists())
    rule.write_text(f"{_escaped(str(output))}: {' '.join(names)}\n", errors="surrogateescape")
    return 0


def _escaped(name: str) -> str:
    return re.sub(r"([ #])", r"\\\1", name).replace("$", "$$")
