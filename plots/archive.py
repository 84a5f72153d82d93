"""Finds the cards that have results, and reads their files."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from common.launcher import counters, course, progress, results
from common.launcher.counters import Profile
from common.launcher.fields import or_skipped
from common.launcher.results import Results


@dataclass(frozen=True)
class Card:
    name: str  # of its folder
    runs: tuple[Results, ...]  # in the course's order
    skipped: frozenset[str] = frozenset()  # exercises whose files could not be read
    is_local: bool = False


class Archive:
    """Reads each folder once, so that a bad file is named once however many charts and tables want it."""

    def __init__(self) -> None:
        self._exercises = {exercise.name for exercise in course.exercises()}
        self._exercises |= set(progress.own_lessons(progress.load()))
        self._cards: dict[Path, Card] = {}
        self._profiles: dict[Path, dict[str, Profile | None]] = {}

    def card(self, folder: Path) -> Card:
        if (key := folder.resolve()) not in self._cards:
            loaded = {path.stem: results.load(path) for path in self._files_in(folder)}
            runs = _in_order({name: run for name, run in loaded.items() if run})
            skipped = frozenset(name for name, run in loaded.items() if not run)
            self._cards[key] = Card(folder.name, runs, skipped, is_local=folder.parent.name == "local")
        return self._cards[key]

    def profiles(self, folder: Path) -> dict[str, Profile | None]:
        """By exercise, with None for a file that was skipped."""
        if (key := folder.resolve()) not in self._profiles:
            paths = self._files_in(folder / counters.FOLDER)
            self._profiles[key] = {path.stem: or_skipped(counters.read, path) for path in paths}
        return self._profiles[key]

    def recorded(self, roots: Sequence[Path]) -> list[Card]:
        """A later root's run replaces an earlier's. The card with the most exercises comes first."""
        found: dict[str, dict[str, Results]] = {}
        skipped: dict[str, frozenset[str]] = {}
        for card in (self.card(path) for root in roots for path in results.device_folders(root / "results")):
            found.setdefault(card.name, {}).update({run.exercise: run for run in card.runs})
            skipped[card.name] = skipped.get(card.name, frozenset()) | card.skipped
        cards = [Card(name, _in_order(runs), skipped[name]) for name, runs in found.items() if runs]
        return sorted(cards, key=lambda card: (-len(card.runs) - len(card.skipped), card.name))

    def _files_in(self, folder: Path) -> list[Path]:
        """An installation runs in any folder, whose results/ may hold other work of the user's."""
        return [
            path for path in results.files_in(folder) if path.stem in self._exercises or not course.INSTALLED
        ]


def in_course_order(exercises: Collection[str]) -> list[str]:
    """Any that the course does not have come last."""
    known = [exercise.name for exercise in course.exercises() if exercise.name in exercises]
    return [*known, *(name for name in exercises if name not in known)]


def _in_order(runs: Mapping[str, Results]) -> tuple[Results, ...]:
    return tuple(runs[name] for name in in_course_order(runs))
