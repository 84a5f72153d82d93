"""Lays out what MkDocs builds the site from: the pages, the files that they link to, and the navigation."""

from __future__ import annotations

import json
import re
import shutil
from pathlib import Path

from .. import atomic, course
from ..course import ROOT, Exercise
from . import glossary, pages

_HERE = Path(__file__).parent
_HOME, _CONTENTS = ROOT / "README.md", ROOT / "docs" / "course.md"
_GUIDES = (_CONTENTS, ROOT / "docs" / "reading-log.md", glossary.PAGE)


def documents() -> list[Path]:
    lessons = (one.folder / name for one in course.exercises() for name in ("README.md", "hints.md"))
    return [_HOME, *_GUIDES, *filter(Path.is_file, lessons), *_manual()]


def stage(folder: Path) -> None:
    terms = glossary.read_terms()
    linked = {source for exercise in course.exercises() for source in exercise.sources()}
    for document in documents():
        atomic.replace(
            folder / pages.staged_name(document), pages.of_document(document, terms, linked).encode()
        )
    for file in filter(Path.is_file, linked - set(documents())):  # MkDocs reports a link to any other.
        content = pages.of_source(file).encode() if pages.is_source(file) else file.read_bytes()
        atomic.replace(folder / pages.staged_name(file), content)
    shutil.copytree(_HERE / "assets", folder / "assets")


def settings(staged: Path, built: Path) -> str:
    """The text of a mkdocs.yml. JSON is also YAML."""
    lessons = [one for one in course.exercises() if (one.folder / "README.md").is_file()]
    navigation = [
        {"Home": pages.staged_name(_HOME)},
        *map(pages.staged_name, _GUIDES),
        {"Days": [_section(one) for one in lessons if one.family != "projects"]},
        {"Projects": [_section(one) for one in lessons if one.family == "projects"]},
        {"Manual": list(map(pages.staged_name, _manual()))},
    ]
    folders = {"docs_dir": str(staged), "site_dir": str(built)}
    return json.dumps(
        {"INHERIT": str(_HERE / "mkdocs.yml"), **folders, "nav": navigation}, ensure_ascii=False
    )


def _manual() -> list[Path]:
    """In the order of the README's table of them."""
    table = _HOME.read_text(encoding="utf-8").partition("\n## Manual\n")[2]
    listed = (ROOT / name for name in re.findall(r"(?m)^\| \[[^]]+\]\(([^)#]+\.md)\)", table))
    return [page for page in listed if page not in _GUIDES]


def _section(exercise: Exercise) -> dict[str, list[object]]:
    readme, hints = exercise.folder / "README.md", exercise.folder / "hints.md"
    title = readme.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
    sources = sorted(exercise.sources(), key=lambda source: source != exercise.lesson)
    entries: list[object] = [pages.staged_name(readme)]
    entries += ({source.name: pages.staged_name(source)} for source in sources)
    entries += [{"Hints": pages.staged_name(hints)}] * hints.is_file()
    return {title: entries}
