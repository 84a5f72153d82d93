"""A results file that cannot be read is named and skipped, and costs nothing else."""

import json
import random

import pytest

from common.launcher import counters, course, results
from common.launcher.errors import UsageError
from plots import ladders, tables

DAY, NEXT_DAY = "day08_reduce_atomic", "day09_reduce_interleaved"
RECORDED = sorted(path for path in course.ROOT.glob("results/*/*.json") if path.parent.name != "local")


def marked(name, table="old"):
    return f"<!-- results: card/{name} -->\n{table}\n<!-- end results -->\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"format": 1, "cases": [', "it is cut short"),
        (b"\x89PNG\r\n", "it is not text"),
        (b'{"format": 2}', "it has format 2, which this release does not know"),
        (b'{"format": 1}', "it has no 'device'"),
        (b"[]", "its content is [], not an object"),
    ],
)
def test_plot_goes_on_and_keeps_the_tables_that_need_it(ladder, write_results, tmp_path, content, cause):
    bad = write_results(DAY, {"atomic": 1})
    bad.write_bytes(content)
    write_results(NEXT_DAY, {"interleaved": 2})
    dependent = marked(DAY) + marked("overview") + marked("reduce", "| day 8: atomic | 1 |")
    (tmp_path / "README.md").write_text(dependent + marked(NEXT_DAY))

    done = ladder("plot")
    assert done.returncode == 0
    assert done.stderr.count(f"{DAY}.json cannot be read: {cause}") == 1
    assert [path.stem for path in (tmp_path / "plots/card").iterdir()] == [NEXT_DAY]
    document = (tmp_path / "README.md").read_text()
    assert document.startswith(dependent) and "| interleaved |" in document
    assert bad.read_bytes() == content


def test_the_charts_that_showed_it_are_kept_and_the_others_redrawn(ladder, write_results, tmp_path):
    def charts():
        return {path.stem: path.read_bytes() for path in (tmp_path / "plots/card").iterdir()}

    bad = write_results(DAY, {"atomic": 1})
    for day in (NEXT_DAY, "day10_reduce_strided"):
        write_results(day, {"tree": 2})
    write_results("day01_vecadd", {"plain": 2}, case="other")
    ladder("plot")
    before = charts()
    bad.write_text("{")
    write_results("day01_vecadd", {"plain": 3}, case="other")
    assert ladder("plot").returncode == 0
    assert [name for name, chart in charts().items() if chart != before[name]] == ["day01_vecadd"]


def test_every_recorded_file_is_read_whole():
    for path in RECORDED:
        stored = [len(case["rungs"]) for case in json.loads(path.read_bytes())["cases"]]
        assert [len(case.rungs) for case in results.read(path).cases] == stored
    for path in course.ROOT.glob("results/*/profiles/*.json"):
        assert counters.read(path).rungs == json.loads(path.read_bytes())["rungs"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_reads_the_same(tmp_path, encoding):
    saved = tmp_path / RECORDED[0].name
    saved.write_bytes(RECORDED[0].read_text().replace("\n", "\r\n").encode(encoding))
    assert results.read(saved) == results.read(RECORDED[0])


def places(stored):
    """Each container and key in a JSON value."""
    for key in stored if isinstance(stored, dict) else range(len(stored)) if isinstance(stored, list) else ():
        yield stored, key
        yield from places(stored[key])


def test_any_one_wrong_value_gives_a_table_or_one_line(tmp_path):
    chance, refusals = random.Random(10), 0
    for _ in range(400):
        original = chance.choice(RECORDED)
        stored = json.loads(original.read_bytes())
        stored["cases"] = stored["cases"][:1]
        container, key = chance.choice(list(places(stored)))
        container[key] = chance.choice([None, True, 0, -1, 1e308, 1e-320, float("nan"), "a\nb", [], {}])
        (path := tmp_path / original.name).write_text(json.dumps(stored))
        try:
            run = results.read(path)
        except UsageError as refusal:
            assert "\n" not in str(refusal)
            refusals += 1
            continue
        for ladder in ladders.of_exercise(run, [run]):
            assert "nan" not in tables.ladder_table(ladder)
    assert 100 < refusals < 300
