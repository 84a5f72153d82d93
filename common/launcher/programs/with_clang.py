"""Builds a program for the simulator. clang compiles each .cu file twice: to PTX, and for the host."""

from __future__ import annotations

import enum
import os
import re
import shlex
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .. import build, includes, packages
from ..clang import require_clang
from ..course import ROOT
from ..errors import MachineError
from . import dialect, failures, headers, like_nvcc, source_lines, steps, unset_variables
from .headers import SIMULATOR
from .request import Request, as_operand
from .shared_alignment import AlignedVariables
from .steps import Step, StepError

# By default clang refuses, or warns of, these things that nvcc takes.
_LENIENT = """
    unknown-warning-option c++11-narrowing register reserved-user-defined-literal dynamic-exception-spec
    invalid-constexpr enum-constexpr-conversion missing-template-arg-list-after-template-kw vla-cxx-extension
    cuda-compat writable-strings format-security unused-result pass-failed implicit-const-int-float-conversion
    error=non-pod-varargs error=implicit-function-declaration error=implicit-int error=int-conversion
""".split()  # noqa: SIM905
# nvcc does not optimise host code unless it is asked to, and programs come to rely on that.
_FORGIVING = ["-fno-strict-aliasing", "-fno-strict-return", "-fno-finite-loops", "-fwrapv"]
# nvcc inlines and unrolls far more than clang does. With less, small arrays would stay in local memory.
# Nor does it break up a float4's load because a part is unused.
_OPTIMISED = (
    *("-O3", "-mllvm", "-inline-threshold=10000", "-mllvm", "-unroll-threshold=1500"),
    *("-mllvm", "-disable-vector-combine"),
)
# Where an inner loop's length is known only once the outer is unrolled, nvcc still gives their array
# registers. clang needs two rounds for that, and the first must not unroll a loop in part.
_FIRST_ROUND = (*_OPTIMISED, "-mllvm", "-unroll-max-count=1")
_NO_PASSES = ("-Xclang", "-disable-llvm-passes")
# An optimiser deletes faults. PTX has no types of arrays, so clang itself checks the indices.
_CHECKS = "array-bounds,integer-divide-by-zero"
_WITH_CHECKS = (
    *("-Xclang", f"-fsanitize={_CHECKS}", "-Xclang", f"-fsanitize-recover={_CHECKS}"),
    *("-Xclang", "-disable-lifetime-markers", "-fno-discard-value-names"),
)
_CHECK = re.compile(rb"(?<=^  br i1 )\S+(?=, label %\S+, label %handler\..*!nosanitize)", re.MULTILINE)
_UNOPTIMISED_FOLLOWS = b"// The unoptimised code follows.\n"  # as common/simulator/machine/module.hpp has it
# With these, each of the host's calls can be traced to its line.
_TRACED_HOST = (
    "-gline-tables-only",
    "-gdwarf-4",
    "-fno-inline",
    "-fno-optimize-sibling-calls",
    "-Wuninitialized",
)

# The host's compile embeds this in place of the PTX, so that it need not wait for the device's compile, and
# serves for any of them. The assembler then puts the PTX in.
_PLACEHOLDER = "the PTX of this file goes here"
_KEPT_PRECOMPILED = 16  # sets of options; each takes up to 40 MB


@dataclass(frozen=True)
class Built:
    program: Path
    library_folders: list[Path]  # Code from any other is the user's.
    unoptimised_ir: list[Path]
    optimised_ptx: list[Path]


class _Purpose(enum.Enum):
    RUNNING = enum.auto()
    TRACING = enum.auto()  # Each kernel is there twice: to run and to count, and to search for faults.
    PREDICTING = enum.auto()


def compile_program(request: Request) -> Path:
    clang, libraries = require_clang(), simulator_libraries()
    with steps.folder_for(clang, request) as folder:
        return _build(_Builder(clang, request, folder, _Purpose.RUNNING), libraries).program


def compile_lesson(request: Request, libraries: Sequence[str]) -> Path:
    """A lesson's plain run looks for races, so it needs the code that the tracer does."""
    clang = require_clang()
    with steps.folder_for(clang, request, _Purpose.TRACING) as folder:
        return _build(_Builder(clang, request, folder, _Purpose.TRACING), libraries).program


def compile_predicted(request: Request, libraries: Sequence[str]) -> Built:
    clang = require_clang()
    with steps.folder_for(clang, request, _Purpose.PREDICTING) as folder:
        return _build(_Builder(clang, request, folder, _Purpose.PREDICTING), libraries)


def compile_traced(request: Request, libraries: Sequence[str], folder: Path) -> Built:
    builder = _Builder(require_clang(), request, folder, _Purpose.TRACING)
    builder.host_options += _TRACED_HOST
    return _build(builder, libraries)


def compile_object(clang: str, request: Request, folder: Path) -> tuple[Path, set[str]]:
    """Compiles one file, for the race detector too. Returns the object, and the files that were read."""
    builder = _Builder(clang, request, folder, _Purpose.TRACING)
    (compiled,) = builder.compile()
    return compiled, {name for step in builder.front_ends for name in step.files_read()}


def has_local_arrays(ptx: Path) -> bool:
    return b"\t.local " in ptx.read_bytes()


def _build(builder: _Builder, libraries: Sequence[str]) -> Built:
    while True:
        try:
            program = builder.link(builder.compile(), libraries)
            unoptimised = sorted(builder.folder.glob("*.checked.ll"))
            return Built(program, builder.library_folders(), unoptimised, builder.optimised_ptx)
        except StepError as failure:
            if builder.copies.add_refused(failure.messages):
                continue
            if not (lacking := failures.lacking_packages(failure.messages, builder.clang)):
                raise failures.of_simulator(failure.messages, builder.request) from None
            _install(lacking, builder.installed)


def simulator_targets(for_tracing: bool = False) -> list[str]:
    return [*["ladder_analysis"] * for_tracing, "ladder_simulator"]


def simulator_libraries(for_tracing: bool = False) -> list[str]:
    course_build, targets = build.Build(build.install_tools(), "cpu"), simulator_targets(for_tracing)
    course_build.make([*targets, "ladder_machine"], ())
    return course_build.link_lists(targets)[0]


def _install(lacking: Sequence[str], installed: set[str]) -> None:
    if installed.issuperset(lacking) or not packages.packaged(lacking):
        raise MachineError(f"clang cannot find {', '.join(lacking)}; give the folder of its headers with -I")
    packages.install_system(lacking)
    installed.update(lacking)
    headers.system_folders.cache_clear()


def _flags(name: str) -> list[str]:
    return shlex.split((SIMULATOR / f"{name}.flags").read_text(encoding="utf-8"))


class _Builder:
    def __init__(self, clang: str, request: Request, folder: Path, purpose: _Purpose) -> None:
        self.clang, self.request, self.folder, self.purpose = clang, request, folder, purpose
        self.front_ends: list[Step] = []
        self.optimised_ptx: list[Path] = []
        self.installed: set[str] = set()
        self.copies = dialect.Copies(folder)
        listed = [word for value in request.values("-Xcompiler") for word in re.split(r"[,\s]+", value)]
        # The warnings that people ask for are g++'s, and would mostly be about the simulator's headers.
        self.host_options = [word for word in listed if word and not word.startswith("-W")]
        self.openmp = ["-fopenmp"] * ("-fopenmp" in listed or "gomp" in request.values("-l"))

    def compile(self) -> list[Path]:
        """Returns the objects."""
        request = self.request
        cuda = [source for source in request.sources if request.language_of(source) == "cuda"]
        units = [[as_operand(source)] for source in cuda]
        if request.last("-rdc") == "true" and cuda:
            # The simulator has no linker for device code, so files that share some are compiled as one.
            units = [
                [*(word for source in cuda[:-1] for word in ("-include", as_operand(source))), *units[-1]]
            ]
        for_host, for_device = self._precompiled(self._cuda_for_host(), self._cuda_for_device())
        hosts = [self._host(number, [*for_host, *unit]) for number, unit in enumerate(units)]
        devices = [
            Step([*for_device, *unit], self.folder / f"{number}.ll") for number, unit in enumerate(units)
        ]
        others = [
            self._plain(number, source) for number, source in enumerate(request.sources) if source not in cuda
        ]
        self.front_ends = [*hosts, *devices, *others]
        with ThreadPoolExecutor(1) as pool:
            device_side = pool.submit(self._compile_for_device, devices)
            steps.run_all([*hosts, *others])  # If both sides fail, the host's message is the one shown.
            to_ptx = device_side.result()
        self.optimised_ptx = [unit[0].output for unit in to_ptx]
        joins = [self._join(host.output, [step.output for step in unit]) for host, unit in zip(hosts, to_ptx)]
        steps.run_all(joins)
        return [step.output for step in (*joins, *others)]

    def _compile_for_device(self, front_ends: Sequence[Step]) -> list[list[Step]]:
        steps.run_all(front_ends)
        to_ptx = [self._to_ptx(step.output) for step in front_ends]
        steps.run_all([step for unit in to_ptx for step in unit])
        return to_ptx

    def library_folders(self) -> list[Path]:
        """NVIDIA's toolkit is a library even where -I names it, as conda's CXXFLAGS do."""
        toolkits = filter(headers.holds_toolkit, map(Path, self.request.values("-I")))
        named = map(headers.without_toolkit, (*toolkits, *map(Path, self.request.values("-isystem"))))
        return [ROOT / "common", *self._system_folders("cuda"), *named]

    def _system_folders(self, language: str) -> list[Path]:
        options = (*_flags("cuda"), "--cuda-host-only") if language == "cuda" else ("-x", language)
        return headers.system_folders(self.clang, options)

    def _front_end(self, language: str) -> list[str]:
        """The options that are the same wherever the program's own files lie."""
        request = self.request
        options = _flags("cuda") if language == "cuda" else ["-x", language]
        options += [f"-std=gnu++{request.standard()}"] * (language != "c")
        options += [f"-I{as_operand(SIMULATOR / 'include')}", "-nostdinc"]
        options += [word for folder in self._system_folders(language) for word in ("-isystem", str(folder))]
        options += [name + value for name, value in request.options if name in ("-D", "-U")]
        options += ["-DCUDA_API_PER_THREAD_DEFAULT_STREAM"] * (
            request.last("-default-stream") == "per-thread"
        )
        options += [f"-Wno-{warning}" for warning in _LENIENT]
        return [*options, *self.openmp, "-Qunused-arguments", "-ferror-limit=5"]

    def _command(self, language: str, front_end: Sequence[str]) -> list[str]:
        """Adds the program's own folders, which are searched first, and its own headers."""
        request = self.request
        own, own_system = (
            [headers.without_toolkit(Path(name)) for name in request.values(option)]
            for option in ("-I", "-isystem")
        )
        options = [f"-I{as_operand(folder)}" for folder in own]
        options += [word for folder in own_system for word in ("-isystem", as_operand(folder))]
        options += [*front_end, *["-w"] * bool(request.values("-w"))]
        options += [word for name in request.values("-include") for word in ("-include", name)]
        if language == "cuda":
            options += self.copies.options([*own, *own_system, *self._system_folders(language)])
        return [self.clang, *options]

    def _precompiled(self, *front_ends: Sequence[str]) -> list[list[str]]:
        """Precompiles the headers for each front end, and returns the commands that use them.

        This needs cuda.flags' -fno-cxx-modules. Without it, clang 14 merges a precompiled function for the
        host with its overload for the device.
        """
        source = str(self.request.precompiled or os.devnull)
        emit = ["-w", "-Xclang", "-fpch-instantiate-templates", "-Xclang", "-emit-pch"]
        emit += [f"-I{as_operand(includes.API)}", source]
        commands = [[self.clang, *options, *emit] for options in front_ends]
        with steps.kept_folder("precompiled", _KEPT_PRECOMPILED, commands) as folder:
            made = [Step(command, folder / f"{number}.pch") for number, command in enumerate(commands)]
            steps.run_all(made)
        return [
            self._command("cuda", [*options, "-include-pch", str(step.output)])
            for options, step in zip(front_ends, made)
        ]

    def _for_host(self) -> list[str]:
        return [f"-O{self.request.last('-O', '1')}", "-fPIE", *_FORGIVING, *self.host_options]

    def _cuda_for_host(self) -> list[str]:
        return [*self._front_end("cuda"), *_flags("host"), "-S", *self._for_host()]

    def _cuda_for_device(self) -> list[str]:
        request = self.request
        flushes = request.last("-ftz", "true" if request.values("-use_fast_math") else "false") == "true"
        options = ["-fgpu-flush-denormals-to-zero"] * flushes
        options += ["-ffp-contract=off"] * (request.last("-fmad") == "false")
        # The host's compile reads the kernels too, and gives the warnings.
        options += ["-w", "-fno-strict-return", "-fno-finite-loops", "-O3"]
        # The filling would show in counts and times, and unoptimised code has its variables in fresh memory.
        options += [unset_variables.FILL] * (self.purpose is _Purpose.RUNNING)
        options += _WITH_CHECKS * (self.purpose is _Purpose.TRACING)
        options += ["-emit-llvm", *_NO_PASSES]
        return [*self._front_end("cuda"), *_flags("device"), *options]

    def _to_ptx(self, llvm_ir: Path) -> list[Step]:
        own = source_lines.only_of_user(llvm_ir.read_text(encoding="utf-8"), self.library_folders())
        mended = like_nvcc.mended(unset_variables.without_nans(own.encode()))
        options = [*_flags("ir"), *_flags("device"), "-w", "-Qunused-arguments"]
        options += ["-mllvm", f"-nvptx-fma-level={0 if self.request.last('-fmad') == 'false' else 2}"]

        def step(suffix: str, text: bytes, level: Sequence[str], made: str = ".ptx") -> Step:
            _update(path := llvm_ir.with_suffix(suffix), text)
            return Step([self.clang, *options, *level, str(path)], path.with_suffix(made), [str(path)])

        def run_to_ir(suffix: str, text: bytes, level: Sequence[str]) -> bytes:
            steps.run_all([only := step(suffix, text, [*level, "-emit-llvm"], ".out.ll")])
            return only.output.read_bytes()

        def optimising(suffix: str, text: bytes) -> Step:
            if not (aligned := AlignedVariables.of(text)):
                return step(suffix, text, _OPTIMISED)
            generic = run_to_ir(f".generic{suffix}", aligned.made_generic(text), _OPTIMISED)
            return step(suffix, aligned.made_shared(generic), [*_OPTIMISED, *_NO_PASSES])

        to_optimise = _CHECK.sub(b"true", mended)  # Once every check passes, the optimiser deletes them.
        optimised = optimising(".optimised.ll", to_optimise)
        if self.purpose is _Purpose.PREDICTING:
            steps.run_all([optimised])
            if has_local_arrays(optimised.output):
                optimised = optimising(".second.ll", run_to_ir(".first.ll", to_optimise, _FIRST_ROUND))
        is_traced = self.purpose is _Purpose.TRACING
        return [optimised, step(".checked.ll", mended, ["-O0"])] if is_traced else [optimised]

    def _host(self, number: int, command: Sequence[str]) -> Step:
        placeholder = self.folder / "placeholder"
        _update(placeholder, _PLACEHOLDER.encode())
        embeds = ["-Xclang", "-fcuda-include-gpubinary", "-Xclang", str(placeholder)]
        return Step([*command, *embeds], self.folder / f"{number}.s")

    def _plain(self, number: int, source: Path) -> Step:
        language = self.request.language_of(source)
        command = self._command(language, [*self._front_end(language), *self._for_host()])
        return Step([*command, "-c", as_operand(source)], self.folder / f"{number}.plain.o")

    def _join(self, assembly: Path, levels: Sequence[Path]) -> Step:
        ptx, joined = assembly.with_suffix(".ptx"), assembly.with_suffix(".joined.s")
        optimised, *unoptimised = (each.read_bytes() for each in levels)
        _update(
            ptx, _UNOPTIMISED_FOLLOWS.join([optimised, *map(source_lines.with_returns_marked, unoptimised)])
        )
        place = re.compile(rf'\.asci[iz]\s+"{_PLACEHOLDER}"'.encode())
        # Octal escapes let the path have any characters.
        name = "".join(f"\\{byte:03o}" for byte in os.fsencode(ptx))
        _update(joined, place.sub(lambda _: f'.incbin "{name}"\n\t.byte 0'.encode(), assembly.read_bytes()))
        return Step([self.clang, "-c", str(joined)], ptx.with_suffix(".o"), [str(joined), str(ptx)])

    def link(self, objects: Sequence[Path], libraries: Sequence[str]) -> Path:
        request = self.request
        # The simulator stands in for NVIDIA's libraries. A call that it lacks is refused by name.
        names = [name for name in request.values("-l") if not headers.is_nvidias(name) and name != "gomp"]
        options = [*(f"-L{folder}" for folder in request.values("-L")), *(f"-l{name}" for name in names)]
        options += [f"-Wl,-rpath,{Path(name).parent}" for name in libraries if ".so" in Path(name).suffixes]
        # gold takes less than half of ld's time. The user's options follow, so they may choose another.
        options += ["-fuse-ld=gold"] * bool(shutil.which("ld.gold"))
        options += ["-pie", "-pthread", "-Qunused-arguments", *self.openmp, *self.host_options]
        inputs, program = [*map(str, objects), *libraries], request.program_in(self.folder)
        steps.run_all([Step([self.clang, *inputs, *options], program, [*inputs, *request.own_libraries()])])
        return program


def _update(path: Path, content: bytes) -> None:
    """Leaves a file that has this content alone, so that the steps that read it need not run again."""
    if not path.exists() or path.read_bytes() != content:
        path.write_bytes(content)
