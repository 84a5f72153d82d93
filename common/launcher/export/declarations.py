"""Splits one of the harness's files into its declarations, so that an export can leave out the unused.

It is no parser of C++. It relies on the way clang-format lays our own files out, and is never given a user's.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..cpp_text import code_only, words_in

_STRUCTURE = re.compile(r"namespace (ladder )?\{|\}  // namespace( ladder)?$|#pragma once|#include ")
# An exported file is CUDA, has no library's baselines, and instantiates its own templates.
_SETTLED = {
    r"#ifdef __CUDACC__\n(.*?)#endif\n": r"\1",
    r"#(?:ifndef LADDER_SIMULATOR|ifdef LADDER_WITH_\w+)\n.*?#else\n(.*?)#endif\n": r"\1",
    r"(?://[^\n]*\n)*(?:#define )?LADDER_(?:PROBLEM|FOR)_(?:[^\n]*\\\n)*[^\n]*\n": "",
}
_TYPE = re.compile(r"(?:struct|class|enum class|enum|using|namespace) (?:alignas\(\d+\) )?(\w+)")


@dataclass(eq=False)
class Declaration:
    text: str  # with the comment above it
    names: set[str]  # Any of them calls for it. With none, it goes wherever its owner or its file does.
    owner: str = ""  # the class, of a member
    is_private: bool = False  # to its file
    is_prototype: bool = False
    members: list[Declaration] = field(default_factory=list)  # For a class, `text` is only its opening.

    def words(self) -> set[str]:
        return words_in(self.text)


def declarations_in(text: str) -> list[Declaration]:
    for pattern, replacement in _SETTLED.items():
        text = re.sub(pattern, replacement, text, flags=re.DOTALL)
    body = re.sub(r"\A(//.*\n)+", "", text)
    found: list[Declaration] = []
    for number, part in enumerate(re.split(r"(?ms)^namespace \{$(.*?)^\}  // namespace$", body)):
        lines = [line for line in part.splitlines(keepends=True) if not _STRUCTURE.match(line)]
        for declaration in map(_declaration, _statements(lines)):
            declaration.is_private = number % 2 == 1
            found.append(declaration)
    return found


def _statements(lines: list[str]) -> Iterator[str]:
    text, depth = "", 0
    for line in lines:
        text += line
        code = code_only(line).strip()
        depth += sum(map(code.count, ("{", "(", "#if"))) - sum(map(code.count, ("}", ")", "#endif")))
        if depth == 0 and re.search(r"([;}]|#endif|^(public|protected|private):)$", code):
            yield text
            text = ""


def _declaration(text: str, owner: str = "") -> Declaration:
    code = re.sub(r"(?m)^\s*(template <.*>|#.*)$", "", code_only(text)).strip()
    if named := _TYPE.match(code):
        lines = text.splitlines(keepends=True)
        opening = next((at for at, line in enumerate(lines) if re.match(r"(struct|class) .*\{$", line)), None)
        if opening is None or code.startswith("namespace"):
            return Declaration(
                text,
                words_in(code) if code.startswith("enum ") and "class" not in code else {named[1]},
                owner,
            )
        members = [_declaration(member, named[1]) for member in _statements(lines[opening + 1 : -1])]
        return Declaration("".join(lines[: opening + 1]), {named[1]}, members=members)

    while (plainer := re.sub(r"<[^<>;{}]*>", "", code)) != code:
        code = plainer
    if re.match(r"[^({=]*\boperator\b", code):
        return Declaration(text, set(), owner)
    if function := re.match(r"[^({=]*?(?:(\w+)::)?~?(\w+)\(", code):
        is_prototype = bool(re.search(r"\)[ a-z]*;$", code))
        return Declaration(text, {function[2]}, function[1] or owner, is_prototype=is_prototype)
    # A struct may be filled by position, so it keeps all its fields. A Description's are always named.
    is_optional = owner in ("", "Description")
    return Declaration(text, _variables_in(code) if is_optional else set(), owner)


def _variables_in(code: str) -> set[str]:
    while (plainer := re.sub(r"\{[^{}]*\}|\([^()]*\)|\[[^][]*\]", "", code)) != code:
        code = plainer
    declarators = (part.partition("=")[0] for part in re.split("[,;]", code))
    return {name for declarator in declarators for name in re.findall(r"\w+", declarator)[-1:]}
