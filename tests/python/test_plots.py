import itertools
import json
import math

import pytest

from common.launcher import course, markdown, results
from plots import charts, formats, labels, ladders, parts, products, redraw, roofline, style, sweeps, tables
from plots.archive import Archive

MARKED = "Before.\n<!-- results: card/{} -->\nold\n<!-- end results -->\nAfter.\n"


@pytest.mark.parametrize(
    "path", markdown.documents(course.ROOT), ids=lambda path: str(path.relative_to(course.ROOT))
)
def test_each_table_agrees_with_results(path):
    document = path.read_text(encoding="utf-8")
    assert document == tables.refreshed(document, course.ROOT / "results"), "run ./ladder plot"


@pytest.mark.parametrize("exercise", course.exercises(), ids=lambda exercise: exercise.name)
def test_each_exercise_shows_its_table(exercise):
    assert f"/{exercise.name} -->\n" in (exercise.folder / "README.md").read_text(encoding="utf-8")


def cells(document):
    return [
        [cell.strip() for cell in line.split("|")[1:-1]] for line in document.splitlines() if line[:2] == "| "
    ][2:]


def test_a_table_follows_the_results(write_results, tmp_path):
    write_results("day08_a", {"slow": 100, "copy": 1})
    write_results("day09_b", {"good": 2, "bad": None, "cub": 0.5, "copy": 0.4})
    document = tables.refreshed(MARKED.format("day09_b"), tmp_path / "results")
    assert cells(document) == [
        ["day 8: slow", "64", "100.000 ms", "10", "1.0%", ""],
        ["good", "64", "2.000 ms", "500", "20.0%", "25.0%"],
        ["bad", "64", "wrong", "", "", ""],
        ["cub (library)", "", "500.0 µs", "2,000", "80.0%", "100.0%"],
        ["copy (ceiling)", "", "400.0 µs", "2,500", "100.0%", "125.0%"],
    ]
    assert document.startswith("Before.\n") and document.endswith("After.\n")
    assert tables.refreshed(document, tmp_path / "results") == document

    write_results("day09_b", {"good": 2.1, "bad": None, "cub": 0.5, "copy": 0.4})
    assert tables.refreshed(document, tmp_path / "results") != document


def test_days_are_merged_by_case(write_results, tmp_path):
    write_results("day08_a", {"first": 4})
    write_results("day09_b", {"elsewhere": 1}, case="1000")
    write_results("day10_c", {"last": 2})
    [ladder] = ladders.across_days("reduce", results.load_folder(tmp_path / "results/card"))
    assert [step.label for step in ladder.steps] == ["day 8: first", "day 10: last"]


def test_only_the_cards_own_copy_is_the_ceiling(write_results):
    run = results.read(write_results("day02_a", {"rung": 1, "pcie": 50, "copy": None}))
    assert ladders.of_exercise(run, [run])[0].steps[0].share_of("ceiling") is None


def test_a_problem_with_no_ceiling_has_no_column_for_one(write_results, tmp_path):
    write_results("raytracer", {"bvh": 2.0})
    document = "<!-- results: card/raytracer -->\n<!-- end results -->"
    assert "| Rung | Block |     Time | GB/s |\n" in tables.refreshed(document, tmp_path / "results")


def test_plot_redraws_everything_and_names_what_is_stale(ladder, write_results, tmp_path):
    write_results("day08_reduce_atomic", {"atomic": 100, "copy": 1})
    write_results("day09_reduce_interleaved", {"interleaved": 2, "copy": 1})
    (tmp_path / "README.md").write_text(MARKED.format("overview"))
    (tmp_path / "plots.py").write_text("raise SystemExit('the user has a script of this name')")

    done = ladder("plot")
    assert done.returncode == 0
    assert "day08_reduce_atomic is stale" in done.stderr
    drawn = sorted(path.stem for path in (tmp_path / "plots/card").iterdir())
    assert drawn == ["day08_reduce_atomic", "day09_reduce_interleaved", "reduce"]
    document = (tmp_path / "README.md").read_text()
    assert cells(document)[8][1:] == ["2^28", "500", "500", "GB/s", "", "50.0%"]
    assert "CUDA 12.8, 2025-06-07" in document


def test_plot_leaves_a_document_alone_if_in_doubt(ladder, write_results, tmp_path):
    write_results("day08_a", {"atomic": 1})
    document = "<!-- results: card/reduce -->\nMy notes.\n" + MARKED.format("day08_a")
    (tmp_path / "README.md").write_text(document)
    done = ladder("plot")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "README.md: a results comment" in done.stderr
    assert (tmp_path / "README.md").read_text() == document


def test_a_local_run_is_charted_apart_from_the_recorded_ones(write_results, tmp_path, monkeypatch):
    monkeypatch.setenv("LADDER_HOME", str(tmp_path))
    redraw.redraw_after_run([write_results("day08_a", {"atomic": 1}, folder="local/card")])
    assert [path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("**/*.png")] == [
        "plots/local/card/day08_a.png"
    ]


def test_a_file_name_in_a_title_stays_text(write_results):
    run = results.load(write_results("day08_a", {"rung": 1}, case=r"$\frac{$ costs $5^^.png"))
    assert charts.ladder_chart(ladders.of_exercise(run, [run])).startswith(b"\x89PNG")


def amend(path, rungs, **fields):
    """Gives a made-up run other fields, and its named rungs others of theirs."""
    stored = json.loads(path.read_text()) | fields
    for rung in stored["cases"][0]["rungs"]:
        rung |= rungs.get(rung["name"], {})
    path.write_text(json.dumps(stored))
    return results.read(path)


@pytest.fixture
def product(write_results):
    work = {"flops": 10**12}
    peak = {"kind": "ceiling", "bytes": 0, "flops": 10**11, "block": None}
    return amend(
        write_results("day03_a", {"slow": 1000, "fast": 40, "peak": 2}),
        {"slow": work, "fast": work, "peak": peak},
        problem="matmul",
        score={"of": "flops", "unit": "TFLOP/s", "per_second": 1e12},
    )


def test_a_table_is_in_the_problems_own_unit(product):
    table = tables.ladder_table(ladders.of_exercise(product, [product])[0])
    assert "TFLOP/s | Of the FMA peak" in table
    assert cells(table)[1] == ["fast", "64", "40.000 ms", "25", "50.0%"]


def test_a_ceiling_of_other_work_has_the_problems_rate_and_no_time(write_results):
    run = amend(
        write_results("life", {"leap": 2, "copy": 1}),
        {"leap": {"bytes": 8 * 10**9, "items": 10**9}},
        score={"of": "items", "unit": "G cells/s", "per_second": 1e9},
    )
    assert cells(tables.ladder_table(ladders.of_exercise(run, [run])[0])) == [
        ["leap", "64", "2.000 ms", "500", "400.0%"],
        ["copy (ceiling)", "", "", "125", "100.0%"],
    ]


def test_the_roofline_has_measured_ceilings_and_only_kernels_that_stay_on_the_card(product, write_results):
    work = {"items": 250_000_000}
    path = write_results("day21_b", {"trip": 50, "first": 2, "best": 1, "copy": 0.5})
    memory_bound = amend(path, {"trip": work | {"ends_on_host": True}, "first": work, "best": work})
    assert roofline.of_device([memory_bound]) is None

    roof = roofline.of_device([product, memory_bound])
    assert (roof.roof(0.25), roof.roof(1000)) == (5e11, 5e13)
    assert roof.days == (roofline.Day(3, 1000, 1e12, 25e12), roofline.Day(21, 0.25, 125e9, 250e9))
    assert roofline.chart(roof).startswith(b"\x89PNG")


@pytest.fixture
def tensor_product(write_results):
    work = {"flops": 10**12}
    peak = {"kind": "ceiling", "bytes": 0, "flops": 10**12, "block": None}
    path = write_results("tensor", {"best": 2, "last": 4, "cub": 3, "tensor_peak": 1})
    score = {"of": "flops", "unit": "TFLOP/s", "per_second": 1e12}
    amend(path, {"best": work, "last": work, "cub": work, "tensor_peak": peak}, problem="tensor", score=score)
    standard = json.loads(path.read_text())["cases"][0]
    return amend(path, {}, cases=[standard, standard | {"series": "size", "x": 8}])


def test_tensor_cores_have_a_peak_of_their_own(product, tensor_product):
    assert "Of the tensor peak" in tables.ladder_table(
        ladders.of_exercise(tensor_product, [tensor_product])[0]
    )
    assert roofline.fastest_ceiling([product, tensor_product], "flops") == 5e13


def test_a_swept_product_is_held_against_the_library_with_its_losses(product, tensor_product):
    assert [shares for _, *shares in products.shares_of_library(tensor_product)] == [
        pytest.approx([0.75, 1.5])
    ]
    assert products.against_library_chart(tensor_product).startswith(b"\x89PNG")
    assert products.against_library_chart(product) is None


def test_the_climb_has_every_kind_of_product(product, tensor_product, write_results):
    assert products.climb([product]) == []
    runs = [product, results.read(write_results("day08_a", {"a": 2, "copy": 1})), tensor_product]
    kinds = products.climb(runs)
    names = [step.label for ladder in kinds for step in ladder.kernels]
    assert names == ["day 3: slow", "day 3: fast", "tensor: best", "tensor: last"]
    assert products.climb_chart(kinds).startswith(b"\x89PNG")
    assert products.roofline_chart(kinds, runs).startswith(b"\x89PNG")
    assert products.roofline_chart(kinds, [product, tensor_product]) is None


def test_the_card_starts_to_pay_where_it_stays_ahead(write_results):
    def case(name, cpu, card, trip):
        path = write_results("day21_a", {"cpu": cpu, "card": card, "trip": trip}, case=name)
        return amend(path, {"cpu": {"kind": "host"}}).cases[0]

    cases = [case("1", 2, 1, 9), case("2", 2, 3, 1), case("3", 4, 3, 9), case("4", 8, 3, 9)]
    assert sweeps.break_evens(cases) == ["card beats cpu from 3", "trip ends behind cpu"]


def test_a_rung_with_parts_gets_a_chart_of_them(write_results):
    path = write_results("boids", {"whole": 9, "split": 2})
    assert parts.parts_chart(results.read(path)) is None
    run = amend(path, {"split": {"parts": {"sort": 0.5, "find": 1.5}}})
    assert list(run.cases[0].rungs[1].parts.items()) == [("sort", 0.5), ("find", 1.5)]
    assert parts.parts_chart(run).startswith(b"\x89PNG")


def test_a_sweep_that_logs_memory_has_a_panel_for_it(write_results):
    def height(rung):
        path = write_results("lorenz", {"one": 1})
        case = json.loads(path.read_text())["cases"][0] | {"series": "size", "x": 100}
        run = amend(path, {"one": rung}, cases=[case], times_against="steps")
        return int.from_bytes(sweeps.sweep_chart(run, "size")[20:24], "big")

    assert height({"device_bytes": 1600}) > height({})


def test_a_ceilings_time_in_a_sweep_is_for_the_cases_own_work(write_results):
    path = write_results("attention", {"ours": 8, "tensor_peak": 3})
    changes = {"ours": {"flops": 1000}, "tensor_peak": {"kind": "ceiling", "flops": 500, "bytes": 0}}
    (case,) = amend(path, changes).cases
    assert [sweeps._microseconds(rung, case) for rung in case.rungs] == [8000, 6000]


def test_the_overview_has_every_exercise_and_each_further_loss(write_results, tmp_path):
    def case(name, best):
        path = write_results("day01_vecadd", {"first": 10, "best": best, "cub": 2, "copy": 1}, case=name)
        return json.loads(path.read_text())["cases"][0]

    cases = [case("wins", 1.6), case("wins too", 2), case("loses", 2.5)]
    amend(tmp_path / "results/card/day01_vecadd.json", {}, cases=cases)
    first, loss, *others = cells(tables.refreshed(MARKED.format("overview"), tmp_path / "results"))
    assert first == [
        "[day01_vecadd](../day01_vecadd/README.md)",
        "wins",
        "100",
        "625",
        "GB/s",
        "125.0%",
        "62.5%",
    ]
    assert loss == ["", "loses", "100", "400", "GB/s", "80.0%", "40.0%"]
    assert [row[1] for row in others] == ["not recorded"] * (len(course.exercises()) - 1)


def test_the_overview_adds_a_case_that_goes_far_better(write_results, tmp_path):
    paths = (
        write_results("day01_vecadd", {"best": time, "copy": 1}, case=f"{time}") for time in (100, 50, 2, 3)
    )
    cases = [json.loads(path.read_text())["cases"][0] for path in paths]
    amend(tmp_path / "results/card/day01_vecadd.json", {}, cases=cases)
    rows = cells(tables.refreshed(MARKED.format("overview"), tmp_path / "results"))
    assert [row[1] for row in rows[:3]] == ["100", "2", "not recorded"]


def test_days_are_listed_briefly():
    assert formats.days([13, 4, 8, 9, 10, 11, 12, 15, 16]) == "4, 8-13, 15, 16"


def test_the_overview_gives_no_share_of_a_copy_that_a_rung_passes_by_far(write_results, tmp_path):
    write_results("day01_vecadd", {"plain": 2, "fused_steps": 0.25, "copy": 1})
    first, *_ = cells(tables.refreshed(MARKED.format("overview"), tmp_path / "results"))
    assert first[2:] == ["500", "4,000", "GB/s", "", ""]


def test_with_no_ceiling_the_overview_still_shows_a_much_slower_case(write_results, tmp_path):
    def case(name, time):
        return json.loads(write_results("day01_vecadd", {"best": time}, case=name).read_text())["cases"][0]

    cases = [case("fast", 1), case("nearly", 1.5), case("slow", 3)]
    amend(tmp_path / "results/card/day01_vecadd.json", {}, cases=cases)
    rows = cells(tables.refreshed(MARKED.format("overview"), tmp_path / "results"))
    assert [row[1] for row in rows[:3]] == ["fast", "slow", "not recorded"]


@pytest.mark.parametrize(("second", "named"), [(None, "against cub,"), (1, "against the fastest library,")])
def test_a_chart_names_the_library_that_its_shares_are_of(write_results, monkeypatch, second, named):
    path = write_results("day", {"ours": 2, "other": second, "cub": 3})
    cases = [json.loads(path.read_text())["cases"][0] | {"series": "size", "x": 8}]
    work = {"flops": 10**9}
    rungs = {"ours": work, "other": work | {"kind": "library"}, "cub": work}
    run = amend(path, rungs, cases=cases, score={"of": "flops", "unit": "TFLOP/s", "per_second": 1e12})
    monkeypatch.setattr("plots.style.png", lambda figure: figure.texts[0].get_text())
    assert named in products.against_library_chart(run)


@pytest.fixture
def figures(monkeypatch):
    """Makes each chart return its figure, as it was saved."""
    png = style.png
    monkeypatch.setattr(style, "png", lambda figure: png(figure) and figure)


def readable_labels(axes):
    """The labels' boxes by their text. No box may touch another, a line or the edge of the figure."""
    boxes = [(text.get_text(), text.get_window_extent()) for text in axes.texts if text.get_text()]
    paths = [line.get_transform().transform_path(line.get_path()) for line in axes.lines]
    for (text, box), (other_text, other) in itertools.combinations(boxes, 2):
        assert not box.overlaps(other), f"{text} overlaps {other_text}"
    for text, box in boxes:
        assert not any(path.intersects_bbox(box, filled=False) for path in paths), f"a line crosses {text}"
        assert axes.figure.bbox.contains(*box.min) and axes.figure.bbox.contains(*box.max), text
    return {text.replace("\n", " "): box for text, box in boxes}


def with_libraries(path):
    """Each rung whose name starts with lib becomes a library."""
    names = [rung["name"] for rung in json.loads(path.read_text())["cases"][0]["rungs"]]
    return amend(path, {name: {"kind": "library"} for name in names if name.startswith("lib")})


@pytest.mark.parametrize("libraries", [(47, 81), (103, 661), (1500, 1640), (2800, 2950)])
def test_no_baseline_crosses_a_bars_label(write_results, figures, libraries):
    rates = {f"rung{rate}": rate for rate in (5, 64, 516, 654, 1450, 1555, 2604, 2900, 3100)}
    rates |= {"lib_a": libraries[0], "lib_b": libraries[1], "copy": 3000}
    times = {name: 1000 / rate for name, rate in rates.items()}
    run = with_libraries(write_results("a", times | {"bad": None}))
    (axes,) = charts.ladder_chart(ladders.of_exercise(run, [run])).axes
    assert (len(readable_labels(axes)), len(axes.lines)) == (10, 3)


def test_of_many_libraries_the_bars_have_only_the_fastest(write_results, figures):
    run = with_libraries(write_results("a", {"ours": 1, "lib_a": 4, "lib_b": 2, "lib_c": 5, "copy": 0.5}))
    (axes,) = charts.ladder_chart(ladders.of_exercise(run, [run])).axes
    assert [line.get_label() for line in axes.lines] == [
        "lib_b (fastest of 3 libraries): 500 GB/s",
        "copy (ceiling): 2,000 GB/s",
    ]


@pytest.fixture
def sweep(write_results, figures):
    """Takes each rung's time at each size, and gives the axes of the chart."""

    def draw(times, **fields):
        cases = []
        for power, column in enumerate(zip(*times.values()), 10):
            path = write_results("a", dict(zip(times, column)), case=f"uniform-2^{power}-2^24")
            with_libraries(path)
            cases.append(json.loads(path.read_text())["cases"][0] | {"series": "size", "x": 2**power})
        return sweeps.sweep_chart(amend(path, {}, cases=cases, **fields), "size").axes[0]

    return draw


def test_among_many_lines_the_first_and_each_winner_have_colours_of_their_own(sweep):
    kernels = {"first": (9, 9, 9), "small": (1, 3, None), "middle": (2, 1, 3), "large": (3, 3, 1)}
    losers = {f"loser{number}": (4, 4, 3 + number / 100) for number in range(8)}
    axes = sweep(kernels | losers | {"lib_a": (2, 2, 2), "lib_b": (3, 3, 3), "copy": (0.9, 0.9, 0.9)})
    colors = {line.get_label(): line.get_color() for line in axes.lines}
    in_color = {name: color for name, color in colors.items() if color != style.MUTED_COLOR}
    assert list(in_color) == [*kernels, "lib_a (library)", "copy (ceiling)"]
    assert len(set(in_color.values())) == len(in_color)
    boxes = readable_labels(axes)
    assert boxes.keys() == colors.keys()
    assert sorted(losers, key=lambda name: -boxes[name].y0) == list(losers)
    assert boxes["small"].x1 < axes.bbox.x1 < boxes["large"].x0


def test_five_lines_all_keep_their_colours(sweep):
    axes = sweep({f"rung{time}": (time, time) for time in range(1, 6)})
    assert len({line.get_color() for line in axes.lines} - {style.MUTED_COLOR}) == 5


def test_many_libraries_share_the_line_of_the_fastest_and_a_skipped_case_is_a_gap(sweep):
    ours, library = sweep(
        {"ours": (1, None, 1), "lib_a": (2, 5, 5), "lib_b": (4, 4, None), "lib_c": (8, 8, 1)}
    ).lines
    assert math.isnan(ours.get_ydata()[1])
    assert library.get_label() == "the fastest of 3 libraries at each point"
    assert list(library.get_ydata()) == [500, 250, 1000]


@pytest.mark.parametrize("slowest", [1.3, 4, 12, 90])
def test_a_short_log_scale_has_several_ticks(sweep, slowest):
    axes = sweep({"ours": (1.1, slowest)}, times_against="steps")
    low, high = axes.get_ylim()
    assert sum(low <= tick <= high for tick in axes.get_yticks()) >= 2


def test_labels_move_apart_no_further_than_they_must():
    assert labels.spread([10, 50, 50, 99, 100], [10] * 5, 0, 100) == [10, 45, 55, 85, 95]


def test_every_day_of_the_recorded_roofline_is_numbered(figures):
    roof = roofline.of_device(results.load_folder(course.ROOT / "results/h100-80gb-hbm3"))
    numbered = []
    for days in ", ".join(readable_labels(roofline.chart(roof).axes[0])).split(", "):
        first, _, last = days.partition("-")
        numbered += range(int(first), int(last or first) + 1)
    assert sorted(numbered) == sorted(day.number for day in roof.days)


def test_the_recorded_products_have_readable_labels(figures):
    runs = Archive().card(course.ROOT / "results/h100-80gb-hbm3").runs
    kinds = products.climb(runs)
    against = products.against_library_chart(kinds[0].source)
    for figure in (against, products.climb_chart(kinds), products.roofline_chart(kinds, runs)):
        assert readable_labels(figure.axes[0])
