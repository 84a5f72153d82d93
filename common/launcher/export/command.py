"""Puts the exported file together, and writes it."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from .. import atomic, course, cpp_text, includes
from ..errors import UsageError
from ..explain import sources
from ..lessons.lesson import Lesson
from ..programs import steps
from ..programs.request import as_operand
from ..wording import as_name
from . import harness

_HEADING = """\
// {name}, from CUDA Ladder. It checks each rung, and then times it.
//
//   {build}
//   ./a.out [--size SIZE]
//
// With no GPU, `ladder run FILE -std=c++20` runs it in the course's simulator.
// The lesson starts on line {line}. All before and after it is the harness, which is under the MIT licence.
#if __cplusplus < 202002L
#error "This file needs -std=c++20."
#endif
#pragma nv_diag_suppress declared_but_not_referenced  // A few of the harness's constants may go unused.
#pragma nv_diag_suppress 1675  // Code from a .cpp may hold pragmas that only the host compiler knows.
"""
_LESSON, _AFTER = f"// {' The lesson ':=^100}\n", f"// {' The rest of the harness ':=^100}\n"
_FUNCTION = re.compile(r"^\w[^\n(=]* (?!__)(\w+)\(", re.MULTILINE)  # not __launch_bounds__
_SEAL = re.compile(rb"(?s)(.*)// Exported as (\w+)\n")


def export(lesson: Lesson, options: Sequence[str], output: Path | None) -> int:
    if options:
        raise UsageError(f"export does not expect {options[0]!r}")
    if not output or output.suffix != ".cu":
        raise UsageError("export needs --output FILE.cu")
    course.require_own_folder(output.absolute().parent)
    if output.exists() and not (output.is_file() and _is_as_exported(output.read_bytes())):
        raise UsageError(f"{output} exists, and is not an export that is still unchanged; name another file")
    content = text_of(lesson, output.name).encode(errors="surrogateescape")
    atomic.replace(
        Path(os.path.realpath(output)), content + f"// Exported as {steps.digest(content)}\n".encode()
    )
    print(f"Wrote {output}. To build it:  {_build_command(lesson, output)}")
    return 0


def text_of(lesson: Lesson, file_name: str) -> str:
    own = _own_text(lesson)
    headers = (name for path in lesson.all_files() for name in includes.api_headers_in(path.read_bytes()))
    parts = harness.for_lesson(headers, cpp_text.words_in(own))
    before = (
        "".join(f"#include <{header}>\n" for header in parts.system_headers) + f"\n{parts.declarations}\n"
    )
    line = (_HEADING + before).count("\n") + 2
    build = _build_command(lesson, Path(re.sub(r"[^\w.-]", "_", file_name)))
    macros = dict.fromkeys(re.findall(r"(?m)^\s*#\s*define\s+(\w+)", cpp_text.code_only(own)))
    undefined = "".join(f"#undef {macro}\n" for macro in macros)
    heading = _HEADING.format(name=lesson.name, build=build, line=line)
    return f"{heading}\n{before}{_LESSON}\n{own.rstrip()}\n\n{_AFTER}{undefined}\n{parts.definitions}\n"


def _build_command(lesson: Lesson, file: Path) -> str:
    words = ["nvcc", "-std=c++20", "-O2", "-arch=native"]
    words += ["-gencode=arch=compute_90a,code=sm_90a"] * lesson.uses.is_for_hopper
    words += ["-Xcompiler=-fopenmp"] * ("openmp" in lesson.uses.needs)
    words += (
        word for option in lesson.given.options if option[0] not in ("-I", "-D") for word in option if word
    )
    return shlex.join([*words, as_operand(file)])


def _own_text(lesson: Lesson) -> str:
    """Its sources, each header in place of its first #include. The API's .cuh files count as its own."""
    seen: set[Path] = set()

    def expanded(file: Path) -> str:
        if file.resolve() in seen:
            return ""
        seen.add(file.resolve())
        lines, parts = sources.read_lines(file), []
        for line, code in zip(lines, cpp_text.code_only("\n".join(lines)).split("\n")):
            is_directive = code.lstrip().startswith("#")
            if is_directive and (header := sources.header_in(line, file, lesson.include_folders())):
                parts.append(expanded(header))
            elif is_directive and (shared := re.search(r'[<"](ladder/[\w/]+\.cuh)', line)):
                parts.append(expanded(includes.API / shared[1]))
            elif not (is_directive and re.match(r'\s*#\s*(pragma\s+once|include\s*[<"]ladder/)', line)):
                parts.append(f"{line}\n")
        return "".join(parts)

    beside = course.files_beside(lesson.exercise.lesson) if lesson.exercise else []
    others = sorted(
        (path for path in beside if path.suffix in (".cu", ".cpp")),
        key=lambda path: (path.suffix != ".cu", path),
    )
    macros = (value.partition("=") for value in lesson.given.values("-D"))
    defined = "".join(f"#define {name} {value if has_value else 1}\n" for name, has_value, value in macros)
    text = defined
    for source in (*lesson.own_sources(), *others):
        text += _kept_apart(expanded(source), text, source) + "\n"
    return text


def _kept_apart(text: str, earlier: str, source: Path) -> str:
    """A function that is private to a later source is renamed, if an earlier source has one of that name."""
    private = "".join(re.findall(r"(?ms)^namespace \{$.*?^\}  // namespace$", text))
    for name in set(_FUNCTION.findall(private)) & set(_FUNCTION.findall(earlier)):
        text = cpp_text.replace_in_code(
            rf"(?<![.:])(?<!->)\b{name}\b", f"{name}_in_{as_name(source.stem).replace('-', '_')}", text
        )
    return text


def _is_as_exported(content: bytes) -> bool:
    """An export ends with a hash of itself. Once the learner has worked in it, it is theirs."""
    sealed = _SEAL.fullmatch(content)
    return not content or bool(sealed and sealed[2].decode() == steps.digest(sealed[1]))
