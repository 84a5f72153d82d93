"""Reads the results files that the exercises write (format 1, described in docs/results.md)."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from .fields import Fields, or_skipped, read_file

FORMAT = 1


@dataclass(frozen=True)
class Score:
    """The rate by which a problem's rungs are compared. A file that names none is in GB/s."""

    of: str = "bytes"
    unit: str = "GB/s"
    per_second: float = 1e9


@dataclass(frozen=True)
class Span:
    """A copy or a kernel on a rung's timeline."""

    name: str
    stream: int
    start_ms: float
    end_ms: float


@dataclass(frozen=True)
class Rung:
    name: str
    kind: str
    status: str
    median_ms: float | None
    work: Mapping[str, int]  # its bytes, flops and items
    block: int | None
    ends_on_host: bool
    score: Score
    parts: Mapping[str, float] = field(default_factory=dict)  # milliseconds, in the order that they ran
    device_bytes: int = 0
    timeline: tuple[Span, ...] = ()

    @property
    def label(self) -> str:
        return self.name if self.kind == "kernel" else f"{self.name} ({self.kind})"

    @property
    def ceiling_of(self) -> str:
        """A ceiling is a copy or arithmetic alone, whatever the problem is scored in."""
        return "flops" if self.work["flops"] else "bytes"

    def per_second(self, of: str) -> float:
        """0 if the rung was not timed."""
        return 1000 * self.work[of] / self.median_ms if self.median_ms else 0.0

    @property
    def rate(self) -> float:
        """In the score's unit."""
        return self.per_second(self.score.of) / self.score.per_second


@dataclass(frozen=True)
class Panel:
    x_label: str
    y_label: str
    curves: Mapping[str, list[tuple[float, float]]]


@dataclass(frozen=True)
class Case:
    name: str
    series: str
    x: int
    source_hash: str
    date: str
    toolkit: str
    rungs: tuple[Rung, ...]
    panels: tuple[Panel, ...] = ()


@dataclass(frozen=True)
class Results:
    exercise: str
    problem: str
    title: str
    date: str
    backend: str
    device: str
    score: Score
    cases: tuple[Case, ...]
    times_against: str = ""  # if its sweeps show times, what to call their size

    def series(self, name: str) -> list[Case]:
        return [case for case in self.cases if case.series == name]

    def as_last_run(self) -> Results:
        """Custom cases take the standard ones' place. They are newer, since a standard run removes them."""
        if not (custom := self.series("custom")):
            return self
        sweeps = [case for case in self.cases if case.series not in ("standard", "custom")]
        return replace(self, cases=(*(replace(case, series="standard") for case in custom), *sweeps))


def read(path: Path) -> Results:
    return read_file(path, FORMAT, lambda stored: _parse(path.stem, stored))


def load(path: Path) -> Results | None:
    """Like read, but it names a bad file and goes on without it."""
    return or_skipped(read, path)


def load_folder(folder: Path) -> list[Results]:
    return [results for path in files_in(folder) if (results := load(path))]


def files_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.json"))


def device_folders(results_folder: Path) -> list[Path]:
    return sorted(folder for folder in results_folder.glob("*") if folder.is_dir() and folder.name != "local")


def _parse(exercise: str, file: Fields) -> Results:
    device = file.child("device")
    score = _parse_score(file.child("score")) if "score" in file else Score()
    return Results(
        exercise=exercise,
        problem=file.text("problem"),
        title=file.text("title"),
        date=file.text("date"),
        backend=device.text("backend"),
        device=device.text("name"),
        score=score,
        cases=tuple(_parse_case(case, file, score) for case in file.children("cases")),
        times_against=file.text("times_against", ""),
    )


def _parse_score(score: Fields) -> Score:
    if not (per_second := score.number("per_second")):
        raise ValueError("its score's per_second is 0")
    return Score(score.choice("of", "bytes", "flops", "items"), score.text("unit"), per_second)


def _parse_case(case: Fields, file: Fields, score: Score) -> Case:
    """A case that does not say which run it is from is from the file's."""
    return Case(
        name=case.text("name"),
        series=case.text("series"),
        x=case.count("x", 0),
        source_hash=case.text("source_hash", file.text("source_hash", "")),
        date=case.text("date", file.text("date")),
        toolkit=case.text("toolkit", file.child("device").text("toolkit")),
        rungs=tuple(_parse_rung(rung, score) for rung in case.children("rungs")),
        panels=tuple(map(_parse_panel, case.children("panels"))) if "panels" in case else (),
    )


def _parse_rung(rung: Fields, score: Score) -> Rung:
    """What was too short for the clock counts as not timed."""
    parts = rung.child("parts").each(Fields.number) if "parts" in rung else {}
    return Rung(
        name=rung.text("name"),
        kind=rung.choice("kind", "kernel", "host", "library", "ceiling", "learner"),
        status=rung.choice("status", "ok", "wrong", "skipped"),
        median_ms=rung.number("median_ms", 0) or None,
        work={"bytes": rung.count("bytes"), **{of: rung.count(of, 0) for of in ("flops", "items")}},
        block=rung.count("block", 0) or None,
        ends_on_host=rung.flag("ends_on_host"),
        score=score,
        parts=parts if any(parts.values()) else {},
        device_bytes=rung.count("device_bytes", 0),
        timeline=tuple(map(_parse_span, rung.children("timeline"))) if "timeline" in rung else (),
    )


def _parse_span(span: Fields) -> Span:
    return Span(span.text("name"), span.count("stream"), span.number("start_ms"), span.number("end_ms"))


def _parse_panel(panel: Fields) -> Panel:
    xs = panel.samples("x")
    curves = {name: list(zip(xs, ys)) for name, ys in panel.child("curves").each(Fields.samples).items()}
    return Panel(panel.text("x_label"), panel.text("y_label"), curves)
