"""python3 tests/prediction/accuracy.py [kernels] [NAME...] [CARD]: holds predictions against recorded times.

It predicts the learners' kernels and the named exercises, or else everything, for that card or for both.
predicted.json keeps the predictions, from which it redraws the chart and the table of docs/predict.md.
"""

import itertools
import json
import os
import re
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import timings
from matplotlib.figure import Figure

from common.launcher import atomic, course, markdown, results
from common.launcher.lessons.lesson import Lesson
from common.launcher.predict import as_json, calibration, cards, running
from common.launcher.programs.request import Request
from plots import style

CARDS = ("h100", "h200")
STORED = timings.FOLDER / "predicted.json"
DOCUMENT = course.ROOT / "docs" / "predict.md"
TUNING, HELD_OUT, UNSEEN = "Kernels used for tuning", "Kernels held out", "Kernels written blind"
RUNGS, UNSURE = "Rungs", "Rungs marked unsure"


@dataclass(frozen=True)
class Point:
    group: str
    family: str
    name: str
    measured: float
    predicted: float

    @property
    def factor(self):
        return max(self.predicted / self.measured, self.measured / self.predicted)


@dataclass(frozen=True)
class Accuracy:
    median_error: float
    within_factor: float  # of 1.5
    in_order: float  # of the pairs whose measured times differ by that factor or more
    in_order_in_family: float


def accuracy_of(points):
    def in_order(pairs):
        return statistics.mean([fast.predicted < slow.predicted for fast, slow in pairs] or [1])

    pairs = [(a, b) for a, b in itertools.permutations(points, 2) if 1.5 * a.measured <= b.measured]
    return Accuracy(
        statistics.median(abs(point.predicted / point.measured - 1) for point in points),
        statistics.mean(point.factor <= 1.5 for point in points),
        in_order(pairs),
        in_order((a, b) for a, b in pairs if a.family == b.family),
    )


def timings_of(card):
    path = timings.timings_file(card.device)
    return json.loads(path.read_bytes())["files"] if path.exists() else {}


def predict_kernels(file, card):
    """No launch of these programs needs another's results, so the samples are enough."""
    program = running.compile_program(Request([timings.FOLDER / file])).program
    (section,) = running.run(program, [], running.Order(card, whole_seconds=0)).sections
    return {kernel.name: as_json.describe_kernel(kernel, card)["predicted_ms"] for kernel in section.kernels}


def kernel_points(card, predicted):
    """In each family, every second launch is held out."""
    for file, timed in timings_of(card).items():
        for place, (name, ms) in enumerate(timed["median_ms"].items()) if file in predicted else ():
            group = UNSEEN if file.startswith("unseen/") else (TUNING, HELD_OUT)[place % 2]
            yield Point(group, file, name, ms, predicted[file][name])


def recorded_runs(card):
    folder = course.ROOT / "results" / calibration.name_of(card.device)
    return {run.exercise: run for run in results.load_folder(folder)}


def predict_rungs(exercise, card):
    program = running.compile_lesson(Lesson.of(exercise)).program
    return [
        as_json.describe_rung(rung)
        for rung in running.run(program, [], running.Order(card, is_lesson=True)).rungs
    ]


def timed_rungs(run):
    cases = run.series("standard")
    return {
        (case.name, rung.name): rung.median_ms
        for case in cases
        for rung in case.rungs
        if rung.kind == "kernel" and rung.median_ms
    }


def rung_points(card, predicted):
    for exercise, run in recorded_runs(card).items():
        measured = timed_rungs(run)
        for rung in predicted.get(exercise, []):
            if (ms := measured.get((rung["case"], rung["name"]))) and rung["predicted_ms"]:
                family = f"{run.problem} {rung['case']}"
                yield Point(
                    UNSURE if rung["doubt"] else RUNGS, family, rung["name"], ms, rung["predicted_ms"]
                )


def points_by_card(stored):
    found = {cards.find(name).called: (cards.find(name), stored[name]) for name in CARDS}
    return {
        device: [*kernel_points(card, own["kernels"]), *rung_points(card, own["rungs"])]
        for device, (card, own) in found.items()
    }


def table(stored):
    rows, notes = [], []
    for name, (device, points) in zip(CARDS, points_by_card(stored).items()):
        for group in (HELD_OUT, UNSEEN, TUNING, RUNGS, UNSURE):
            if chosen := [point for point in points if point.group == group]:
                figures = (f"{share:.0%}" for share in vars(accuracy_of(chosen)).values())
                rows.append([f"{name.upper()}: {group.lower()}", str(len(chosen)), *figures])
        recorded = sum(len(timed_rungs(run)) for run in recorded_runs(cards.find(name)).values())
        predicted = sum(point.group in (RUNGS, UNSURE) for point in points)
        notes.append(f"{predicted} of the {recorded} rungs recorded on the {device}")
    header = ["", "Count", "Median error", "Within 1.5 times", "Pairs in order", "Pairs of one family"]
    return f"{markdown.table(header, rows)}\n\nThere is a prediction for {', and for '.join(notes)}."


def chart(stored):
    colors = dict(
        zip((HELD_OUT, UNSEEN, RUNGS, TUNING, UNSURE), (*style.KERNEL_COLORS[:3], "#aaaaaa", "#e69f00"))
    )
    by_card = points_by_card(stored)
    times = [
        ms for points in by_card.values() for point in points for ms in (point.measured, point.predicted)
    ]
    low, high = min(times) / 2, 2 * max(times)
    figure = Figure(figsize=(1.4 * style.WIDTH_INCHES, 6.4), layout="constrained")
    for axes, (device, points) in zip(figure.subplots(1, len(by_card), sharey=True), by_card.items()):
        band = [low / 1.5, high / 1.5], [low * 1.5, high * 1.5]
        axes.fill_between([low, high], *band, color="#ececec", label="Within 1.5 times")
        for group, color in reversed(colors.items()):
            xs, ys = (
                [getattr(p, of) for p in points if p.group == group] for of in ("measured", "predicted")
            )
            axes.scatter(xs, ys, 14, "none" if group == UNSURE else color, edgecolors=color, label=group)
        sure = [point for point in points if point.group != UNSURE]
        for point in sorted(sure, key=lambda point: -point.factor)[:4]:
            axes.annotate(
                point.name, (point.measured, point.predicted), (5, -3), textcoords="offset points", size=7
            )
        axes.set(
            xscale="log",
            yscale="log",
            xlim=(low, high),
            ylim=(low, high),
            title=device,
            xlabel="Measured, in ms",
        )
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter("{x:,g}")
    figure.axes[0].set_ylabel("Predicted with no GPU, in ms")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    figure.suptitle(
        "Predicted against measured time, for learners' kernels and the recorded rungs at their full sizes"
    )
    return style.png(figure)


def refreshed(document, stored):
    return re.sub(
        r"(?s)(?<=<!-- accuracy -->\n).*?(?=<!-- end accuracy -->)", lambda _: f"{table(stored)}\n", document
    )


def main(names):
    stored = json.loads(STORED.read_bytes()) if STORED.exists() else {}
    chosen_cards = [name for name in names if name in CARDS] or CARDS
    names = [name for name in names if name not in CARDS]
    exercises = course.select([name for name in names or ["all"] if name != "kernels"])
    with ThreadPoolExecutor(min(os.cpu_count(), 2)) as pool:  # A lesson's case may take gigabytes.
        for card in map(cards.find, chosen_cards):
            own = stored.setdefault(card.name, {"kernels": {}, "rungs": {}})
            files = list(timings_of(card)) if "kernels" in names or not names else []
            own["kernels"].update(zip(files, pool.map(predict_kernels, files, itertools.repeat(card))))
            chosen = [exercise for exercise in exercises if exercise.name in recorded_runs(card)]
            predicted = pool.map(predict_rungs, chosen, itertools.repeat(card))
            own["rungs"].update(zip((exercise.name for exercise in chosen), predicted))
    atomic.replace(STORED, f"{json.dumps(stored, indent=1)}\n".encode())
    atomic.replace(DOCUMENT.with_suffix(".png"), chart(stored))
    atomic.replace(DOCUMENT, refreshed(DOCUMENT.read_text(encoding="utf-8"), stored).encode())
    print(table(stored))


if __name__ == "__main__":
    main(sys.argv[1:])
