"""./ladder log: writes LOG.md, with an entry for each lesson that the learner has worked on.

Only what lies between an entry's two comments is ever rewritten, so the learner may write anywhere else.
"""

from __future__ import annotations

import datetime
import os
import re
import urllib.parse
from collections.abc import Iterator
from pathlib import Path

from .. import atomic, course, listing, markdown, practice, progress
from ..errors import UsageError
from ..progress import Entry
from ..results import Results
from ..wording import number, plural

_START, _END = "<!-- ladder log: {} -->", "<!-- end of what ladder log writes -->"
_HEADING = "# My CUDA log\n\n<!-- Write your notes under each entry. `ladder log` keeps them. -->\n"
# Markdown's code is fenced, or is indented after a blank line, or stands between backticks.
_CODE = re.compile(
    r"(?m)(?P<code>^[ \t]*(?P<fence>`{3,}|~{3,})(?s:.*?)^[ \t]*(?P=fence)"
    r"|(?<=\n\n)(?:(?: {4}|\t).*\n)*(?: {4}|\t).*|`[^`\n]*`)"
)


def write() -> int:
    path = Path(os.path.realpath(course.home() / "LOG.md"))
    content = path.read_bytes() if path.exists() else _HEADING.encode()
    if b"\0" in content:
        raise UsageError(f"{course.shown(path)} is UTF-16, or is not text; save it as UTF-8")
    text = content.decode(errors="surrogateescape")
    ending = "\r\n" if "\r\n" in text else "\n"
    entries = dict(_entries())
    for name, entry in entries.items():
        start = _START.format(name)
        block = f"{start}\n{entry}\n{_END}".replace("\n", ending)
        before, is_there, rest = text.partition(start)
        inside, has_end, after = rest.partition(_END)
        if is_there and (not has_end or "<!-- ladder log:" in inside):
            raise UsageError(f"{course.shown(path)}: the entry for {name} has lost its last line, {_END}")
        text = before + block + after if is_there else text + ending + block + ending
    atomic.replace(path, text.encode(errors="surrogateescape"))
    print(f"Wrote {course.shown(path)}, with {plural(len(entries), 'entry', 'entries')}")
    if not entries:
        print(f"A lesson gets an entry after you have run it, as with {course.LAUNCHER} run day01")
    return 0


def _entries() -> Iterator[tuple[str, str]]:
    done = progress.load()
    for exercise in course.exercises():
        entry = done.get(exercise.name, Entry())
        work = entry.started or practice.practice_file(exercise)
        if entry.passed or work.is_file() or listing.last_run(exercise.name):
            readme = _readme_in(exercise.folder)
            reading = _reading_of(exercise) or _section(readme, "Reading")
            yield exercise.name, _entry(exercise.name, readme, reading, entry, work)
    own = progress.own_lessons(done)
    folders = [file.parent for file in own.values()]
    for name, file in own.items():
        # A README among several lessons is about them all.
        is_its_own = file.parent.name == file.stem or folders.count(file.parent) == 1
        readme = _readme_in(file.parent) if is_its_own else ""
        yield name, _entry(name, readme, _section(readme, "Reading"), done[name], file)


def _entry(name: str, readme: str, reading: str, entry: Entry, work: Path) -> str:
    run = listing.last_run(name)
    dates = [run.date if run else "", entry.passed.date if entry.passed else ""]
    dates += [datetime.date.fromtimestamp(work.stat().st_mtime).isoformat()] if work.is_file() else []
    title = re.match(r"# (.+)", readme)
    facts = {
        "Date": max(dates)[:10],
        "Reading": re.sub(r"\n+", "\n  ", reading),
        "My code": f"[{markdown.escaped(work.name)}]({_link(work)})" if work.is_file() else "",
        "Practice": f"passed on {entry.passed.date[:10]}" if entry.passed else "",
        "Best figure": _best_figure(run, entry),
    }
    parts = [f"## {title[1] if title else markdown.escaped(name)}"]
    parts.append("\n".join(f"- **{subject}:** {fact}" for subject, fact in facts.items() if fact))
    charts = (course.home() / "plots" / "local").glob(f"*/{name}.png")
    if chart := max(charts, key=lambda path: (path.parent.name != "cpu", path.stat().st_mtime), default=None):
        parts.append(f"![The chart of its rungs]({_link(chart)})")
    return "\n\n".join(filter(None, [*parts, _section(readme, "Notes")]))


def _best_figure(run: Results | None, entry: Entry) -> str:
    """A measurement comes before a prediction, and the learner's own rung before the course's."""
    for case in run.as_last_run().series("standard")[:1] if run else ():
        timed = [rung for rung in case.rungs if rung.rate and rung.kind in ("kernel", "learner")]
        if run and (best := max(timed, key=lambda rung: (rung.kind == "learner", rung.rate), default=None)):
            return markdown.escaped(
                f"{number(best.rate)} {run.score.unit} by {best.name} on {case.name}, measured on "
                f"{run.device}"
            )
    if entry.predicted:
        return f"{markdown.escaped(entry.predicted)} (not measured)"
    return f"none yet; it was {listing.verdict_of(run)} in its last run, and not timed" if run else ""


def _reading_of(exercise: course.Exercise) -> str:
    log = _text_of(course.ROOT / "docs" / "reading-log.md")
    found = re.search(rf"(?ms)^#[^\n]*/{exercise.name}/README\.md.*?^- \*\*Read\*\* (.*?)\n(?! )", log)
    # Its links within the course would lead nowhere from the learner's folder.
    return re.sub(r"\[([^]]*)\]\((?!https:)[^)]*\)", r"\1", " ".join(found[1].split())) if found else ""


def _section(readme: str, heading: str) -> str:
    """A line in a block of code may start with ## too."""
    masked = _CODE.sub(lambda code: "x" * len(code[0]), readme)
    if not (found := re.search(rf"(?ms)^## {heading}[ \t]*$(.*?)(?=^## |\Z)", masked)):
        return ""
    return _outside_code(r"(?s:<!--.*?-->)", "", readme[found.start(1) : found.end(1)]).strip("\n")


def _outside_code(pattern: str, replacement: str, text: str) -> str:
    return re.sub(f"{_CODE.pattern}|{pattern}", lambda found: found["code"] or replacement, text)


def _readme_in(folder: Path) -> str:
    """Its relative links are made to start from the log's folder."""
    return _outside_code(r"\]\((?![\w+.-]+:|[/#<])", f"]({_link(folder)}/", _text_of(folder / "README.md"))


def _text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="surrogateescape") if path.is_file() else ""


def _link(path: Path) -> str:
    return urllib.parse.quote(os.fsencode(os.path.relpath(path, course.home())))
