"""The course as a stranger gets it. Every folder here has a space in its name."""

import os
import shutil
import subprocess

import pytest

from common.launcher.course import ROOT


def git(folder, *arguments):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *arguments]
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="session", autouse=True)
def no_home_of_ours():
    os.environ.pop("LADDER_HOME", None)


@pytest.fixture(scope="session", autouse=True)
def share_cached_objects(tmp_path_factory):
    """Under .ci/run, a copy of the course finds the objects that the checkout compiled."""
    os.environ["CCACHE_BASEDIR"] = str(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="session", autouse=True)
def unoptimised_builds():
    """Each copy of the course builds its own simulator, and then runs very little in it."""
    os.environ["CMAKE_BUILD_TYPE"] = "None"


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """The URL of a repository that holds the working tree, with what is not yet committed."""
    origin = tmp_path_factory.mktemp("origin") / "the course"
    for name in git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0"):
        if (ROOT / name).is_file():
            (origin / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, origin / name)
    git(origin, "init", "--quiet")
    git(origin, "add", "--all")
    git(origin, "commit", "--quiet", "--no-gpg-sign", "--message=The course")
    return origin.as_uri()
