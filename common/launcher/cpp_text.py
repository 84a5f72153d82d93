"""Tells a C++ file's code from its comments and strings."""

from __future__ import annotations

import re

# An apostrophe after a digit separates thousands.
_NOT_CODE = re.compile(
    r"""//[^\r\n]* | /\*.*?\*/ | R"(\w*)\(.*?\)\1" | "(?:[^"\\\n]|\\.)*"
      | (?<![0-9a-fA-F])'(?:[^'\\\n]|\\.)*'""",
    re.VERBOSE | re.DOTALL,
)


def code_only(text: str) -> str:
    """The text with spaces for all else, so that every position stays what it was."""
    return _NOT_CODE.sub(lambda found: re.sub(r"[^\r\n]", " ", found[0]), text)


def words_in(text: str) -> set[str]:
    return set(re.findall(r"\b[A-Za-z_]\w*", code_only(text)))


def replace_in_code(pattern: str, replacement: str, text: str) -> str:
    for found in reversed(list(re.finditer(pattern, code_only(text)))):
        text = text[: found.start()] + found.expand(replacement) + text[found.end() :]
    return text
