"""--ptx: each kernel's PTX, with the line of the source beside the instructions that it became."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..programs.ir import unescape
from ..wording import printable
from .report import Kernel
from .text import source_line

_FILE = re.compile(r'^\s*\.file\s+(\d+)\s+"((?:\\.|[^"\\])*)"(?:[ \t]+"((?:\\.|[^"\\])*)")?', re.MULTILINE)
_LOCATION = re.compile(r"\.loc\s+(\d+)\s+(\d+)")
_NOT_CODE = re.compile(r"$|//|\.reg |\.pragma |[{}]( *//.*)?$|(\$L__|L)(tmp|func_)\w+:")
_PTX_WIDTH = 56


def listings(kernels: Sequence[Kernel], files: Sequence[Path]) -> Iterator[str]:
    texts = [path.read_text(encoding="utf-8", errors="surrogateescape") for path in files]
    for symbol, name in {kernel.symbol: kernel.name for kernel in kernels}.items():
        entry = re.compile(rf"\.entry {re.escape(symbol)}\(.*?^{{$(.*?)^}}$", re.MULTILINE | re.DOTALL)
        for text in texts:
            if body := entry.search(text):
                yield "\n".join([printable(f"The PTX of {name}"), *_beside_source(body[1], text)])
                break


def _beside_source(body: str, whole: str) -> Iterator[str]:
    paths = {number: Path(*map(_unescaped, parts)) for number, *parts in _FILE.findall(whole)}
    place = shown = ("", 0)
    for line in map(str.strip, body.splitlines()):
        if location := _LOCATION.match(line):
            place = (location[1], int(location[2])) if int(location[2]) else place
        elif line.endswith(":") and not _NOT_CODE.match(line):
            yield line
        elif not _NOT_CODE.match(line):
            source = (
                f"{place[1]:4}  {source_line(paths[place[0]], place[1]).strip()}" if place != shown else ""
            )
            shown = place
            yield f"  {printable(' '.join(line.split())):{_PTX_WIDTH}} | {source}".rstrip()


def _unescaped(name: str) -> str:
    """PTX writes a byte in octal, where LLVM's own format has hex."""
    return unescape(
        re.sub(r"\\([0-7]{3})", lambda byte: f"\\{int(byte[1], 8):02x}", name).replace('\\"', '"')
    )
