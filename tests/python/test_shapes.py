"""The summary and the chart of --shapes."""

import json

from common.launcher import results
from plots import shapes, tables


def test_the_last_timed_rung_is_held_against_the_library(ladder, write_results, tmp_path):
    def case(name, series, times):
        (stored,) = json.loads(write_results("scan", times, case=name).read_text())["cases"]
        return stored | {"series": series}

    cases = [
        case("10", "shapes", {"first": 1, "last": 4, "cub": 2}),
        case("20", "shapes", {"first": 1, "last": 1, "untimed": None, "cub": 8}),
        case("30", "random_shapes", {"last": 2, "cub": 3}),
    ]
    path = write_results("scan", {"last": 1})
    path.write_text(json.dumps(json.loads(path.read_text()) | {"cases": cases}))

    found = shapes.ratios(results.read(path), "shapes")
    assert [(ratio.value, ratio.of_earlier_rungs) for ratio in found] == [(0.5, 2), (8, 8)]
    page = tables.refreshed("<!-- results: card/scan_shapes -->\n<!-- end results -->", tmp_path / "results")
    rows = [line.replace("|", " ").split() for line in page.splitlines()[3:5]]
    assert rows[0] == ["scan", "2", "everyday", "2.00", "0.50", "10", "8.00", "20"]
    assert rows[1][:6] == ["scan", "1", "drawn", "at", "random", "1.50"]
    assert ladder("plot").returncode == 0 and (tmp_path / "plots/card/scan_by_shape.png").is_file()


def test_a_products_aligned_shapes_have_a_row_of_their_own(write_results):
    path = write_results("sgemm", {"last": 1, "cub": 2})
    stored = json.loads(path.read_text())
    (case,) = stored["cases"]
    case["rungs"] = [rung | {"flops": 10**12} for rung in case["rungs"]]
    stored["cases"] = [case | {"name": name, "series": "shapes"} for name in ("64", "100", "7x8x16", "8x8x9")]
    path.write_text(json.dumps(stored | {"score": {"of": "flops", "unit": "TFLOP/s", "per_second": 1e12}}))
    summary = shapes.table([results.read(path)])
    assert "4 everyday" in summary and "2 of those, aligned" in summary
