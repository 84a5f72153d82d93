"""A real browser, for the pages that the course writes. .ci/install.sh installs it."""

import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from common.launcher.course import ROOT

PATIENCE_MS = 20_000  # .ci/run compiles while these tests run.
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("my course")


@pytest.fixture(scope="session")
def ladder(home):
    """Runs ./ladder in `home`."""

    def run(*arguments, **environment):
        command = [sys.executable, ROOT / "ladder", *arguments]
        environment = {**os.environ, "LADDER_HOME": str(home), **environment}
        return subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True, check=False)

    return run


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """A tab with no network. The test fails if a page logs an error, or asks for anything but a file."""
    context = browser.new_context(offline=True, viewport={"width": 1280, "height": 900})
    tab, errors = context.new_page(), []
    tab.set_default_timeout(PATIENCE_MS)
    tab.on("console", lambda message: message.type == "error" and errors.append(message.text))
    tab.on("pageerror", lambda error: errors.append(str(error)))
    tab.on(
        "request", lambda request: request.url.startswith(("file:", "data:")) or errors.append(request.url)
    )
    yield tab
    context.close()
    assert errors == []
