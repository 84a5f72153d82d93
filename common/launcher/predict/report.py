"""What the timing model has predicted for one run of a program."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ..explain import sources
from ..explain.supervision import Ending
from ..results import Score
from .cards import Card

# A resource that is busy for less of the time than this is not what the warps wait for.
_LIMITING_SHARE = 0.8
# These resources have two parts that work side by side, and are as busy as the busier.
_RESOURCE_OF_PART = {"load_store": "l1", "l2_requests": "l2", "l2_replies": "l2"}


@dataclass(frozen=True)
class Cost:
    """Of one kind of instruction on one line of the source."""

    file: Path | None
    line: int
    kind: str
    space: str
    busy_ms: Mapping[str, float]  # by resource
    waited_for_ms: float  # summed over an SM's warps
    passes: float  # This and the next are multiples of the fewest that would do.
    sectors: float

    def towards(self, part: str) -> float:
        return self.waited_for_ms if part == "latency" else self.busy_ms.get(part, 0)


@dataclass(frozen=True)
class Prediction:
    ms: float
    launch_ms: float
    is_lower_bound: bool
    is_uneven: bool  # One block takes far longer than all the others together.
    registers: int
    shared_bytes: int
    resident_blocks: int  # that an SM can hold
    cap: str
    lanes_per_warp: float
    costs: Sequence[Cost]

    @cached_property
    def _busiest_parts(self) -> dict[str, tuple[str, float]]:
        busy: Counter[str] = Counter()
        for cost in self.costs:
            busy.update(cost.busy_ms)
        return {_RESOURCE_OF_PART.get(part, part): (part, ms) for part, ms in reversed(busy.most_common())}

    @property
    def shares(self) -> dict[str, float]:
        """How much of the time each resource is busy, the busiest first."""
        shares = {name: min(ms / self.ms, 1) for name, (_, ms) in self._busiest_parts.items()}
        return dict(sorted({**shares, "launch": self.launch_ms / self.ms}.items(), key=lambda item: -item[1]))

    @property
    def limit(self) -> str:
        shares = self.shares
        if shares["launch"] >= 0.5:
            return "launch"
        busiest = next(name for name in shares if name != "launch")
        return busiest if shares[busiest] >= _LIMITING_SHARE * (1 - shares["launch"]) else "latency"

    def costliest(self) -> list[tuple[Cost, float]]:
        """With their shares of the limit. No line is to blame for the launch, or for the blocks' starts."""
        limit = "latency" if self.limit in ("launch", "blocks") else self.limit
        limit = limit if limit == "latency" else self._busiest_parts[limit][0]
        total = sum(cost.towards(limit) for cost in self.costs)
        shares = [(cost, cost.towards(limit) / total) for cost in self.costs if cost.towards(limit)]
        return sorted(shares, key=lambda pair: -pair[1])


@dataclass(frozen=True)
class Kernel:
    """Launches of one kernel that have the same shape, and take about the same time."""

    name: str
    symbol: str
    grid: Sequence[int]
    block: Sequence[int]
    launches: int
    assumed_launches: int  # They were not sampled, but taken to be like an earlier one.
    needs_missing_data: bool
    obstacle: str
    has_faulted: bool
    prediction: Prediction | None

    @property
    def blocks(self) -> int:
        return self.grid[0] * self.grid[1] * self.grid[2]

    @property
    def threads(self) -> int:
        return self.block[0] * self.block[1] * self.block[2]

    @property
    def total_ms(self) -> float:
        return self.launches * self.prediction.ms if self.prediction else 0

    def occupancy(self, card: Card) -> float:
        """The share of an SM's warps that the kernel's needs allow, however few blocks it has."""
        assert self.prediction
        return (
            self.prediction.resident_blocks * -(-self.threads // 32) * 32 / card.constants["threads_per_sm"]
        )

    def waves(self, card: Card) -> float:
        assert self.prediction
        return self.blocks / (self.prediction.resident_blocks * card.constants["sms"])


@dataclass(frozen=True)
class Section:
    """A lesson's rung on one case, or else a whole program."""

    labels: Mapping[str, str]
    ms: float
    kernels: Sequence[Kernel]
    library_calls: Sequence[str]
    host_has_missing_data: bool
    unmodelled: str = ""  # what its time leaves out

    @property
    def rung(self) -> str:
        return self.labels.get("rung", "")

    @property
    def case(self) -> str:
        return self.labels["case"]

    @property
    def score(self) -> Score:
        return Score(
            self.labels["score_of"], self.labels["score_unit"], float(self.labels["score_per_second"])
        )

    @property
    def rate(self) -> float:
        return 1000 * int(self.labels[self.score.of]) / self.ms / self.score.per_second

    @property
    def obstacle(self) -> str:
        """Why a rung's whole time is not known."""
        causes = [kernel.obstacle for kernel in self.kernels]
        causes.append(self.labels.get("obstacle", "its run was cut short"))
        causes += [f"it calls {name}" for name in self.library_calls]
        causes += ["it launches no kernel"] * (not self.kernels)
        return next(filter(None, causes), "")

    @property
    def doubt(self) -> str:
        """Why its time may be far off."""
        if any(kernel.prediction and kernel.prediction.is_lower_bound for kernel in self.kernels):
            return "a block was too long to run to its end"
        if any(kernel.needs_missing_data for kernel in self.kernels) or self.host_has_missing_data:
            return self.unmodelled or "it depends on data that was not computed"
        return self.unmodelled

    @property
    def dram_ms(self) -> float:
        timed = ((kernel, kernel.prediction) for kernel in self.kernels if kernel.prediction)
        return sum(kernel.total_ms * prediction.shares.get("dram", 0) for kernel, prediction in timed)

    @property
    def longest(self) -> Kernel:
        return max(self.kernels, key=lambda kernel: kernel.total_ms)

    @property
    def limit(self) -> str:
        assert self.longest.prediction
        in_kernels = sum(kernel.total_ms for kernel in self.kernels)
        return self.longest.prediction.limit if in_kernels > self.ms / 2 else "host"


@dataclass(frozen=True)
class Report:
    card: Card
    sections: Sequence[Section]
    ending: Ending

    @property
    def rungs(self) -> list[Section]:
        return [section for section in self.sections if section.rung]


def parse_sections(stored: bytes) -> list[Section]:
    """From the file that common/simulator/prediction/report.cpp writes."""
    return [
        Section(**{**section, "kernels": list(map(_parse_kernel, section["kernels"]))})
        for section in json.loads(stored)
    ]


def _parse_kernel(stored: Mapping[str, Any]) -> Kernel:
    prediction = stored.get("prediction")
    if prediction:
        prediction = Prediction(**{**prediction, "costs": list(map(_parse_cost, prediction["costs"]))})
    return Kernel(**{**stored, "prediction": prediction})


def _parse_cost(stored: Mapping[str, Any]) -> Cost:
    return Cost(**{**stored, "file": sources.normal(Path(stored["file"])) if stored["file"] else None})
