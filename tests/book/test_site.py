"""The book, opened from a folder as a reader with no network would open it."""

import re
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

from common.launcher import course
from common.launcher.book import glossary, pages, site


@pytest.fixture(scope="module")
def book(ladder, home):
    folder = home / "the book"
    folder.mkdir()
    (folder / ".book-files").write_text("gone.html\n../outside")
    for name in ("gone.html", "CNAME", "../outside"):
        (folder / name).write_text("from before")
    done = ladder("book", "--output", "the book")
    assert done.returncode == 0, done.stderr
    return folder


class Addresses(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.ids, self.links, self.loaded = set(), set(), set()
        self.feed(file.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        named = dict(attributes)
        self.ids.add(named.get("id"))
        (self.links if tag == "a" else self.loaded).add(named.get("href") or named.get("src") or "")


def test_no_link_is_broken_and_nothing_is_loaded_from_the_network(book):
    files = {file: Addresses(file) for file in book.rglob("*.html")}
    broken = []
    for file, own in files.items():
        for address in map(urlsplit, own.loaded | {link for link in own.links if not urlsplit(link).scheme}):
            target = (file.parent / unquote(address.path)).resolve() if address.path else file
            is_there = address.scheme == "data" or (not address.scheme and target.is_file())
            if not is_there or (address.fragment and unquote(address.fragment) not in files[target].ids):
                broken.append((str(file.relative_to(book)), address.geturl()))
    assert len(files) > 3 * len(course.exercises()) and broken == []


def test_the_pages_link_only_to_what_an_installation_has():
    linked = set()
    for document in site.documents():
        pages.of_document(document, glossary.read_terms(), linked)
    assert [file for file in linked if re.match(r"tests/|\.", str(file.relative_to(course.ROOT)))] == []


def test_a_build_replaces_only_its_own_files(book, ladder, home):
    assert not (book / "gone.html").exists()
    assert (book / "CNAME").read_text() == (home / "outside").read_text() == "from before"
    (home / "notes").mkdir()
    (home / "notes" / "index.html").write_text("mine")
    done = ladder("book", "--output", "notes")
    assert done.returncode == 2 and "something other than the book" in done.stderr
    assert (home / "notes" / "index.html").read_text() == "mine"


def test_the_keyboard_alone_searches_and_opens_a_result(book, page):
    page.goto((book / "index.html").as_uri())
    page.keyboard.press("/")
    expect(page.get_by_label("Search", exact=True).first).to_be_focused()
    page.keyboard.type("boids")
    expect(page.locator(".md-search-result__link").first).to_contain_text("Boids")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("boids"))
    expect(page.locator("article")).to_contain_text("flock")


def test_the_navigation_is_in_the_courses_order_and_leads_to_the_source(book, page):
    for family, exercise in {one.family == "projects": one for one in course.exercises()}.items():
        page.goto((book / exercise.folder.relative_to(course.ROOT) / "index.html").as_uri())
        links = page.locator(".md-sidebar--primary a").evaluate_all("links => links.map(link => link.href)")
        folders = dict.fromkeys(link.split("/")[-2] for link in links)
        wanted = [one.name for one in course.exercises() if (one.family == "projects") == family]
        assert [folder for folder in folders if folder in wanted] == wanted
    page.locator(".md-sidebar--primary").get_by_role("link", name=exercise.lesson.name, exact=True).click()
    page.wait_for_url(f"**/{exercise.lesson.name}.html")
    assert page.locator("td.code").inner_text().split() == exercise.lesson.read_text().split()


def test_a_term_leads_to_its_row_of_the_glossary(book, page):
    page.goto((book / "day10_reduce_strided" / "index.html").as_uri())
    term = page.locator("a.term", has_text=re.compile("^warps?$"))
    assert "32" in term.get_attribute("title")
    term.click()
    expect(page.locator("tr:has(:target)")).to_contain_text("Warp")


def test_a_term_is_linked_once_and_never_within_a_longer_term_or_code():
    terms = [glossary.Term(name, None, "<meaning>") for name in ("Warp tile", "Warp")]
    linked = glossary.with_links("A warp\ntile, `warp`, two warps, a warp.", terms, {terms[1]}, "g.html")
    link = '<a class="term" href="g.html#term-warp" title="&lt;meaning&gt;">warps</a>'
    assert linked == f"A warp\ntile, `warp`, two {link}, a warp."


def test_a_code_block_stays_in_its_item_of_a_list(book, page):
    page.goto((book / "day10_reduce_strided" / "index.html").as_uri())
    expect(page.locator("ol:has(li pre) > li")).to_have_count(3)


@pytest.mark.parametrize("day", ["day03", "day09", "day10", "day18", "day22", "day23"])
def test_a_day_shows_its_charts_and_its_report_on_a_phone(book, page, day):
    (exercise,) = course.select([day])
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto((book / exercise.name / "index.html").as_uri())
    page.locator("iframe.report").scroll_into_view_if_needed()
    expect(page.frame_locator("iframe.report").locator("body")).to_contain_text("__global__")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
