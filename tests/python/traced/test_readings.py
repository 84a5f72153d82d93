"""explain against a card: the programs of tests/kernels, and what NVIDIA's tools said of them."""

import json
import os
import re

import pytest

from common.launcher.course import ROOT

KERNELS = ROOT / "tests" / "kernels"
READINGS = json.loads((KERNELS / "readings.json").read_text())
KINDS_OF_TOOL = {
    "memcheck": {"out_of_bounds", "misaligned", "launch"},
    "racecheck": {"race"},
    "initcheck": {"uninitialized"},
    "synccheck": {"barrier"},
}
SAMPLES = ROOT / os.environ.get("LADDER_TEST_DATA", "no/samples") / ".." / "kernels"


def assert_counts(report, counters):
    for name, access_kinds in counters.items():
        counted = {
            access_kind: {key: report.kernels[name][access_kind][key] for key in access_kinds[access_kind]}
            for access_kind in access_kinds
        }
        assert counted == access_kinds, name
    assert (report.status, report.findings, report.sampled) == (0, [], False)


def assert_marked_findings(report, file):
    lines = enumerate(file.read_text().splitlines(), 1)
    marked = {(mark[1], number) for number, line in lines if (mark := re.search(r"// finding: (\w+)", line))}
    assert {(finding["kind"], finding["line"]) for finding in report.findings} <= marked
    assert marked <= {(one["kind"], place["line"]) for one in report.findings for place in one["places"]}
    assert report.status == bool(marked)


def test_every_program_has_been_read_on_a_card():
    files = {str(file.relative_to(KERNELS)) for file in KERNELS.rglob("*.cu")}
    assert files == {*READINGS["counters"], *READINGS["sanitizer"]}, "run tests/kernels/read_on_card.py"


@pytest.mark.parametrize("name", READINGS["counters"])
def test_counts_equal_nsight_computes(explain, name):
    report = explain(KERNELS / name)
    assert report.kernels.keys() == READINGS["counters"][name].keys()
    assert_counts(report, READINGS["counters"][name])


@pytest.mark.parametrize("name", READINGS["sanitizer"])
def test_findings_are_the_marked_ones_and_cover_compute_sanitizers(explain, name):
    report, reading = explain(KERNELS / name), READINGS["sanitizer"][name]
    assert_marked_findings(report, KERNELS / name)
    for tool, lines in reading["complaints"].items():
        alike = [finding for finding in report.findings if finding["kind"] in KINDS_OF_TOOL[tool]]
        assert alike and set(lines) <= {place["line"] for finding in alike for place in finding["places"]}
    if name.startswith("sound/"):
        assert reading == {"status": 0, "complaints": {}}
        assert "ended with status" not in report.text


@pytest.mark.parametrize("file", sorted(SAMPLES.glob("*.cu")), ids=lambda file: file.name)
def test_the_sample_programs(explain, file):
    report = explain(file)
    assert_marked_findings(report, file)
    if (counters := file.with_suffix(".json")).exists():
        # NVIDIA's assembler unrolls the loop of k15 further than clang does.
        assert_counts(
            report,
            {
                name: access_kinds
                for name, access_kinds in json.loads(counters.read_text()).items()
                if "k15" not in name
            },
        )
