"""One kind of access on one line, with the requests that the reader can step through."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ...wording import number, plural, printable
from .. import advice
from ..counts import ATOMIC, GLOBAL, SHARED, Kernel, Request, Subject, Tally
from . import sentences

_PICTURES = {
    **dict.fromkeys(GLOBAL, "sectors"),
    **dict.fromkeys(SHARED, "banks"),
    **dict.fromkeys((*ATOMIC, "constant_load"), "addresses"),
    "branch": "paths",
    "barrier": "barrier",
}
_BYTES_OF_ALL_BANKS = 128


def describe(subject: Subject, tally: Tally, kernel: Kernel) -> dict[str, Any]:
    assert tally.worst
    kind, array = subject.access_kind, subject.array
    waste = _as_waste(subject, kernel)
    steps = [_step(subject, request) for request in tally.steps]
    if all(_waste(tally.worst) > _waste(request) for request in tally.steps):
        steps.append({**_step(subject, tally.worst), "is_extra": True})
    verb = kind.rpartition("_")[2]
    return {
        "picture": _PICTURES[kind],
        "name": printable(f"{verb} {array.strip('`')}" if array.startswith("`") else verb),
        "array": printable(array),
        "mean": _mean(kind, tally),
        "total": sentences.of_total(kind, tally),
        "legend": sentences.legend(kind),
        "advice": printable(f"On this line, {advice.sentence(waste)}") if waste else "",
        "steps": steps,
        "has_more": tally.requests > len(tally.steps),
    }


def _as_waste(subject: Subject, kernel: Kernel) -> advice.Waste | None:
    """Returns None if this access wastes too little of the kernel's total to be worth advice."""
    # The other tallies keep their requests, and lose the example that would let them be chosen.
    tallies = {other: replace(tally, worst=None) for other, tally in kernel.tallies.items()}
    tallies[subject] = kernel.tallies[subject]
    return advice.worst_waste(replace(kernel, tallies=tallies), advice.ALL_ACCESS_KINDS)


def _waste(request: Request) -> int:
    return request.cost - request.ideal


def _step(subject: Subject, request: Request) -> dict[str, Any]:
    # JavaScript's numbers cannot hold every address. Taking this off keeps each in its bank and sector.
    origin = request.array_start - request.array_start % _BYTES_OF_ALL_BANKS
    x, y, z = request.block
    return {
        "addresses": [None if address is None else address - origin for address in request.addresses],
        "array_start": request.array_start - origin,
        "array_bytes": request.array_bytes,
        "bytes": request.bytes,
        "lanes_per_pass": request.lanes_per_pass,
        "waste": _waste(request),
        "warp": f"warp {request.warp} of block {(x, y, z) if z else (x, y) if y else x}",
        "sentence": printable(sentences.of_request(subject, request)),
    }


def _mean(kind: str, tally: Tally) -> str:
    """The few words that stand beside the line."""
    mean = tally.cost / tally.requests
    if kind in GLOBAL:
        ideal = tally.ideal / tally.requests
        return plural(mean, "sector") + f" (ideal {number(ideal)})" * (tally.cost > tally.ideal)
    if kind in SHARED:
        return plural(mean, "conflict")
    if kind in ATOMIC:
        return plural(mean, "lane")
    if kind == "constant_load":
        return plural(mean, "address", "addresses")
    return f"{number(round(100 * mean, 0 if mean >= 0.1 else 2))}% diverge" if kind == "branch" else ""
