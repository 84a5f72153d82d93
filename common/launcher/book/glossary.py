"""Links the first use of each term on a page to its row in the glossary."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..course import ROOT

PAGE = ROOT / "docs" / "glossary.md"
_ROW = re.compile(r"(?m)^\| (?:\[([^]]+)\]\(([^)#]*)[^)]*\)|([^|`]+?)) \| (.+) \|$")
_NOT_PROSE = re.compile(r"(?m)(^#.*|`[^`\n]*`|!?\[[^]]*\]\([^)]*\)(?:\{[^}]*\})?|<a .*?</a>|<[^>\n]+>)")
# The course also uses these words in their everyday senses, where a link would mislead.
_EVERYDAY = """
    attention baseline case decoding fault grid hopper ladder name noise padding scan select stream
    sweep tail term token wave word
""".split()  # noqa: SIM905


@dataclass(frozen=True)
class Term:
    name: str  # It may end in an abbreviation, in brackets.
    taught_on: Path | None
    meaning: str

    @property
    def anchor(self) -> str:
        return "term-" + re.sub(r"\W+", "-", self.name.lower()).strip("-")

    @property
    def pattern(self) -> str:
        """Matches the name or its abbreviation, and their plurals."""
        forms = [form.strip() for form in re.split(r"[()]", self.name) if form.strip()]
        spaced = {form: r"\s+".join(map(re.escape, form.split())) for form in forms}
        spellings = (f"(?i:{words})" if form[1:].islower() else words for form, words in spaced.items())
        return rf"(?<![\w-])(?:{'|'.join(spellings)})s?(?![\w-])"


def _term_of(row: re.Match[str]) -> Term:
    linked, target, plain, meaning = row.groups()
    meaning = re.sub(r"\]\([^)]*\)|[`*\[]", "", meaning)
    return Term(linked or plain, (PAGE.parent / target).resolve() if target else None, meaning)


def read_terms() -> list[Term]:
    """The longest come first, so that "bank conflict" is not taken for "bank"."""
    terms = map(_term_of, _ROW.finditer(PAGE.read_text(encoding="utf-8")))
    distinct = (term for term in terms if term.name[0].isalpha() and term.name.lower() not in _EVERYDAY)
    return sorted(distinct, key=lambda term: -len(term.name))


def with_anchors(glossary: str) -> str:
    return _ROW.sub(
        lambda row: (
            row[0] if row[0].startswith("| -") else f'| <a id="{_term_of(row).anchor}"></a>{row[0][2:]}'
        ),
        glossary,
    )


def with_links(prose: str, terms: Sequence[Term], unlinked: set[Term], address: str) -> str:
    """Links the terms in `unlinked`, and removes them from it. `address` is the glossary's.

    The other terms are matched too, so that no word within one of them is taken for a shorter term.
    """

    def link(use: re.Match[str]) -> str:
        term = terms[(use.lastindex or 1) - 1]
        if term not in unlinked:
            return use[0]
        unlinked.remove(term)
        title = html.escape(term.meaning).replace("|", "&#124;")
        return f'<a class="term" href="{address}#{term.anchor}" title="{title}">{use[0]}</a>'

    any_term = re.compile("|".join(f"({term.pattern})" for term in terms))
    parts = _NOT_PROSE.split(prose)
    parts[::2] = (any_term.sub(link, part) for part in parts[::2])
    return "".join(parts)
