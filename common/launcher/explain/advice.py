"""Picks a kernel's worst line, and says what is wrong with it and what usually cures that."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from ..wording import number, plural
from .counts import ATOMIC, GLOBAL, SHARED, Kernel, Request, Subject, Tally

ALL_ACCESS_KINDS = (*GLOBAL, *SHARED, *ATOMIC, "constant_load", "branch")
_BETWEEN_ARRAYS = 2**39  # the tracer logs different arrays at least this far apart
_SPLIT_WEIGHT = 4  # a split makes a warp issue a few instructions again; a sector or a conflict is one step


@dataclass(frozen=True)
class Waste:
    subject: Subject
    tally: Tally
    example: Request

    @property
    def access_kind(self) -> str:
        return self.subject.access_kind

    @property
    def weight(self) -> int:
        return (self.tally.cost - self.tally.ideal) * (_SPLIT_WEIGHT if self.access_kind == "branch" else 1)


def worst_waste(kernel: Kernel, access_kinds: Collection[str]) -> Waste | None:
    wastes = [
        Waste(subject, tally, tally.worst)
        for subject, tally in kernel.tallies.items()
        if subject.access_kind in access_kinds and tally.worst
    ]
    return max(
        (waste for waste in wastes if _matters(waste, kernel)), key=lambda waste: waste.weight, default=None
    )


def _matters(waste: Waste, kernel: Kernel) -> bool:
    tally = waste.tally
    if waste.access_kind != "branch":
        is_wasteful_itself = tally.cost - tally.ideal >= 0.1 * max(tally.ideal, tally.requests)
        is_often_run = 20 * (tally.cost - tally.ideal) >= kernel.total(*GLOBAL, *SHARED).requests
        return is_wasteful_itself and is_often_run
    # Every kernel has its `if (lane == 0)`, and its last warp's guard.
    splits_each = tally.cost / kernel.traced_warps
    outvoted = len(waste.example.lanes) - max(Counter(waste.example.lanes.values()).values())
    return 4 * tally.cost >= tally.requests and splits_each >= (0.5 if outvoted >= 4 else 1.5)


def sentence(waste: Waste) -> str:
    tally, array = waste.tally, waste.subject.array
    access = f"store to {array}" if waste.access_kind.endswith("store") else f"load from {array}"
    cost, ideal = tally.cost / tally.requests, tally.ideal / tally.requests
    average = "" if number(cost) == number(waste.example.cost) else " on average"
    if waste.access_kind in GLOBAL:
        return (
            f"a warp's {access} touches {plural(cost, 'sector')}{average}, but its bytes would fit in "
            f"{number(ideal)}. {_cure_for_sectors(waste.example)}"
        )
    if waste.access_kind in SHARED:
        return (
            f"a warp's {access} has {plural(cost, 'bank conflict')}{average}, and each costs one more "
            f"wavefront (one round of access to shared memory). {_cure_for_conflicts(waste.example)}"
        )
    if waste.access_kind in ATOMIC:
        return (
            f"a warp's {plural(cost, 'atomic')} go to only {plural(ideal, 'address', 'addresses')}, and "
            "atomics on the same address run one after another. Combine the values within the warp or the "
            "block first, and let one thread do the atomic."
        )
    if waste.access_kind == "constant_load":
        return (
            f"a warp reads {number(cost)} addresses of constant memory, which serves one address at a time. "
            "Use constant memory only for values that all lanes read together, and put this table in "
            "shared or global memory."
        )
    return (
        f"a warp diverges at {cost:.0%} of its branches here: its lanes take different paths, and the warp "
        "runs one path after another with some lanes idle. Give neighbouring threads the same kind and "
        "amount of work, so that all lanes of a warp take the same path. A branch that skips only one or "
        "two instructions costs little."
    )


def _stride(request: Request) -> int | None:
    """The bytes from each lane's address to the next lane's, if that is mostly the same."""
    lanes = list(request.lanes.items())
    steps = Counter((b - a) // (next_lane - lane) for (lane, a), (next_lane, b) in zip(lanes, lanes[1:]))
    usual = (abs(step) for step, count in steps.items() if count >= 0.7 * (len(lanes) - 1))
    return next((step for step in usual if step < _BETWEEN_ARRAYS), None)


def _span_but_for_one_lane(request: Request) -> int:
    """A lane that wraps round to the other end of its row does not make the row short."""
    addresses = sorted(request.lanes.values())
    return min(addresses[-1] - addresses[1], addresses[-2] - addresses[0])


def _cure_for_sectors(request: Request) -> str:
    stride, lanes = _stride(request), request.lanes
    if 4 * len(set(lanes.values())) <= len(lanes):
        return (
            "Groups of its lanes access the same value, and each value is in a different sector. That is "
            "cheap unless other warps load the same values. If they do, load a tile into shared memory "
            "once, and read it there."
        )
    if stride == request.bytes and len(lanes) <= max(lanes) - min(lanes):
        return (
            "A branch has made some lanes inactive, which leaves gaps between the addresses. Make the "
            "access once, outside the branch."
        )
    if stride == request.bytes and _span_but_for_one_lane(request) >= 32 * request.bytes:
        return (
            "The warp spans several short rows. Make the block, or the group of threads that shares a row, "
            "32 threads wide."
        )
    if stride == request.bytes:
        return (
            "Its lanes access consecutive addresses, but start part of the way into a sector. Align the "
            "first address to a multiple of 32 bytes. The loss is small if the next warp uses the rest of "
            "the sector, because the cache keeps it."
        )
    if stride and stride < 128:
        widen = " Or load all of a thread's values at once, as one aligned wide type such as float4." * (
            request.bytes < 8
        )
        return (
            f"Its lanes are {stride} bytes apart, and each accesses only {request.bytes}. Make neighbouring "
            "lanes access neighbouring elements, or keep each field in an array of its own (a struct of "
            f"arrays).{widen} If the thread uses the skipped bytes soon afterwards, the cache reduces the "
            "cost."
        )
    if stride:
        return (
            f"Its lanes are {stride:,} bytes apart, as when they go down a column. Let threadIdx.x run "
            "along a row, so that the access is coalesced. If another access needs the column order, "
            "transpose a tile in shared memory."
        )
    return (
        "Its lanes are scattered across memory. Let neighbouring lanes access consecutive elements of one "
        "row or list. If the addresses are computed from data, they stay scattered unless you sort that "
        "data."
    )


def _cure_for_conflicts(request: Request) -> str:
    stride = _stride(request)
    apart = f"are {stride // 4} words apart" if stride else "access different words of one bank"
    if stride and stride % 128 == 0 and len(request.lanes) > 8:
        return f"Its lanes {apart}, all in one bank. Pad each row of the array by one element."
    return (
        f"Its lanes {apart}, and the 32 banks repeat every 32 words. Make neighbouring lanes access "
        "neighbouring words, or pad the array so that the stride is an odd number of words."
    )
