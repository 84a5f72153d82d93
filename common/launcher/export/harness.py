"""Picks out the parts of the harness that a lesson reaches. They are the course's own, word for word."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .. import includes
from ..course import ROOT
from .declarations import Declaration, declarations_in

# These need nothing but the standard library. Where two define the same function the first counts, so
# common/standalone/ replaces the command line, the report and the queries of the machine.
_SOURCES = """
    standalone/*.hpp harness/timing.hpp harness/memory.hpp media/graphs/radix_sort.hpp
    simulation/framebuffer.hpp standalone/*.cu harness/problem.cpp harness/buffers.cpp harness/arrays.cpp
    harness/timing.cpp harness/blocks.cpp harness/size.cpp harness/awkward.cpp harness/on_gpu.cpp
    support/parallel.cpp problems/*.cpp primitives/*.cu simulation/*.cpp media/graphs/g*.cpp
    media/images/generated.cpp media/images/layouts.cpp media/sound/fir.cpp media/sound/tune.cpp
    media/sound/samples.cpp media/animation/color_maps.cpp media/text/life_rule.cpp support/lines.cpp
""".split()  # noqa: SIM905
_SYSTEM_HEADER = re.compile(r"^#include <(?!ladder/|fmt/|harness/)(.+)>", re.MULTILINE)
_NO_FILES = ' { throw UsageError("an exported lesson has no files and no libraries"); }'


@dataclass(eq=False)
class _File:
    path: Path
    declarations: list[Declaration]
    words: set[str] = field(default_factory=set)  # in what is kept of it

    @property
    def is_header(self) -> bool:
        return self.path.suffix == ".hpp"

    @functools.cached_property
    def _included(self) -> set[Path]:
        """Of the API. A source may also come by them through the private header of its own name."""
        texts = [path.read_bytes() for path in {self.path, self.path.with_suffix(".hpp")} if path.exists()]
        names = includes.in_order(name for text in texts for name in includes.api_headers_in(text))
        return {includes.API / name for name in names}

    def can_use(self, header: _File) -> bool:
        return header is self or header.path in self._included or not header.path.is_relative_to(includes.API)


@dataclass(frozen=True)
class Harness:
    system_headers: list[str]
    declarations: str  # These go before the lesson.
    definitions: str


def for_lesson(headers: Iterable[str], words: set[str]) -> Harness:
    """`headers` are those of the API that the lesson includes, and `words` are its identifiers."""
    sources = [path for pattern in _SOURCES for path in sorted((ROOT / "common").glob(pattern))]
    seen = [name for name in includes.in_order(["ladder/errors.hpp", *headers]) if name.endswith(".hpp")]
    others = includes.in_order(
        name for path in sources for name in includes.api_headers_in(path.read_bytes())
    )
    before = [_read(includes.API / name) for name in seen]
    after = [*(_read(includes.API / name) for name in others if name not in seen), *map(_read, sources)]
    kept = _reached(before, after, {*words, "UsageError"})
    defined = {_key(one) for file in (*before, *after) for one in file.declarations if not one.is_prototype}
    used = (file.path.read_text(encoding="utf-8") for file in (*before, *after) if file.words)
    system = {header for text in used for header in _SYSTEM_HEADER.findall(text)}
    return Harness(sorted(system), _text(before, kept, defined), _text(after, kept, defined))


def _read(path: Path) -> _File:
    return _File(path, declarations_in(path.read_text(encoding="utf-8")))


def _key(declaration: Declaration) -> tuple[str, frozenset[str]]:
    return declaration.owner, frozenset(declaration.names)


def _reached(before: Sequence[_File], after: Sequence[_File], lessons_words: set[str]) -> set[Declaration]:
    """It goes by names alone, so it may keep too much, but never too little."""
    kept: set[Declaration] = set()
    declared: set[tuple[str, frozenset[str]]] = set()
    homes: dict[tuple[str, frozenset[str]], _File] = {}
    files = [*before, *after]

    def is_wanted(one: Declaration, file: _File, words: set[str]) -> bool:
        if one.is_private:
            return bool(one.names & file.words)
        if not file.is_header:
            return _key(one) in declared and homes.setdefault(_key(one), file) is file
        if one.names:
            return bool(one.names & words)
        return bool(one.owner or file.words)

    has_grown = True
    while has_grown:
        has_grown = False
        # A template may use a member of a class that it has never seen.
        all_words = lessons_words.union(*(file.words for file in files))
        for file in files:
            words = {word for user in files if user.can_use(file) for word in user.words}
            words |= lessons_words if file in before else set()
            members = [member for one in file.declarations if one in kept for member in one.members]
            for one in (*file.declarations, *members):
                if one not in kept and is_wanted(one, file, all_words if one.owner else words):
                    has_grown = True
                    kept.add(one)
                    file.words |= one.words()
                    declared.update([_key(one)] if one.is_prototype else [])
    return kept


def _text(files: Sequence[_File], kept: set[Declaration], defined: set[tuple[str, frozenset[str]]]) -> str:
    def text_of(one: Declaration) -> str:
        if one.members:
            members = "".join(text_of(member) for member in one.members if member in kept)
            return one.text + re.sub(r"( (public|protected|private):\n\s*)+\Z", "", members) + "};\n"
        if one.is_prototype and _key(one) not in defined:  # Its source needs a library.
            return re.sub(r";(?= *(//.*)?\n\Z)", _NO_FILES, one.text)
        return one.text

    parts = ("".join(text_of(one) for one in file.declarations if one in kept) for file in files)
    return re.sub(
        r"\n{3,}", "\n\n", "namespace ladder {{\n\n{}\n}}  // namespace ladder\n".format("\n".join(parts))
    )
