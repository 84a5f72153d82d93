"""Builds the site in a scratch folder, and then moves it into place."""

from __future__ import annotations

import contextlib
import io
import os
import subprocess
import tempfile
from pathlib import Path

from .. import atomic, course, packages
from ..errors import UsageError
from ..explain.command import explain
from . import pages, site

_MANIFEST = (
    ".book-files"  # It lists the site's own files, which are the only ones that a later build replaces.
)


def write(output: Path | None) -> int:
    folder = output or course.home() / "book"
    course.require_own_folder(folder)
    earlier = _files_of_earlier_site(folder)
    folder.mkdir(parents=True, exist_ok=True)
    python = packages.python_with(["mkdocs", "material"])
    with tempfile.TemporaryDirectory() as scratch:
        staged, built, settings = (Path(scratch, name) for name in ("staged", "built", "mkdocs.yml"))
        site.stage(staged)
        _write_reports(staged)
        settings.write_text(site.settings(staged, built), encoding="utf-8")
        _run_mkdocs(python, settings)
        _move(built, folder, earlier)
    print(f"Open {course.shown(folder / 'index.html')} in a browser. The book needs no network.")
    return 0


def _files_of_earlier_site(folder: Path) -> set[str]:
    if (folder / _MANIFEST).is_file():
        return set((folder / _MANIFEST).read_text(encoding="utf-8").splitlines())
    if any(path.is_file() for path in (folder, *folder.parents)) or any(folder.glob("[!.]*")):
        raise UsageError(
            f"{folder} is taken by something other than the book; give --output a new or empty folder"
        )
    return set()


def _write_reports(staged: Path) -> None:
    texts = (document.read_text(encoding="utf-8") for document in site.documents())
    for exercise in dict.fromkeys(name for text in texts for name in pages.reports_in(text)):
        print(f"Explaining {exercise}, for the report on its page", flush=True)
        report = staged / pages.report_name(exercise)
        report.parent.mkdir(exist_ok=True)
        with contextlib.redirect_stdout(io.StringIO()):
            explain(exercise, None, report, [])
        if not report.is_file():
            raise UsageError(f"{exercise} has no report; {course.LAUNCHER} explain {exercise} shows why")


def _run_mkdocs(python: str, settings: Path) -> None:
    command = [python, "-m", "mkdocs", "build", "--config-file", settings.name]
    quiet = {**os.environ, "NO_MKDOCS_2_WARNING": "1"}  # The theme's notice is about a later MkDocs.
    done = subprocess.run(
        command, cwd=settings.parent, env=quiet, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        complaints = (line for line in done.stderr.splitlines() if not line.startswith("INFO"))
        raise UsageError("\n".join(["MkDocs could not build the book:", *complaints]))


def _move(built: Path, folder: Path, earlier: set[str]) -> None:
    names = {file.relative_to(built).as_posix() for file in built.rglob("*") if file.is_file()}
    names.discard("404.html")  # Its links are right only for a site at the root of a server.
    if taken := sorted(name for name in names - earlier if (folder / name).exists()):
        raise UsageError(f"{folder / taken[0]} is not the book's, and will not be overwritten; move it away")
    # The list grows first, so that an interrupted build leaves no file that the next one would refuse.
    atomic.replace(folder / _MANIFEST, "\n".join(sorted(names | earlier)).encode())
    for name in names:
        atomic.replace(folder / name, (built / name).read_bytes())
    for file in list(folder.rglob("*")):
        if file.relative_to(folder).as_posix() in earlier - names:
            file.unlink()
    atomic.replace(folder / _MANIFEST, "\n".join(sorted(names)).encode())
