"""A few things that nvcc takes and clang refuses, and that no macro can mend.

clang is given a mended copy in place of each such file. Its messages keep the original's name and lines.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from pathlib import Path

from .steps import digest

# In an asm statement with operands, nvcc takes a register with one percent sign, as in %laneid.
_ASM_TEMPLATE = re.compile(
    rb"""\b(?:__)?asm(?:__)?\b[\s\w\\]*\(
         (?: "(?:[^"\\\n]|\\.)*" | [\s\\] | //[^\r\n]* | /\*(?s:.*?)\*/ )+
         (?P<has_no_operands>\))?""",
    re.VERBOSE,
)
_PERCENT = re.compile(rb"%%|%(?=[A-Za-z_](?!\d))")
# Visual Studio formats a launch as k << <1, 32 >> > (x). The other alternatives pass over what only looks so.
_LAUNCH = re.compile(
    rb"""//[^\r\n]* | /\*(?s:.*?)\*/ | "(?:[^"\\\n]|\\.)*" | '\\?"' | \boperator\s*<<
       | <(\s*)<(\s*)< (?P<configuration>[^;]*?) >(\s*)>(\s*)> (?=[\s\\]*\()""",
    re.VERBOSE,
)
# nvcc lets a __shared__ variable have a destructor, which it never calls. libcu++'s barrier has one.
_BARRIER_DESTRUCTOR = re.compile(rb"(?<![.>])~barrier\(\)")

# The headers of libcu++ that need mending, in its several versions.
_LIBCUDACXX = (
    "cuda/pipeline",
    "cuda/std/barrier",
    "cuda/std/chrono",
    "cuda/std/detail/libcxx/include/__cuda/barrier.h",
    "cuda/std/__cuda/barrier.h",
    "cuda/__barrier/barrier_block_scope.h",
)
_PLACE = re.compile(r"^(.+?):\d+:\d+: (?:error:|note: expanded from)", re.MULTILINE)


def mended(text: bytes, is_library: bool = False) -> bytes:
    text = _ASM_TEMPLATE.sub(
        lambda found: found[0] if found["has_no_operands"] else _PERCENT.sub(b"%%", found[0]), text
    )
    text = _LAUNCH.sub(
        lambda found: found.expand(rb"\1\2<<<\3>>>\4\5") if found["configuration"] else found[0], text
    )
    return _BARRIER_DESTRUCTOR.sub(b"void __invalidate()", text) if is_library else text


class Copies:
    """The mended copies for one program, kept in its build's folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._list = folder / "mended.json"  # the program's own files that clang has refused

    def add_refused(self, messages: str) -> bool:
        """Whether a failed build's messages name a new file that can be mended."""
        known = self._refused()
        named = {name for name in _PLACE.findall(messages) if name not in known and self._copy(Path(name))}
        if named:
            self._list.write_text(json.dumps(sorted({*known, *named})))
        return bool(named)

    def options(self, include_folders: Iterable[Path]) -> list[str]:
        """Brings the copies up to date, and returns the options that make clang read them."""
        headers = [folder / name for folder in include_folders for name in _LIBCUDACXX]
        copies = {file: self._copy(file, file in headers) for file in (*map(Path, self._refused()), *headers)}
        return [
            word
            for file, copy in copies.items()
            if copy
            for word in ("-Xclang", "-remap-file", "-Xclang", f"{file.absolute()};{copy}")
        ]

    def _refused(self) -> list[str]:
        return list(json.loads(self._list.read_text())) if self._list.exists() else []

    def _copy(self, file: Path, is_library: bool = False) -> Path | None:
        if not file.is_file() or ";" in str(file.absolute()):  # clang's option cannot take a semicolon
            return None
        original = file.read_bytes()
        if (text := mended(original, is_library)) == original:
            return None
        copy = self._folder / f"{digest(text)}.mended"  # so that another text makes another command
        copy.write_bytes(text)
        return copy
