"""`cmake --install` and CPack's archive, used after the checkout that made them has gone."""

import json
import os
import shutil
import subprocess

import pytest

DAY = "day11_reduce_sequential"


def contents(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def prefixes(repository, tmp_path_factory):
    """Where the course was installed, and where its archive was unpacked."""
    base = tmp_path_factory.mktemp("shipping")
    clone, installed, unpacked = base / "a clone", base / "installed here", base / "unpacked here"
    subprocess.run(["git", "clone", "--quiet", repository, clone], check=True)
    for left_by_use in ("results/local/cpu/mine.json", "plots/__pycache__/mine.pyc", f"{DAY}/.mine.swp"):
        (clone / left_by_use).parent.mkdir(parents=True, exist_ok=True)
        (clone / left_by_use).touch()
    unpacked.mkdir()
    for command in (
        ["cmake", "-B", "build"],
        ["cmake", "--install", "build", "--prefix", installed],
        ["cpack", "--config", "build/CPackConfig.cmake", "-B", "build"],
        ["tar", "-xf", "build/cuda-ladder.tar.gz", "--strip-components=1", "-C", unpacked],
    ):
        subprocess.run(command, cwd=clone, check=True)
    shutil.rmtree(clone)
    return installed, unpacked


@pytest.fixture
def ladder(prefixes, tmp_path):
    """Runs the unpacked launcher, through a link, in the user's folder. Neither installation may change."""
    before = list(map(contents, prefixes))
    (tmp_path / "my work").mkdir()
    (tmp_path / "ladder").symlink_to(prefixes[1] / "bin" / "ladder")
    environment = {**os.environ, "XDG_CACHE_HOME": str(prefixes[1].with_name("my cache"))}

    def run(*arguments, status=0, launcher=tmp_path / "ladder", cwd=tmp_path / "my work"):
        command = [launcher, *arguments]
        done = subprocess.run(command, cwd=cwd, env=environment, input="", capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    yield run
    assert list(map(contents, prefixes)) == before


def test_the_archive_is_the_installation(prefixes):
    installed, unpacked = map(contents, prefixes)
    assert installed.keys() == unpacked.keys()
    assert [path.name for path in installed if installed[path] != unpacked[path]] == ["installed.txt"]
    assert [path for path in installed if path.stem in ("mine", ".mine") and path.suffix != ".cuh"] == []


def test_run_writes_under_the_users_folder(ladder, tmp_path):
    assert "Chart: plots/local/" in ladder("run", "day11")
    (stored,) = (tmp_path / "my work").glob(f"results/local/*/{DAY}.json")
    assert json.loads(stored.read_text())["cases"][0]["rungs"][0]["status"] == "ok"
    assert "right on the" in ladder("list")


def test_a_lesson_of_the_users_own_runs(ladder, tmp_path):
    assert "ladder run mine/mine.cu" in ladder("new", "mine")
    assert "Chart with the predictions" in ladder("run", "mine/mine.cu", "--backend", "cpu", "--size", "5000")


def test_explain_counts_a_lesson(ladder):
    assert "sum_sequential" in ladder("explain", "day11")


def test_practice_fails_until_it_is_solved(ladder, prefixes, tmp_path):
    assert "To check it:  ladder check day11" in ladder(
        "practice", "day11", launcher=prefixes[0] / "bin/ladder"
    )
    assert "Not yet" in ladder("check", "day11", status=1)
    shutil.copy(prefixes[1] / "share/cuda-ladder" / DAY / f"{DAY}.cu", tmp_path / "my work" / "practice")
    assert "Passed day11" in ladder("check", "day11")


def test_plot_draws_the_recorded_cards_and_leaves_the_users_documents(ladder, tmp_path):
    notes, text = tmp_path / "my work" / "README.md", "<!-- results: a/b -->\nmine\n<!-- end results -->\n"
    notes.write_text(text)
    ladder("plot")
    assert (tmp_path / "my work" / "plots/h100-80gb-hbm3/reduce.png").is_file()
    assert notes.read_text() == text


def test_what_would_write_into_the_installation_is_refused(ladder, prefixes):
    lessons = prefixes[1] / "share" / "cuda-ladder"
    assert "part of the installation" in ladder("run", "day11", status=2, cwd=lessons / DAY)
    assert "part of the installation" in ladder("practice", "day11", "--dir", lessons / "mine", status=2)
    assert "needs a clone" in ladder("explain", "day11", "--record", status=2)
    assert "needs a clone" in ladder("test", status=2)
