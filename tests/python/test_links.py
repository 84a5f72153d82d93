"""Every link within the course leads to a file, and to a heading that it has."""

import re

import pytest

from common.launcher import course, markdown

DOCUMENTS = markdown.documents(course.ROOT)


def prose(path):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", path.read_text(encoding="utf-8"))


def anchors(path):
    """As GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.*)$", re.sub(r"\]\(.*?\)", "", prose(path)))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(path):
    targets = re.findall(r'(?:\]\(|\bhref="|\bsrc=")([^)"\s]+)', re.sub(r"`[^`\n]*`", "", prose(path)))
    return [target for target in targets if not target.startswith("https://")]


def broken_links(path):
    def leads_somewhere(link):
        name, _, anchor = link.partition("#")
        target = path.parent / name if name else path
        return target.exists() and (not anchor or anchor in anchors(target))

    return [link for link in links(path) if not leads_somewhere(link)]


@pytest.mark.parametrize("path", DOCUMENTS, ids=lambda path: str(path.relative_to(course.ROOT)))
def test_each_link_leads_somewhere(path):
    assert broken_links(path) == []


def test_a_missing_file_picture_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# What's `new`, then?\n[a](#whats-new-then) [b](page.md#old) [c](gone.md) `d[0](x)`\n"
        '<a href="page.md"><img src="gone.png"></a>\n```sh\n# old\n```\n'
    )
    assert broken_links(page) == ["page.md#old", "gone.md", "gone.png"]


def linked_from(page):
    return {(page.parent / link.partition("#")[0]).resolve() for link in links(page)}


def test_the_readme_is_short_and_leads_to_every_page_of_the_manual():
    assert (course.ROOT / "README.md").stat().st_size < 10_000
    assert set(course.ROOT.glob("docs/*.md")) <= linked_from(course.ROOT / "README.md")


def test_the_list_of_the_course_has_every_exercise():
    listed = linked_from(course.ROOT / "docs" / "course.md")
    assert [one.name for one in course.exercises() if one.folder / "README.md" not in listed] == []


def test_the_reading_log_places_every_exercise():
    log = course.ROOT / "docs" / "reading-log.md"
    placed = {(log.parent / link).resolve().parent for link in links(log)}
    assert [one.name for one in course.exercises() if one.folder not in placed] == []
