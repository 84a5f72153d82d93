"""./ladder export. The simulator runs a few exports, and tests/build_exported.sh gives all to nvcc."""

import re

import pytest


def exported_and_run(ladder, *what):
    assert ladder("export", *what, "--output", "whole.cu").returncode == 0
    return ladder("run", "whole.cu", "-std=c++20", "--backend", "cpu")


@pytest.mark.parametrize(("day", "rung"), [("day14", "four_at_once"), ("day19", "four_words")])
def test_a_day_checks_itself_with_nothing_of_the_courses(ladder, tmp_path, day, rung):
    done = exported_and_run(ladder, day)
    assert done.returncode == 0 and f"{rung:22} ok" in done.stdout, done.stdout + done.stderr
    lines = (tmp_path / "whole.cu").read_text().splitlines()
    assert not [line for line in lines if line.startswith(('#include "', "#include <ladder"))]
    start = re.search(r"The lesson starts on line (\d+)", "\n".join(lines))
    assert "The lesson" in lines[int(start[1]) - 1]


def test_an_unsolved_practice_file_finds_itself_wrong(ladder):
    ladder("practice", "day11")
    done = exported_and_run(ladder, "practice/day11_reduce_sequential.cu")
    assert done.returncode == 1 and "total[0]: expected" in done.stdout, done.stdout + done.stderr


def test_an_own_lesson_keeps_its_headers_and_its_macros_stay_its_own(ladder, tmp_path):
    ladder("new", "mine")
    (tmp_path / "mine" / "a.cuh").write_text("#pragma once\n#define milliseconds SCALE\n")
    lesson = tmp_path / "mine" / "mine.cu"
    text = lesson.read_text().replace("scale = 3", "scale = milliseconds")
    lesson.write_bytes(
        f'#include "a.cuh"\n/*\n#include "gone.h"\n*/\n{text}'.replace("\n", "\r\n").encode("utf-8-sig")
    )
    done = exported_and_run(ladder, lesson, "-DSCALE=2")
    assert done.returncode == 0 and "grid_stride" in done.stdout, done.stdout + done.stderr


def test_only_an_unchanged_export_is_replaced(ladder, tmp_path):
    file = tmp_path / "a.cu"
    assert [ladder("export", day, "--output", file).returncode for day in ("day01", "day02")] == [0, 0]
    file.write_text(edited := file.read_text().replace("'z'", "'y'"))
    done = ladder("export", "day02", "--output", file)
    assert (done.returncode, file.read_text()) == (2, edited)
    assert "does not use the harness" in ladder("export", file, "--output", "b.cu").stderr
    assert "--output FILE.cu" in ladder("export", "day01").stderr
