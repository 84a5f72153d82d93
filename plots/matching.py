"""Pairs the results of several cards, by exercise, case and rung."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from common.launcher.results import Score

from . import ladders
from .archive import Card, in_course_order
from .ladders import Ladder


@dataclass(frozen=True, order=True)
class Entrant:
    """A card as the charts show it. Its place among all the cards keeps its colour the same in each."""

    place: int
    label: str
    is_local: bool


@dataclass(frozen=True)
class Match:
    """One case, on the cards that timed it. A case that was scaled to fit has another name."""

    case: str
    ladders: Mapping[Entrant, Ladder]  # in the cards' order

    @property
    def rungs(self) -> list[str]:
        """Those that any card tried, in order: one that the earlier cards lack follows its predecessor."""
        merged: list[str] = []
        for ladder in self.ladders.values():
            position = 0
            for label in (step.label for step in ladder.steps):
                if label not in merged:
                    merged.insert(position, label)
                position = merged.index(label) + 1
        steps = [step for ladder in self.ladders.values() for step in ladder.steps]
        tried = {step.label for step in steps if step.rung.status != "skipped"}
        return [label for label in merged if label in tried]

    @property
    def bests(self) -> dict[Entrant, float]:
        """The rate of each card's best kernel."""
        return {entrant: ladder.best.rung.rate for entrant, ladder in self.ladders.items() if ladder.kernels}

    @property
    def unit(self) -> str:
        return next(iter(self.ladders.values())).source.score.unit


@dataclass(frozen=True)
class Comparison:
    exercise: str
    title: str
    entrants: tuple[Entrant, ...]  # the cards that timed any case of it
    matches: tuple[Match, ...]

    @property
    def headline(self) -> Match | None:
        """The first of the cases that the most cards have a kernel for, if two have."""
        shared = [match for match in self.matches if len(match.bests) > 1]
        return max(shared, key=lambda match: len(match.bests), default=None)


def of_cards(cards: Sequence[Card]) -> list[Comparison]:
    """For each exercise that at least two of them have timed."""
    timed: dict[str, dict[Entrant, list[Ladder]]] = {}
    for entrant, card in _entrants(cards).items():
        for run in card.runs:
            if own := ladders.of_exercise(run, [run]):
                timed.setdefault(run.exercise, {})[entrant] = own
    return [_compare(name, timed[name]) for name in in_course_order(timed) if len(timed[name]) > 1]


def of_local_card(local: Card, recorded: Sequence[Card]) -> list[Comparison]:
    """Only the cases that it has in common with a recorded card, since the others are not the learner's."""

    def is_shared(match: Match) -> bool:
        return len(match.ladders) > 1 and any(entrant.is_local for entrant in match.ladders)

    return [
        replace(comparison, matches=tuple(filter(is_shared, comparison.matches)))
        for comparison in of_cards([*recorded, local])
        if any(entrant.is_local for entrant in comparison.entrants)
    ]


def _entrants(cards: Sequence[Card]) -> dict[Entrant, Card]:
    with_runs = [card for card in cards if card.runs]
    labels = [card.runs[0].device + " (yours)" * card.is_local for card in with_runs]
    return {
        Entrant(place, label if labels.count(label) == 1 else f"{label} ({card.name})", card.is_local): card
        for place, (label, card) in enumerate(zip(labels, with_runs))
    }


def _compare(exercise: str, by_card: Mapping[Entrant, Sequence[Ladder]]) -> Comparison:
    cases: dict[tuple[str, Score], dict[Entrant, Ladder]] = {}  # rates in two units share no axis
    for entrant, own in by_card.items():
        for ladder in own:
            cases.setdefault((ladder.case.name, ladder.source.score), {})[entrant] = ladder
    matches = tuple(Match(name, of_case) for (name, _), of_case in cases.items())
    title = next(iter(by_card.values()))[0].source.title
    return Comparison(exercise, title, tuple(by_card), matches)
