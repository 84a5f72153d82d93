"""Arranges results as ladders: the rungs of one case in teaching order, for a chart or a table to show."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from common.launcher.results import Case, Results, Rung

TENSOR_PEAK = "tensor_peak"  # any other ceiling of flops is the FMA peak
_BASELINE_KINDS = ("library", "ceiling")


@dataclass(frozen=True)
class Step:
    rung: Rung
    case: Case  # which has the baselines that were timed beside it
    day: str = ""
    is_earlier: bool = False  # from an earlier day, for comparison
    prediction: str = ""  # If its time is one and no measurement, these words say so.

    @property
    def is_learners(self) -> bool:
        return self.rung.kind == "learner"

    @property
    def label(self) -> str:
        notes = ", ".join(filter(None, ["yours" * self.is_learners, self.prediction]))
        label = f"{self.rung.name} ({notes})" if notes else self.rung.label
        return f"{self.day}: {label}" if self.day else label

    def share_of(self, kind: str) -> float | None:
        """Its rate over that of the fastest library, or of the last ceiling, which is the card's own."""
        others = [rung for rung in self.case.rungs if rung.kind == kind]
        if kind == "ceiling" and others:
            others, of = others[-1:], others[-1].ceiling_of
        else:
            of = self.rung.score.of
        best = max((rung.per_second(of) for rung in others), default=0.0)
        return self.rung.per_second(of) / best if best and self.rung.per_second(of) else None


@dataclass(frozen=True)
class Ladder:
    source: Results
    case: Case
    steps: tuple[Step, ...]

    @property
    def baselines(self) -> list[Rung]:
        return [rung for rung in self.case.rungs if rung.kind in _BASELINE_KINDS and rung.median_ms]

    @property
    def yardsticks(self) -> list[Rung]:
        """The baselines that shares are taken of: the fastest library, and the card's own ceiling."""
        libraries = sorted(
            (rung for rung in self.baselines if rung.kind == "library"), key=lambda rung: rung.rate
        )
        ceilings = [rung for rung in self.case.rungs if rung.kind == "ceiling"]
        return [rung for rung in (*libraries[-1:], *ceilings[-1:]) if rung.median_ms]

    @property
    def kernels(self) -> list[Step]:
        """The course's own timed steps whose data stays on the GPU, unless every rung is a round trip."""
        timed = [step for step in _ours_timed(self.steps) if step.rung.kind != "host"]
        stays = any(step.rung.kind == "kernel" and not step.rung.ends_on_host for step in self.steps)
        return [step for step in timed if not (stays and step.rung.ends_on_host)]

    @property
    def best(self) -> Step:
        return max(self.kernels, key=lambda step: step.rung.rate)

    def rate_of(self, rung: Rung) -> float:
        """In the problem's unit, though a ceiling counts only its bytes or its flops."""
        if rung.rate or rung.kind != "ceiling" or not self.kernels:
            return rung.rate
        share = self.best.share_of("ceiling")
        return self.best.rung.rate / share if share else 0.0


def of_exercise(results: Results, same_device: Sequence[Results]) -> list[Ladder]:
    """A ladder for each standard case, which starts from the best rung of the problem's earlier days."""
    earlier = [
        run for run in same_device if run.problem == results.problem and run.exercise < results.exercise
    ]
    ladders = []
    for case in results.series("standard"):
        before = [step for run in earlier for step in _ours_timed(_steps(run, case.name))]
        lead = [replace(max(before, key=lambda step: step.rung.rate), is_earlier=True)] if before else []
        own = [replace(step, day="") for step in _steps(results, case.name)]
        ladders.append(Ladder(results, case, (*lead, *own)))
    return _timed(ladders)


def of_problem(problem: str, same_device: Sequence[Results]) -> list[Ladder]:
    """Every day's rungs on one ladder for each case, beside the last such day's baselines."""
    days = [run for run in same_device if run.problem == problem]
    last_with_case = {case.name: (run, case) for run in days for case in run.series("standard")}
    return _timed(
        [
            Ladder(last, case, tuple(step for run in days for step in _steps(run, name)))
            for name, (last, case) in last_with_case.items()
        ]
    )


def across_days(problem: str, same_device: Sequence[Results]) -> list[Ladder]:
    return [
        ladder for ladder in of_problem(problem, same_device) if len({step.day for step in ladder.steps}) > 1
    ]


def day_number(exercise: str) -> int | None:
    prefix = exercise.partition("_")[0]
    return int(prefix[3:]) if prefix[:3] == "day" and prefix[3:].isdecimal() else None


def day_label(exercise: str) -> str:
    return f"day {number}" if (number := day_number(exercise)) else exercise


def _steps(results: Results, case_name: str) -> list[Step]:
    day = day_label(results.exercise)
    cases = [case for case in results.series("standard") if case.name == case_name]
    return [Step(rung, case, day) for case in cases for rung in _in_teaching_order(case)]


def _in_teaching_order(case: Case) -> list[Rung]:
    """A learner's rung follows ours of the same name."""
    rungs = [rung for rung in case.rungs if rung.kind not in _BASELINE_KINDS]
    names = [rung.name for rung in rungs]
    return sorted(rungs, key=lambda rung: (names.index(rung.name), rung.kind == "learner"))


def _ours_timed(steps: Sequence[Step]) -> list[Step]:
    return [step for step in steps if step.rung.rate and not step.is_learners and not step.prediction]


def _timed(ladders: list[Ladder]) -> list[Ladder]:
    return [ladder for ladder in ladders if any(step.rung.rate for step in ladder.steps)]
