"""Reads a command line of source files and nvcc's options."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..course import LAUNCHER
from ..errors import UsageError

LANGUAGES = {".cu": "cuda", ".cpp": "c++", ".cc": "c++", ".cxx": "c++", ".c": "c"}

USAGE = f"""\
usage: {LAUNCHER} run FILE.cu... [options] [--backend gpu|cpu] [-- ARGS]

Builds one program from .cu, .cpp and .c files, and runs it with ARGS. The options are nvcc's:

  -I DIR, -isystem DIR, -include FILE, -D NAME[=VALUE], -U NAME, -l NAME, -L DIR
  -std=c++17|c++20, -O0 to -O3, -x cu, -rdc=true, -Xcompiler OPTIONS, -w
  --use_fast_math, --ftz=true, --fmad=false, --default-stream per-thread

These matter only on a GPU: -g, -G, -lineinfo, -Xptxas, -Xlinker, --maxrregcount and --extended-lambda.
-arch, -gencode and -o are ignored: the program is built for the GPU that runs it, and kept under build/.\
"""

_ANY, _SWITCH = ".+", "true|false"
# Each option's spellings, of which the first is used here, and the values that it takes.
_OPTIONS = {
    "-I --include-path": _ANY,
    "-isystem --system-include": _ANY,
    "-include --pre-include": _ANY,
    "-D --define-macro": r"[A-Za-z_].*",
    "-U --undefine-macro": r"[A-Za-z_]\w*",
    "-l --library": _ANY,
    "-L --library-path": _ANY,
    "-O --optimize": "0|1|2|3",
    "-std --std": r"c\+\+11|c\+\+14|c\+\+17|c\+\+20",
    "-x --x": "cu",
    "-rdc --relocatable-device-code": _SWITCH,
    "-ftz --ftz": _SWITCH,
    "-fmad --fmad": _SWITCH,
    "-prec-div --prec-div": _SWITCH,
    "-prec-sqrt --prec-sqrt": _SWITCH,
    "-default-stream --default-stream": "legacy|per-thread",
    "-Xcompiler --compiler-options": _ANY,
    "-Xlinker --linker-options": _ANY,
    "-Xptxas --ptxas-options": _ANY,
    "-maxrregcount --maxrregcount": r"\d+",
    "-diag-suppress --diag-suppress": _ANY,
    "-cudart --cudart": "static|shared",
    "-ccbin --compiler-bindir": _ANY,
    "-t --threads": r"\d+",
    "-use_fast_math --use_fast_math": "",
    "-w --disable-warnings": "",
    "-g --debug": "",
    "-G --device-debug": "",
    "-lineinfo --generate-line-info": "",
    "-res-usage --resource-usage": "",
    "-extended-lambda --extended-lambda -expt-extended-lambda --expt-extended-lambda": "",
    "-expt-relaxed-constexpr --expt-relaxed-constexpr": "",
    "-allow-unsupported-compiler --allow-unsupported-compiler": "",
    "-Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets": "",
    "-m64": "",
    "-run --run": "",
    "-o --output-file": _ANY,
    "-arch --gpu-architecture": _ANY,
    "-code --gpu-code": _ANY,
    "-gencode --generate-code": _ANY,
}
_IGNORED = ("-run", "-o", "-arch", "-code", "-gencode")
_JOINED = re.compile(r"(-[IDULlO])=?(.+)", re.DOTALL)
_SPELLINGS = {
    name: (names.split()[0], values) for names, values in _OPTIONS.items() for name in names.split()
}


@dataclass
class Request:
    sources: list[Path] = field(default_factory=list)
    options: list[tuple[str, str]] = field(default_factory=list)  # in order; a flag's value is empty
    precompiled: Path | None = None  # a header that the simulator's compiler reads before each .cu file
    name: str = "program"  # of the executable. A lesson names its results after it.

    def values(self, option: str) -> list[str]:
        return [value for name, value in self.options if name == option]

    def last(self, option: str, default: str = "") -> str:
        return [default, *self.values(option)][-1]

    def language_of(self, source: Path) -> str:
        return "cuda" if self.values("-x") else LANGUAGES[source.suffix.lower()]

    def own_libraries(self) -> list[str]:
        """The files that -l names in the folders of -L. A change in one calls for a new link."""
        files = (Path(folder, f"lib{name}.a") for folder in self.values("-L") for name in self.values("-l"))
        return [str(file) for file in files if file.exists()]

    def program_in(self, folder: Path) -> Path:
        (folder / "bin").mkdir(exist_ok=True)
        return folder / "bin" / self.name

    def standard(self) -> str:
        """nvcc's default is C++17, and neither the simulator's headers nor today's Thrust take less."""
        return "20" if self.last("-std") == "c++20" else "17"


def is_source(argument: str) -> bool:
    return Path(argument).suffix.lower() in LANGUAGES


def as_operand(path: Path) -> str:
    """A compiler would take -a.cu for an option, and @a.cu for a file of options."""
    return f"./{path}" if str(path).startswith(("-", "@")) else str(path)


def parse(arguments: Sequence[str]) -> Request:
    request, waiting = Request(), list(arguments)
    while waiting:
        argument = waiting.pop(0)
        if is_source(argument) and (not argument.startswith("-") or Path(argument).exists()):
            request.sources.append(Path(argument))
        elif not argument.startswith("-"):
            raise UsageError(
                f"{argument!r} is not a .cu, .cpp or .c file; the program's own arguments go after --"
            )
        elif (option := _option(argument, waiting))[0] not in _IGNORED:
            request.options.append(option)
    if not request.sources:
        raise UsageError(f"name the source files, as in {LAUNCHER} run mine.cu")
    # A pattern such as *.cu may name a file again.
    request.sources = list({source.resolve(): source for source in request.sources}.values())
    return request


def take_leading(arguments: list[str]) -> Request:
    """Removes the sources and the compiler's options that the list starts with."""
    request = Request()
    while arguments:
        if is_source(arguments[0]) and not arguments[0].startswith("-"):
            request.sources.append(Path(arguments.pop(0)))
        elif arguments[0].partition("=")[0] not in _SPELLINGS and not _JOINED.fullmatch(arguments[0]):
            break
        elif (option := _option(arguments.pop(0), arguments))[0] not in _IGNORED:
            request.options.append(option)
    return request


def _option(argument: str, waiting: list[str]) -> tuple[str, str]:
    """Takes the option's value from `waiting`, if it is not in the argument itself."""
    typed, has_value, value = argument.partition("=")
    if typed not in _SPELLINGS and (joined := _JOINED.fullmatch(argument)):
        typed, has_value, value = joined[1], "=", joined[2]
    if typed not in _SPELLINGS:
        raise UsageError(
            f"{typed} is not an option that {LAUNCHER} run FILE.cu takes; --help lists them, and the "
            "program's own arguments go after --"
        )
    name, values = _SPELLINGS[typed]
    if values and not has_value and waiting:
        value = waiting.pop(0)
    if values and not value:
        raise UsageError(f"{typed} needs a value after it")
    if not re.fullmatch(values, value, re.DOTALL):
        choices = values.replace("\\+", "+").replace("|", ", ") if "|" in values else ""
        raise UsageError(f"{typed} does not take {value!r}" + f"; it takes {choices}" * bool(choices))
    return name, value
