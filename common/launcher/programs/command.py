"""./ladder run FILE.cu: builds any CUDA program, and runs it whole."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Sequence

from .. import build
from ..explain.sources import read_lines
from . import with_clang, with_nvcc
from .request import USAGE, as_operand, is_source, parse


def names_a_program(arguments: Sequence[str]) -> bool:
    """An exercise's name comes first, and a source file after it is its input."""
    candidates = arguments if arguments and arguments[0].startswith("-") else arguments[:1]
    return any(map(is_source, candidates))


def run_program(arguments: Sequence[str], backend: str | None, program_arguments: Sequence[str]) -> int:
    if "--help" in arguments or "-h" in arguments:
        print(USAGE)
        return 0
    request = parse(arguments)
    for source in request.sources:  # A file that is no source is refused before anything is built.
        read_lines(source)
    machine = build.choose_gpu(backend)
    program = with_nvcc.compile_program(request, machine) if machine else with_clang.compile_program(request)
    # The program takes over this process, so its streams, signals and exit status are its own.
    sys.stderr.flush()
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and a program inherits that
        signal.signal(number, signal.SIG_DFL)
    return os.execv(program, [as_operand(request.sources[0].with_suffix("")), *program_arguments])
