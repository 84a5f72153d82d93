"""Joins the page's template, style, scripts and data into one file."""

from __future__ import annotations

import json
import re
from pathlib import Path

from ... import json_output
from ...errors import UsageError

_FOLDER = Path(__file__).parent
_SCRIPTS = (
    "elements.js",
    "pictures.js",
    "requests.js",
    "findings.js",
    "prediction.js",
    "source.js",
    "main.js",
)
_SIGNATURE = b'<!DOCTYPE html>\n<html lang="en" data-generator="ladder explain">'  # page.html starts with it


def require_replaceable(path: Path, json_file: Path | None) -> None:
    if path == json_output.STDOUT:
        raise UsageError(f"--html {path}: expected a file in a folder that exists")
    json_output.require_own_file(path, "--html", "explain", lambda content: content.startswith(_SIGNATURE))
    if json_file and json_file.resolve() == path.resolve():
        raise UsageError(f"--html and --json both name {path}; give each its own file")


def write(path: Path, content: object) -> None:
    parts = {
        "style": f"<style>\n{_read('page.css')}</style>",
        "data": f'<script id="data" type="application/json">{_as_inert_json(content)}</script>',
        "scripts": "\n".join(f'<script>\n"use strict";\n{_read(name)}</script>' for name in _SCRIPTS),
    }
    # There is one pass, so a slot's name in the user's source is not filled in.
    page = re.sub(r"<!-- slot: (\w+) -->", lambda slot: parts[slot[1]], _read("page.html"))
    json_output.write(path, page)


def _read(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


def _as_inert_json(content: object) -> str:
    """Without these characters, no text in it can end the script element or start a comment."""
    text = json.dumps(content, separators=(",", ":"))
    return re.sub("[<>&]", lambda sign: f"\\u{ord(sign[0]):04x}", text)
