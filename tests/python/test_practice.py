import json
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from common.launcher import cli, course, markers, practice, progress
from common.launcher.errors import UsageError

(DAY11,) = course.select(["day11"])


@pytest.fixture
def stored(monkeypatch, tmp_path):
    """The progress file, where the `ladder` fixture has it too."""
    monkeypatch.setenv("LADDER_HOME", str(tmp_path))
    progress.path().parent.mkdir()
    return progress.path()


def listed(ladder):
    header, *rows = ladder("list").stdout.splitlines()
    row = next(row for row in rows if row.startswith(DAY11.name))
    return row[header.index("practice") : header.index("your last run")].strip()


def test_practice_writes_the_starter_once(ladder, tmp_path):
    file = tmp_path / "practice" / DAY11.lesson.name
    assert "./ladder check day11\n" in ladder("practice", "day11").stdout
    assert file.read_text() == markers.starter(DAY11.lesson.read_text())
    file.write_text("mine")
    again = ladder("practice", "reduce")
    assert (again.returncode, again.stdout.count("Wrote"), file.read_text()) == (0, 5, "mine")
    assert f"Kept practice/{file.name}" in again.stdout


def test_a_folder_is_the_users_own_and_is_quoted(ladder, tmp_path):
    assert "check day11 --dir 'my $work'\n" in ladder("practice", "--dir", "my $work", "day11").stdout
    assert (tmp_path / "my $work" / DAY11.lesson.name).is_file()
    assert listed(ladder) == "started"


def test_a_broken_link_is_not_written_through(ladder, tmp_path):
    (tmp_path / DAY11.lesson.name).symlink_to("elsewhere")
    assert "Kept" in ladder("practice", "day11", "--dir=.").stdout
    assert not (tmp_path / "elsewhere").exists()


def test_a_failed_write_leaves_no_fragment(tmp_path):
    done = subprocess.run(
        [sys.executable, "-B", course.ROOT / "ladder", "practice", "day11", "--dir", tmp_path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        capture_output=True,
        check=False,
    )
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["practice"], "name the exercise"),
        (["practice", "day11", "--dir"], "--dir needs a path"),
        (["practice", "day11", "--force"], "does not expect '--force'"),
        (["practice", "day11", "--dir", str(DAY11.folder)], "is a lesson's folder"),
        (["practice", "day01", "--dir", str(DAY11.folder)], "is a lesson's folder"),
        (["practice", "day11", "--dir", str(DAY11.lesson)], "is not a folder"),
        (["practice", "day11", "--dir", str(DAY11.lesson / "below")], "cannot be written"),
        (["hint"], "name the exercise"),
        (["hint", "reduce"], "hint takes one exercise"),
    ],
)
def test_bad_usage_is_refused(ladder, arguments, cause):
    done = ladder(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


def test_check_and_explain_take_their_options_in_any_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (file := tmp_path / "a b" / DAY11.lesson.name).parent.mkdir()
    file.touch()
    typed = ["--watch", "--dir=a b", "day11", "--backend", "cpu"]
    assert cli._check_arguments(typed) == (DAY11, file, True, "cpu")
    typed = ["--json", "out", "a.cu", "--size", "9"]
    assert cli._explain_arguments(typed) == ("a.cu", Path("out"), None, ["--size", "9"])
    with pytest.raises(UsageError, match="--dir needs a path"):
        cli._check_arguments(["day11", "--dir", "--watch"])


def test_hints_come_one_at_a_time(ladder):
    shown = [ladder("hint", "day11").stdout for _ in range(4)]
    assert [text.count(" of 3\n") for text in shown] == [1, 2, 3, 3]
    assert [DAY11.lesson.name in text for text in shown] == [False, False, True, True]


def test_list_follows_the_work(ladder, stored):
    assert listed(ladder) == "-"
    ladder("practice", "day11")
    assert listed(ladder) == "started"
    file = practice.practice_file(DAY11)
    progress.record_pass(DAY11, file, file.read_bytes())
    passed = f"passed {progress.load()[DAY11.name].passed.date[:10]}"
    assert listed(ladder) == passed
    file.write_text("changed")
    assert listed(ladder) == f"{passed}, edited since"
    file.unlink()
    assert listed(ladder) == passed


def test_unknown_keys_survive_with_a_bom_and_crlf(stored):
    text = json.dumps({"format": 1, "theme": "é", "exercises": {DAY11.name: {"stars": 2}}}, indent=1)
    stored.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert progress.record_hint(DAY11, 3) == 1
    expected = {"format": 1, "theme": "é", "exercises": {DAY11.name: {"stars": 2, "hints": 1}}}
    assert json.loads(stored.read_text()) == expected


@pytest.mark.parametrize(
    "content",
    [b'{"format": 1, "exer', b"\xff\xfe\xfd", b"[]", b'{"format": 2}', b'{"format": 1, "exercises": []}']
    + [
        b'{"format": 1, "exercises": {"a": %s}}' % entry
        for entry in (b"3", b'{"hints": "2"}', b'{"passed": true}', b'{"passed": {}}')
    ],
)
def test_a_file_that_is_not_understood_is_named_and_left_alone(stored, capsys, content):
    stored.write_bytes(content)
    assert cli.main(["list"]) == cli.main(["hint", "day11"]) == 0
    progress.record_pass(DAY11, DAY11.lesson, DAY11.lesson.read_bytes())
    shown = capsys.readouterr()
    assert "Hint 1 of 3" in shown.out
    assert (shown.err.count(str(stored)), stored.read_bytes()) == (3, content)


def test_commands_at_once_lose_nothing(ladder, stored):
    days = [exercise.name for exercise in course.select(["reduce"])]
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda day: ladder("hint", day), days * 2))
    assert {name: entry.hints for name, entry in progress.load().items()} == dict.fromkeys(days, 2)
