"""Says in plain words what each picture shows. The page sets a name in backticks as code."""

from __future__ import annotations

from collections import Counter

from ...wording import number, plural
from ..counts import ATOMIC, GLOBAL, SHARED, Request, Subject, Tally

_SECTOR_BYTES = 32


def legend(kind: str) -> str:
    """Defines the terms that the picture uses."""
    if kind in GLOBAL:
        return (
            "Global memory moves in sectors of 32 bytes. A request moves every sector that one of its lanes "
            "touches, even if the lane uses only a part of it."
        )
    if kind in SHARED:
        return (
            "Shared memory has 32 banks, and consecutive 4-byte words lie in consecutive banks. In one "
            "wavefront, each bank serves one word. Different words in one bank are a bank conflict, "
            "and need more wavefronts. Lanes that use the same word are served together."
        )
    if kind in ATOMIC:
        return (
            "An atomic operation reads, changes and writes a value in one indivisible step. Atomic "
            "operations on the same address run one after another."
        )
    if kind == "constant_load":
        return (
            "Constant memory serves one address at a time, and sends its value to every lane that reads it."
        )
    if kind == "branch":
        return (
            "A warp diverges when its lanes take different paths at a branch. It then runs one path at a "
            "time, while the lanes of the other path are idle. The compiler may have reversed the test, so "
            "the paths are called A and B."
        )
    return "A barrier, such as `__syncthreads()`, makes each warp wait until the block's other warps arrive."


def of_request(subject: Subject, request: Request) -> str:
    kind, count = subject.access_kind, len(request.lanes)
    if kind == "branch":
        return _of_branch(request)
    if kind == "barrier":
        return "The warp arrives at the barrier, and waits for the other warps."
    verb, preposition = ("store", "to") if kind.endswith("store") else ("load", "from")
    lanes, ending = plural(count, "lane"), "s" * (count == 1)
    if kind in ATOMIC:
        return f"{lanes} update{ending} {subject.array} atomically. {_of_atomic(request)}"
    size = plural(request.bytes, "byte") + " each" * (count > 1)
    start = f"{lanes} {verb}{ending} {size} {preposition} {subject.array}."
    if kind in GLOBAL:
        return f"{start} {_of_sectors(request)}"
    if kind in SHARED:
        return f"{start} {_of_banks(request)}"
    if request.cost == 1:
        return f"{start} There is only one address, so constant memory serves the request in one step."
    return f"{start} They read {request.cost} different addresses, which are served one after another."


def of_total(kind: str, tally: Tally) -> str:
    """Of all the warps that were traced."""
    if kind == "branch":
        reached, diverged = plural(tally.requests, "time"), plural(tally.cost, "time")
        return f"All warps together reach a branch here {reached}, and diverge {diverged}."
    if kind == "barrier":
        return f"All warps together arrive here {plural(tally.requests, 'time')}."
    start = f"All warps together make {plural(tally.requests, 'such request')}"
    if kind in GLOBAL:
        return (
            f"{start}, touching {plural(tally.cost, 'sector')}. The fewest possible is {number(tally.ideal)}."
        )
    if kind in SHARED:
        return f"{start}, with {plural(tally.cost, 'bank conflict')}."
    if kind in ATOMIC:
        return f"{start}, with {plural(tally.cost, 'atomic operation')}."
    return f"{start}, for {plural(tally.cost, 'address', 'addresses')}."


def _of_sectors(request: Request) -> str:
    moved, used = request.cost * _SECTOR_BYTES, len(set(request.lanes.values())) * request.bytes
    touches = f"The request touches {plural(request.cost, 'sector')} of {_SECTOR_BYTES} bytes"
    if used >= moved:
        return f"{touches}, and uses all {moved:,} bytes that are moved: it is fully coalesced."
    share = f"{touches}, and uses {used:,} of the {moved:,} bytes that are moved."
    if request.cost > request.ideal:
        return f"{share} Packed together, those bytes would fit in {plural(request.ideal, 'sector')}."
    return f"{share} No request for these bytes could touch fewer sectors."


def _of_banks(request: Request) -> str:
    groups = len({lane // request.lanes_per_pass for lane in request.lanes})
    wavefronts = plural(groups + request.cost, "wavefront (round of access)", "wavefronts (rounds of access)")
    if request.cost:
        return (
            f"Some lanes need different words of the same bank, so the request takes {wavefronts} instead of "
            f"{groups}. That is {plural(request.cost, 'bank conflict')}."
        )
    if groups > 1:
        return (
            f"There is no bank conflict. The request takes {wavefronts} only because such wide values are "
            f"served to {request.lanes_per_pass} lanes at a time."
        )
    if len(set(request.lanes.values())) < len(request.lanes):
        return f"Lanes that use the same word share it, so the request takes {wavefronts}, with no conflict."
    return f"No bank serves two words, so the request takes {wavefronts}, with no conflict."


def _of_atomic(request: Request) -> str:
    longest = max(Counter(request.lanes.values()).values())
    if longest == 1:
        return "No other lane of this warp uses the same address, although other warps may."
    if request.ideal == 1:
        return "They all use the same address, so their updates are applied one after another."
    return (
        f"They use {request.ideal} addresses. Up to {longest} lanes share one address, and their updates are "
        "applied one after another."
    )


def _of_branch(request: Request) -> str:
    sizes = [count for _, count in sorted(Counter(request.lanes.values()).items())]
    if len(sizes) == 1:
        return (
            f"The warp has {plural(sizes[0], 'active lane')} and takes only one path, so it does not diverge."
        )
    return (
        f"The warp diverges. It runs path A with {plural(sizes[0], 'lane')} and path B with "
        f"{plural(sizes[1], 'lane')}, one after the other."
    )
