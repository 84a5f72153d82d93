"""./ladder log, and the names under which a learner's own lessons are kept."""

from common.launcher import progress

DAY = "day08_reduce_atomic"


def test_an_entry_has_its_reading_date_figure_and_chart(ladder, write_results, tmp_path):
    write_results(DAY, {"slow": 4, "<b>*fast*": 2, "cub": 1}, "local/card")
    (tmp_path / "plots/local/card").mkdir(parents=True)
    (tmp_path / f"plots/local/card/{DAY}.png").touch()
    assert "with 1 entry" in ladder("log").stdout
    log = (tmp_path / "LOG.md").read_text()
    assert "## Day 8: " in log and "**Reading:** PMPP" in log and "**Date:** 2026-01-02" in log
    assert r"500 GB/s by \<b\>\*fast\* on 2^28, measured on Card" in log
    assert f"(plots/local/card/{DAY}.png)" in log


def test_all_that_the_learner_wrote_is_kept(ladder, write_results, tmp_path):
    file = tmp_path / "LOG.md"
    file.write_bytes(start := b"\xef\xbb\xbf# Mine\r\ncaf\xe9")
    write_results(DAY, {"a": 4}, "local/card")
    ladder("log")
    file.write_bytes(file.read_bytes() + b"Atomics are slow.\r\n")
    write_results(DAY, {"a": 2}, "local/card")
    ladder("practice", "day09")
    assert ladder("log").returncode == 0
    log = file.read_bytes()
    assert log.startswith(start) and log.count(b"\n") == log.count(b"\r\n") and b"250 GB/s" not in log
    assert log.index(b"500 GB/s") < log.index(b"Atomics are slow.") < log.index(b"## Day 9")

    file.write_bytes(damaged := log.replace(b"<!-- end of what", b"", 1))
    assert "has lost its last line" in ladder("log").stderr and file.read_bytes() == damaged


def test_lessons_of_one_name_keep_their_results_apart(monkeypatch, tmp_path):
    monkeypatch.setenv("LADDER_HOME", str(tmp_path))
    files = [tmp_path / name for name in ("day 1/kernel.cu", "day 2/kernel.cu", "scan/scan.cu")]
    for file in files:
        file.parent.mkdir()
        file.touch()
    for _ in range(2):
        names = [progress.record_own_lesson(file, file.stem) for file in files]
        assert names == ["kernel", "day_2_kernel", "my_scan"]
    assert progress.record_own_lesson(files[0], "kernel", is_new=True) == "day_1_kernel"


NOTES = """See [the chart](chart.png).<!-- a hint -->

    out = table[i](x);

~~~
## build
~~~

```html
<!-- kept -->
```

The end."""


def test_notes_are_copied_from_any_folder_of_one_lesson_with_their_code_as_it_is(
    ladder, monkeypatch, tmp_path
):
    monkeypatch.setenv("LADDER_HOME", str(tmp_path))
    (folder := tmp_path / "day1").mkdir()
    (folder / "saxpy.cu").touch()
    (folder / "README.md").write_text(f"# Mine\n\n## Notes\n\n{NOTES}\n\n## Private\n\nNot this.\n")
    progress.record_own_lesson(folder / "saxpy.cu", "saxpy")
    assert ladder("log").returncode == 0
    copied = NOTES.replace("(chart.png).<!-- a hint -->", "(day1/chart.png).")
    assert f"\n{copied}\n<!-- end" in (tmp_path / "LOG.md").read_text()
