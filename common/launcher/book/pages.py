"""Turns one of the course's files into a page for MkDocs. The files themselves are written for GitHub."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from .. import markdown
from ..course import ROOT
from . import glossary

_LANGUAGES = {".cu": "cuda", ".cuh": "cuda", ".hpp": "cpp", ".cpp": "cpp", ".py": "python", "": "text"}
_FENCED = re.compile(r"(?ms)(^ *```.*?^ *```$)")
_CODE_OR_LINK = re.compile(r'`[^`\n]*`|(\]\(|\bhref="|\bsrc=")(?!https://)([^)"#\s]+)')
_REPORT = re.compile(r"<!-- report: (\w+) -->")


def is_source(file: Path) -> bool:
    return file.suffix in _LANGUAGES


def staged_name(file: Path) -> str:
    """Its path in the folder that MkDocs reads. A source gets a page, and an image is copied."""
    return file.relative_to(ROOT).as_posix() + ".md" * is_source(file)


def reports_in(text: str) -> list[str]:
    """The exercises whose reports the page embeds."""
    return _REPORT.findall("".join(_FENCED.split(text)[::2]))


def report_name(exercise: str) -> str:
    return f"reports/{exercise}.html"


def of_source(file: Path) -> str:
    text = file.read_text(encoding="utf-8")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    heading = markdown.escaped(file.relative_to(ROOT).as_posix())
    # The search leaves sources out, since their words would bury the lessons that explain them.
    settings = "---\nsearch:\n  exclude: true\nhide: [toc]\n---"
    return f'{settings}\n# {heading}\n\n{fence}{_LANGUAGES[file.suffix]} linenums="1"\n{text}{fence}\n'


def of_document(file: Path, terms: Sequence[glossary.Term], linked: set[Path]) -> str:
    """Adds the files that it links to to `linked`."""
    unlinked = {term for term in terms if file not in (term.taught_on, glossary.PAGE)}
    parts = _FENCED.split(file.read_text(encoding="utf-8"))
    for place in range(0, len(parts), 2):
        prose = glossary.with_anchors(parts[place]) if file == glossary.PAGE else parts[place]
        prose = _CODE_OR_LINK.sub(lambda found: _relinked(found, file, linked), prose)
        prose = _REPORT.sub(lambda found: _embedded(found[1], file), prose)
        prose = re.sub(r"(?m)^<!--.*-->$", "", prose)
        prose = re.sub(r"(?m)^\|.*", lambda row: _with_plain_bars(row[0]), prose)
        parts[place] = glossary.with_links(prose, terms, unlinked, _address(staged_name(glossary.PAGE), file))
    return "".join(_indented_by_four(part) if not part.startswith("```") else part for part in parts)


def _address(staged: str, origin: Path) -> str:
    """Of the finished page or file, from the page that `origin` becomes."""
    finished = re.sub(r"\.md$", ".html", re.sub(r"README\.md$", "index.md", staged))
    return os.path.relpath(ROOT / finished, origin.parent)


def _relinked(found: re.Match[str], origin: Path, linked: set[Path]) -> str:
    """MkDocs turns a Markdown link into the page's address itself, but it leaves an HTML link alone."""
    opening, target = found.groups()
    if not opening:
        return found[0]
    file = Path(os.path.normpath(origin.parent / target))
    linked.add(file)
    if opening == "](":
        return opening + os.path.relpath(ROOT / staged_name(file), origin.parent)
    return opening + _address(staged_name(file), origin)


def _embedded(exercise: str, origin: Path) -> str:
    address = _address(report_name(exercise), origin)
    return (
        f"The report below is from `./ladder explain {exercise} --html report.html`. "
        "Choose a line of the source to see what a warp does there, or "
        f'<a href="{address}">open the report on its own</a>.\n\n'
        f'<iframe class="report" src="{address}" title="The report of {exercise}" loading="lazy"></iframe>'
    )


def _with_plain_bars(row: str) -> str:
    """In a table, GitHub needs a backslash before a bar in code, and MkDocs would show that backslash."""
    return re.sub("`[^`]*`", lambda code: code[0].replace("\\|", "|"), row)


def _indented_by_four(text: str) -> str:
    """GitHub takes two or three spaces as the continuation of a list's item, and MkDocs needs four."""
    first = re.search(r"(?m)^ {2,3}(?=\S)", text)
    if first and text.lstrip(" ").startswith("```"):  # The lines of a code block must all move together.
        return re.sub(rf"(?m)^{first[0]}", "    ", text)
    return re.sub(r"(?m)^ {2,3}(?=\S)", "    ", text)
