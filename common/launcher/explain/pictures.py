"""Draws one warp's lanes falling on sectors or on banks."""

from __future__ import annotations

from collections import Counter, defaultdict

from .advice import Waste
from .counts import SHARED, Request

_SECTOR_BYTES, _WORD_BYTES, _BANKS = 32, 4, 32
_SECTORS_IN_A_ROW, _MOST_PASSES = 8, 4


def draw(waste: Waste) -> list[str]:
    request = waste.example
    x, y, z = request.block
    warp = f"warp {request.warp} of block {f'({x}, {y}, {z})' if z else f'({x}, {y})' if y else x}"
    if waste.access_kind == "branch":
        return [f"The path that each lane takes, in {warp}:", *_ways(request)]
    if waste.access_kind in SHARED:
        return [f"The lanes that each bank serves, in {warp}:", *_banks(request)]
    pieces = "sectors" if waste.access_kind.startswith("global") else "addresses"
    partly = ", and + for fewer than 4" * (request.bytes < _WORD_BYTES)
    return [f"The {pieces} of {warp}, with # for each 4 bytes that it accesses{partly}:", *_sectors(request)]


def _ways(request: Request) -> list[str]:
    ways = sorted(set(request.lanes.values()), reverse=True)
    signs = dict(zip(ways, "#." if ways == [1, 0] else "abcdefghijklmnopqrstuvwxyzABCDEF"))
    lanes = "".join(f"{' ' if way is None else signs[way]:>3}" for way in request.addresses)
    return [f"  lane{_ruler()}", f"  {'true' if ways == [1, 0] else 'path'}{lanes}".rstrip()]


def _ruler() -> str:
    return "".join(f"{number:3}" for number in range(32))


def _banks(request: Request) -> list[str]:
    """Of the lanes that are served together, the group with the most passes."""
    groups: dict[int, dict[int, int]] = defaultdict(dict)  # for each word, the first lane that wants it
    for lane, address in request.lanes.items():
        for word in range(address // _WORD_BYTES, (address + request.bytes - 1) // _WORD_BYTES + 1):
            groups[lane // request.lanes_per_pass].setdefault(word, lane)
    words = max(groups.values(), key=lambda group: max(Counter(word % _BANKS for word in group).values()))
    queues = [[lane for word, lane in words.items() if word % _BANKS == bank] for bank in range(_BANKS)]
    passes = max(map(len, queues))
    rows = [
        f"  wavefront {turn + 1}"
        + "".join(f"{queue[turn] if turn < len(queue) else '.':>3}" for queue in queues)
        for turn in range(min(passes, _MOST_PASSES))
    ]
    return [
        f"  bank       {_ruler()}",
        *rows,
        *([f"  and {passes - _MOST_PASSES} more wavefronts"] * (passes > _MOST_PASSES)),
    ]


def _sectors(request: Request) -> list[str]:
    lanes: dict[int, list[int]] = defaultdict(list)
    for lane, address in request.lanes.items():
        lanes[address // _SECTOR_BYTES].append(lane)
    wanted = {address + byte for address in request.lanes.values() for byte in range(request.bytes)}

    def box(sector: int) -> str:
        words = range(sector * _SECTOR_BYTES, (sector + 1) * _SECTOR_BYTES, _WORD_BYTES)
        filled = (sum(word + byte in wanted for byte in range(_WORD_BYTES)) for word in words)
        return "[" + "".join(".+++#"[count] for count in filled) + "]"

    rows, sectors = [], sorted(lanes)
    for first in range(0, len(sectors), _SECTORS_IN_A_ROW):
        shown = sectors[first : first + _SECTORS_IN_A_ROW]
        rows.append(("  lane " + "".join(f" {_name_lanes(lanes[sector]):<10}" for sector in shown)).rstrip())
        rows.append("       " + " ".join(map(box, shown)))
    return rows


def _name_lanes(lanes: list[int]) -> str:
    if len(lanes) > 2 and lanes == list(range(lanes[0], lanes[-1] + 1)):
        return f"{lanes[0]}-{lanes[-1]}"
    return ",".join(map(str, lanes)) if len(lanes) <= 3 else f"{lanes[0]},{lanes[1]},..."
