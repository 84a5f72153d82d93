"""Follows a lesson's #include lines, which say what it must be linked with and what must be installed."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

API = Path(__file__).resolve().parents[1] / "include"
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*[<"](ladder/(?!simulator/)[^>"]+)', re.MULTILINE)
_FOR_HOPPER = re.compile(rb"__CUDA_ARCH_FEAT_SM90_ALL|wgmma\.")

# The targets of common/CMakeLists.txt, each before those that it calls, and the headers that they implement.
_LIBRARIES = {
    "simulation": "film|simulation|patch",
    "primitives": "primitives",
    "problems": "(problems|baselines)/.*",
    "media": r"image|gif|color_maps|graph|sound|signal|life_pattern|\w+_file",
    "harness": ".*",
    "support": ".*",
}
# The optional packages, as common/cmake/Dependencies.cmake groups them, and the headers that need them.
_NEEDS = {
    "images": "image|film",
    "film": "gif|reel",
    "sounds": "sound|signal",
    "primitives": "primitives",
    "openmp": "openmp",
}


@dataclass(frozen=True)
class Uses:
    libraries: tuple[str, ...]
    needs: frozenset[str]
    is_for_hopper: bool


def uses_of(files: Iterable[Path]) -> Uses:
    texts = [file.read_bytes() for file in files]
    headers = in_order(name for text in texts for name in api_headers_in(text))

    def wanted(table: dict[str, str]) -> list[str]:
        return [
            name
            for name, pattern in table.items()
            if any(re.fullmatch(rf"ladder/({pattern})\.hpp", header) for header in headers)
        ]

    libraries = tuple(f"ladder_{name}" for name in wanted(_LIBRARIES))
    texts += ((API / header).read_bytes() for header in headers)
    return Uses(libraries, frozenset(wanted(_NEEDS)), any(map(_FOR_HOPPER.search, texts)))


def api_headers_in(text: bytes) -> list[str]:
    return [name.decode(errors="replace") for name in _INCLUDE.findall(text.removeprefix(b"\xef\xbb\xbf"))]


def in_order(headers: Iterable[str]) -> list[str]:
    """Those that exist, and all that they include in turn. Each comes after those that it includes."""
    return list(dict.fromkeys(name for header in headers for name in _with_own(header)))


@functools.cache
def _with_own(header: str) -> list[str]:
    if not (API / header).is_file():
        return []
    return [*in_order(api_headers_in((API / header).read_bytes())), header]
