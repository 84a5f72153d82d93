"""Links the first use of each term on a page to its row in the glossary."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass
from pathlib import Path

from ..course import ROOT

PAGE = ROOT / "docs" / "glossary.md"
_ROW = re.compile(r"(?m)^\| (?:\[([^]]+)\]\(([^)#]*)[^)]*\)|([^|`]+?)) \| (.+) \|$")
_NOT_PROSE = re.compile(r"(?m)(^#.*|`[^`\n]*`|!?\[[^]]*\]\([^)]*\)(?:\{[^}]*\})?|<a .*?</a>|<[^>\n]+>)")
# The course also uses these words in their everyday senses, where a link would mislead.
_EVERYDAY = {
    "term",
    "name",
    "case",
    "word",
    "select",
    "tail",
    "fault",
    "grid",
    "noise",
    "wave",
    "sweep",
    "scan",
    "stream",
    "padding",
    "decoding",
    "token",
}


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
        spellings = (f"(?i:{re.escape(form)})" if form[1:].islower() else re.escape(form) for form in forms)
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


def with_links(prose: str, unlinked: list[Term], address: str) -> str:
    """Each term that gets its link is removed from `unlinked`. `address` is the glossary's."""
    for term in list(unlinked):
        parts = _NOT_PROSE.split(prose)
        for place in range(0, len(parts), 2):
            if use := re.search(term.pattern, parts[place]):
                title = html.escape(term.meaning).replace("|", "&#124;")
                link = f'<a class="term" href="{address}#{term.anchor}" title="{title}">{use[0]}</a>'
                parts[place] = use.string[: use.start()] + link + use.string[use.end() :]
                prose = "".join(parts)
                unlinked.remove(term)
                break
    return prose
