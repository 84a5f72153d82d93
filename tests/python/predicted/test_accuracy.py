"""The model's predictions, made now, against the times that a GPU recorded."""

import json

import accuracy
import pytest
import timings

from common.launcher import course
from common.launcher.predict import cards

CARD = cards.find("h100")
STORED = json.loads(accuracy.STORED.read_bytes())
REFRESH = "run python3 tests/prediction/accuracy.py"


@pytest.fixture(scope="module")
def predicted():
    return {file: accuracy.predict_kernels(file, CARD) for file in accuracy.timings_of(CARD)}


@pytest.mark.parametrize("group", [accuracy.HELD_OUT, accuracy.UNSEEN])
def test_kernels_that_it_was_not_tuned_on_are_predicted_well(predicted, group):
    points = [point for point in accuracy.kernel_points(CARD, predicted) if point.group == group]
    found = accuracy.accuracy_of(points)
    assert len(points) >= 40
    assert found.median_error <= 0.2 and found.within_factor >= 0.8 and found.in_order >= 0.95


def test_the_charts_predictions_are_current(predicted, is_recording_clang):
    if not is_recording_clang:
        pytest.skip("the stored predictions are of another clang's code")
    for file, times in predicted.items():
        assert times == pytest.approx(STORED[CARD.name]["kernels"][file], rel=0.05), REFRESH
    (day,) = course.select(["day18"])
    now = accuracy.predict_rungs(day, CARD)
    kept = STORED[CARD.name]["rungs"][day.name]
    assert [rung["predicted_ms"] for rung in now] == pytest.approx(
        [rung["predicted_ms"] for rung in kept], rel=0.05
    ), REFRESH


def test_the_docs_table_is_current():
    document = accuracy.DOCUMENT.read_text()
    assert accuracy.refreshed(document, STORED) == document, REFRESH


@pytest.mark.parametrize("card", accuracy.CARDS)
def test_the_times_are_those_of_todays_kernels(card):
    recorded = {file: timed["source_hash"] for file, timed in accuracy.timings_of(cards.find(card)).items()}
    assert recorded == {
        str(file.relative_to(timings.FOLDER)): timings.digest(file) for file in timings.programs()
    }
