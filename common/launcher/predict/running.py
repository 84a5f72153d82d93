"""Builds a program with the timing model in it, and runs it."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .. import atomic
from ..explain import sources
from ..explain.supervision import most_seconds, run_limited, seconds_in
from ..lessons.lesson import Lesson
from ..programs import with_clang
from ..programs.request import Request
from ..programs.with_clang import Built
from .cards import Card
from .report import Report, parse_sections

_PATIENCE_WITH_LESSONS = 10  # times that with a program, since each rung and case is a program's worth


@dataclass(frozen=True)
class Order:
    card: Card
    is_lesson: bool = False
    uses_fast_math: bool = False
    card_mib: int | None = None  # A lesson's cases are halved until they fit.
    # The time for running the blocks outside the samples, whose results later launches may need.
    whole_seconds: float = field(default_factory=lambda: seconds_in("LADDER_PREDICT_SECONDS", 10))

    @staticmethod
    def of(subject: Lesson | Request, card: Card) -> Order:
        request = subject.given if isinstance(subject, Lesson) else subject
        return Order(card, isinstance(subject, Lesson), bool(request.values("-use_fast_math")))

    def as_json(self) -> str:
        """For common/simulator/prediction/report.cpp."""
        constants: dict[str, object] = {**self.card.constants, "uses_fast_math": self.uses_fast_math}
        for table in ("instructions", "depth"):
            entries = (name for name in self.card.constants if name.startswith(f"{table}."))
            constants[table] = {name.partition(".")[2]: constants[name] for name in entries}
        # A rung's launches are steps of one job, and far more alike than those of a program may be.
        sampling = (1 + self.whole_seconds) / (40 if self.is_lesson else 4)
        return json.dumps({"card": constants, "seconds": self.whole_seconds, "sampling_seconds": sampling})


def compile_program(request: Request) -> Built:
    for source in request.sources:  # A file that is no source is refused before any library is built.
        sources.read_lines(source)
    return with_clang.compile_predicted(request, with_clang.simulator_libraries(for_tracing=True))


def compile_lesson(lesson: Lesson) -> Built:
    is_full_size = has_smaller_sizes(lesson)
    request = lesson.request(*[("-D", "LADDER_FULL_SIZE")] * is_full_size)
    return with_clang.compile_predicted(request, lesson.simulator_libraries(is_full_size))


def has_smaller_sizes(lesson: Lesson) -> bool:
    """Whether the lesson picks other sizes in the simulator than on a GPU."""
    return any(b"on_gpu" in path.read_bytes() for path in lesson.all_files())


def run(program: Path, arguments: Sequence[str], order: Order, kept: Path | None = None) -> Report:
    """The file `kept` takes the report of a good run."""
    environment = {"LADDER_CARD_MIB": str(order.card_mib)} if order.card_mib else {}
    limit = (most_seconds() + order.whole_seconds) * (_PATIENCE_WITH_LESSONS if order.is_lesson else 1)
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "order.json").write_text(order.as_json())
        Path(scratch, "report.json").write_text("[]")
        ending = run_limited([str(program), *arguments], {**environment, "LADDER_PREDICT": scratch}, limit)
        stored = Path(scratch, "report.json").read_bytes()
    if kept and ending.status == 0:
        atomic.replace(kept, stored)
    return Report(order.card, parse_sections(stored), ending)
