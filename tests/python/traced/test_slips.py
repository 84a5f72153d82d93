"""The programs in tests/simulator: faulty ones with marked lines, and valid ones that draw no fault."""

import re

import pytest

from common.launcher.course import ROOT

FOLDER = ROOT / "tests/simulator"
OPTIONS = {
    "two_files": [str(FOLDER / "valid/include/two_files_kernels.cu")],
    "include_folder": ["-I", str(FOLDER / "valid/include")],
}
CAUSES = {
    "index_overflow": "overflowed 32 bits",
    "pitch_as_width": "by the pitch",
    "reference_parameter": "reference parameter",
    "wmma_leading_dimension": "element 128 of `b`, which has 128 elements",
    "graph_launched_twice": "has not been freed",
    "too_many_registers": "registers",
    "skipped_shuffle_wrong_line": "// the cause",
}


def marks(file, word):
    lines = enumerate(file.read_text().splitlines(), 1)
    return {(mark[1], number) for number, line in lines if (mark := re.search(rf"// {word}: (\w+)", line))}


def reported(findings):
    return {(finding["kind"], finding["line"]) for finding in findings}


@pytest.mark.parametrize("file", sorted((FOLDER / "faulty").glob("*.cu")), ids=lambda file: file.stem)
def test_exactly_the_marked_lines_are_reported(explain, file):
    report = explain(file)
    if file.stem == "one_cause_hides_another":
        assert re.findall(r"FAULT  (Out of bounds|A race)", report.text) == ["Out of bounds", "A race"]
        return
    assert reported(report.findings) == marks(file, "finding")
    assert reported(report.notes) == marks(file, "note")
    assert CAUSES.get(file.stem, "") in " ".join(report.text.split())


@pytest.mark.parametrize("file", sorted((FOLDER / "valid").glob("*.cu")), ids=lambda file: file.stem)
def test_a_valid_program_prints_ok_and_draws_no_fault(explain, file):
    report = explain(file, *OPTIONS.get(file.stem, []))
    assert (report.status, report.findings) == (0, [])
    assert re.search(r"(?m)^  ok$", report.text)
