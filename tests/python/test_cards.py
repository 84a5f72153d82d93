"""Several cards side by side."""

import pytest

from plots import card_charts, matching
from plots.archive import Archive

DAY, NEXT_DAY = "day08_reduce_atomic", "day09_reduce_interleaved"


@pytest.fixture
def compare(tmp_path):
    return lambda: matching.of_cards(Archive().recorded([tmp_path]))


def test_the_card_with_most_results_comes_first_and_only_shared_exercises_are_drawn(write_results, compare):
    write_results(DAY, {"atomic": 1}, folder="a")
    write_results(DAY, {"atomic": 4}, folder="b")
    write_results(NEXT_DAY, {"interleaved": 1}, folder="b")
    [comparison] = compare()
    assert comparison.exercise == DAY
    rates = {entrant.label: rate for entrant, rate in comparison.headline.bests.items()}
    assert list(rates.items()) == [("Card (b)", 250), ("Card (a)", 1000)]


def test_a_rung_that_one_card_lacks_keeps_its_place(write_results, compare):
    write_results(DAY, {"first": 3, "last": 1, "cub": 1, "copy": 1}, folder="a")
    write_results(DAY, {"first": None, "middle": 2, "last": 1}, folder="b")
    [comparison] = compare()
    assert comparison.headline.rungs == ["first", "middle", "last"]
    assert card_charts.exercise_chart(comparison).startswith(b"\x89PNG")


def test_a_case_that_shrank_is_not_held_against_the_full_one(write_results, compare):
    write_results(DAY, {"atomic": 1}, folder="large")
    write_results(DAY, {"atomic": 1}, folder="small", case="2^26")
    [comparison] = compare()
    assert [(match.case, len(match.ladders)) for match in comparison.matches] == [("2^28", 1), ("2^26", 1)]
    assert card_charts.exercise_chart(comparison).startswith(b"\x89PNG")
    assert card_charts.summary_chart([comparison]) is None


def test_the_learners_shrunken_case_is_kept_for_the_summary_to_name(write_results, tmp_path):
    write_results(DAY, {"atomic": 1})
    folder = write_results(DAY, {"atomic": 1}, folder="local/mine", case="2^26").parent
    [comparison] = matching.of_local_card(Archive().card(folder), Archive().recorded([tmp_path]))
    assert (comparison.exercise, comparison.matches, comparison.headline) == (DAY, (), None)


def test_plot_draws_recorded_cards_together_and_the_learners_beside_them(ladder, write_results, tmp_path):
    for folder in ("a", "b", "local/mine"):
        write_results(DAY, {"atomic": 2, "copy": 1}, folder=folder)
    write_results(NEXT_DAY, {"interleaved": 1}, folder="local/mine", case="999")
    assert ladder("plot").returncode == 0
    for folder in ("plots/cards", "plots/local/mine/cards"):
        assert sorted(path.stem for path in (tmp_path / folder).iterdir()) == [DAY, "summary"]


def test_no_line_crosses_a_bars_label(write_results, compare, monkeypatch):
    write_results(DAY, {"slow": 2.1, "fast": 1, "cub": 2, "copy": 0.95}, folder="a")
    write_results(DAY, {"slow": 2.2, "fast": 1.1, "cub": 1.9, "copy": 0.8}, folder="b")
    [comparison] = compare()
    monkeypatch.setattr("plots.style.png", lambda figure: figure.axes[0])
    for axes in (card_charts.exercise_chart(comparison), card_charts.summary_chart([comparison])):
        lines = [line.get_window_extent().x0 for line in axes.lines if len(line.get_xdata()) == 2]
        boxes = [text.get_window_extent() for text in axes.texts]
        assert lines and boxes and not any(box.containsx(x) for box in boxes for x in lines)
