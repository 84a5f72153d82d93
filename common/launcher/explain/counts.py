"""What the tracer counted, by kernel and by line."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..programs.ir import Span
from . import names
from .program import Program

GLOBAL, SHARED = ("global_load", "global_store"), ("shared_load", "shared_store")
ATOMIC = ("global_atomic", "shared_atomic")
MOST_STEPS = 32


class Measure(NamedTuple):
    """A total that a budget may limit."""

    access_kinds: tuple[str, ...]
    is_cost: bool  # what they cost, and not how many they are
    meaning: str

    def of(self, tally: Tally) -> int:
        return tally.cost if self.is_cost else tally.requests


MEASURES = {
    "requests": Measure(GLOBAL, False, "requests to global memory"),
    "sectors": Measure(GLOBAL, True, "sectors"),
    "shared": Measure(SHARED, False, "requests to shared memory"),
    "conflicts": Measure(SHARED, True, "bank conflicts"),
    "divergence": Measure(("branch",), True, "divergent branches"),
    "barriers": Measure(("barrier",), False, "waits at __syncthreads()"),
    "atomics": Measure(ATOMIC, True, "atomic operations"),
    "global_atomics": Measure(("global_atomic",), True, "atomic operations in global memory"),
}
# A budget may also limit this. It counts a whole rung's launches and copies, and is not for 32 elements.
CRITICAL_PATH = "critical_path"
BUDGETED = (*MEASURES, CRITICAL_PATH)


@dataclass(frozen=True)
class Request:
    """One warp's."""

    addresses: list[int | None]  # by lane; for a branch, the way that each goes
    bytes: int
    lanes_per_pass: int
    cost: int
    ideal: int
    block: list[int]
    warp: int
    order: int = 0  # among all the requests of its launch
    array_start: int = 0  # This and the next are of the array that its first lane uses.
    array_bytes: int = 0
    launch: int = 0  # Only a step knows its launch.

    @property
    def position(self) -> tuple[int, ...]:
        """Steps go warp by warp, and each warp's are in the order in which it made them."""
        return (self.launch, *reversed(self.block), self.warp, self.order)

    @property
    def lanes(self) -> dict[int, int]:
        return {lane: address for lane, address in enumerate(self.addresses) if address is not None}


@dataclass(frozen=True)
class Tally:
    """The cost is in sectors, conflicts, atomic operations, constant addresses, or divergent branches."""

    requests: int = 0
    cost: int = 0
    ideal: int = 0
    worst: Request | None = None
    steps: tuple[Request, ...] = ()  # the first requests, if the tracer was asked for them

    def __add__(self, other: Tally) -> Tally:
        examples = [tally.worst for tally in (self, other) if tally.worst]
        worst = max(examples, key=lambda request: request.cost - request.ideal, default=None)
        sums = (self.requests + other.requests, self.cost + other.cost, self.ideal + other.ideal)
        return Tally(*sums, worst, _first_steps([*self.steps, *other.steps]))


def _first_steps(steps: list[Request]) -> tuple[Request, ...]:
    """One line may be many instructions, as in an unrolled loop. This puts their requests back in order."""
    return tuple(sorted(steps, key=lambda step: step.position)[:MOST_STEPS])


class Subject(NamedTuple):
    """What a tally is of."""

    file: Path
    line: int
    access_kind: str
    array: str  # in backticks if it has a name


@dataclass
class Kernel:
    span: Span
    symbol: str = ""
    launches: int = 0
    blocks: int = 0
    traced_blocks: int = 0
    traced_warps: int = 0
    has_block_cut_short: bool = False
    has_stopped: bool = False  # at a fault
    tallies: dict[Subject, Tally] = field(default_factory=dict)
    functions: list[Span] = field(default_factory=list)  # in which it touched memory or split a warp

    @property
    def is_sampled(self) -> bool:
        return not self.has_stopped and (self.traced_blocks < self.blocks or self.has_block_cut_short)

    def total(self, *access_kinds: str) -> Tally:
        return sum(
            (tally for subject, tally in self.tallies.items() if subject.access_kind in access_kinds), Tally()
        )

    def by_line(self) -> dict[tuple[Path, int], dict[Subject, Tally]]:
        lines: dict[tuple[Path, int], dict[Subject, Tally]] = {}
        for subject, tally in self.tallies.items():
            lines.setdefault((subject.file, subject.line), {})[subject] = tally
        return lines

    def add(self, stored: Mapping[str, Any], program: Program) -> None:
        self.launches += stored["launches"]
        self.blocks += stored["blocks"]
        self.traced_blocks += stored["traced_blocks"]
        self.traced_warps += stored["traced_warps"]
        self.has_block_cut_short |= stored["has_block_cut_short"]
        self.has_stopped |= stored["has_stopped"]
        for entry in sorted(stored["tallies"], key=lambda entry: (entry["site"], entry["access_kind"])):
            if not (site := program.sites.get(entry["site"])):
                continue
            array = names.fill_in(names.of_access(entry, stored, program), program, self.span)
            subject = Subject(site.file, site.line, entry["access_kind"], array)
            steps = tuple(Request(**step) for step in entry.get("steps", ()))
            tally = Tally(entry["requests"], entry["cost"], entry["ideal"], Request(**entry["worst"]), steps)
            self.tallies[subject] = self.tallies.get(subject, Tally()) + tally
            if (array or tally.cost) and site.function not in self.functions:
                self.functions.append(site.function)


def gather_kernels(stored: Iterable[Mapping[str, Any]], program: Program) -> list[Kernel]:
    """One for each `__global__` function, in the order of the source."""
    kernels: dict[str, Kernel] = {}
    for entry in stored:
        if function := program.functions.get(entry["symbol"]):
            kernels.setdefault(function.symbol, Kernel(function.span, function.symbol)).add(entry, program)
    return sorted(kernels.values(), key=lambda kernel: (kernel.span.file, kernel.span.lines.start))


def total(kernels: Iterable[Kernel], *access_kinds: str) -> Tally:
    return sum((kernel.total(*access_kinds) for kernel in kernels), Tally())


def measures(kernels: list[Kernel]) -> dict[str, int]:
    return {name: measure.of(total(kernels, *measure.access_kinds)) for name, measure in MEASURES.items()}
