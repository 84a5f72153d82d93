"""What the tracer counted, by kernel and by line."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from .instrument import Site, Span

GLOBAL, SHARED = ("global_load", "global_store"), ("shared_load", "shared_store")
ATOMIC = ("global_atomic", "shared_atomic")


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

    @property
    def lanes(self) -> dict[int, int]:
        return {lane: address for lane, address in enumerate(self.addresses) if address is not None}


@dataclass(frozen=True)
class Tally:
    """The cost is in sectors, conflicts, atomic operations, constant addresses, or branches that split."""

    requests: int = 0
    cost: int = 0
    ideal: int = 0
    worst: Request | None = None

    def __add__(self, other: Tally) -> Tally:
        examples = [tally.worst for tally in (self, other) if tally.worst]
        worst = max(examples, key=lambda request: request.cost - request.ideal, default=None)
        return Tally(self.requests + other.requests, self.cost + other.cost, self.ideal + other.ideal, worst)


@dataclass
class Kernel:
    span: Span
    launches: int = 0
    blocks: int = 0
    traced_blocks: int = 0
    traced_warps: int = 0
    has_block_cut_short: bool = False
    lines: dict[Site, dict[str, Tally]] = field(default_factory=dict)  # and then by deed

    @property
    def is_sampled(self) -> bool:
        return self.traced_blocks < self.blocks or self.has_block_cut_short

    def total(self, *deeds: str) -> Tally:
        return sum(
            (tally for line in self.lines.values() for deed, tally in line.items() if deed in deeds), Tally()
        )

    def add(self, stored: Mapping[str, Any], sites: Mapping[int, Site]) -> None:
        self.launches += stored["launches"]
        self.blocks += stored["blocks"]
        self.traced_blocks += stored["traced_blocks"]
        self.traced_warps += stored["traced_warps"]
        self.has_block_cut_short |= stored["has_block_cut_short"]
        for entry in sorted(stored["tallies"], key=lambda entry: (entry["site"], entry["deed"])):
            site = sites[entry["site"]]
            # A template's instances, and a lambda and its function, have sites of their own on one line.
            same = next(
                (known for known in self.lines if (known.file, known.line) == (site.file, site.line)), site
            )
            line = self.lines.setdefault(same, {})
            tally = Tally(entry["requests"], entry["cost"], entry["ideal"], Request(**entry["worst"]))
            line[entry["deed"]] = line.get(entry["deed"], Tally()) + tally


def gather_kernels(stored: Iterable[Mapping[str, Any]], sites: Mapping[int, Site]) -> list[Kernel]:
    """One for each `__global__` function, in the order of their first launches."""
    kernels: dict[int, Kernel] = {}
    for entry in stored:
        kernels.setdefault(entry["site"], Kernel(sites[entry["site"]].function)).add(entry, sites)
    return list(kernels.values())


def total(kernels: Iterable[Kernel], *deeds: str) -> Tally:
    return sum((kernel.total(*deeds) for kernel in kernels), Tally())


def measures(kernels: list[Kernel]) -> dict[str, int]:
    """The totals that a budget may limit."""
    return {
        "requests": total(kernels, *GLOBAL).requests,
        "sectors": total(kernels, *GLOBAL).cost,
        "shared": total(kernels, *SHARED).requests,
        "conflicts": total(kernels, *SHARED).cost,
        "divergence": total(kernels, "branch").cost,
        "barriers": total(kernels, "barrier").requests,
        "atomics": total(kernels, *ATOMIC).cost,
    }
