"""A profile: what ncu counted in each rung's longest kernel, and the table that shows it."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .fields import Fields, read_file

Counters = Mapping[str, float]  # of one launch, by ncu's names

FORMAT = 1
FOLDER = "profiles"  # in a device's folder of results
MARKER_KERNEL = "do_nothing"  # the harness launches it before each rung
_TIME = "gpu__time_duration.sum"
_STALL = re.compile(r"smsp__average_warps_issue_stalled_(\w+)_per_issue_active\.ratio")
_STALLS = {
    "long_scoreboard": "global memory",
    "short_scoreboard": "shared memory",
    "mio_throttle": "shared queue",
    "lg_throttle": "global queue",
    "math_pipe_throttle": "busy pipe",
    "wait": "own result",
    "dispatch_stall": "dispatch",
    "no_instruction": "instructions",
    "gmma": "wgmma",
}
_NO_STALLS = ("selected", "not_selected")  # the warp was ready


@dataclass(frozen=True)
class Column:
    title: str
    metric: str
    unit: float = 1
    form: str = "{:.0f}%"


_COLUMNS = (
    Column("At work", "sm__cycles_active.avg.pct_of_peak_sustained_elapsed"),
    Column("Issuing", "smsp__issue_active.avg.pct_of_peak_sustained_active"),
    Column("FMA pipe", "sm__pipe_fma_cycles_active.avg.pct_of_peak_sustained_active"),
    Column("Tensor pipe", "sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_active"),
    Column("L1 and shared", "l1tex__data_pipe_lsu_wavefronts.avg.pct_of_peak_sustained_elapsed"),
    Column("M instructions", "smsp__inst_executed.sum", 1e6, "{:,.0f}"),
    Column("L2 MB", "lts__t_bytes.sum", 1e6, "{:,.0f}"),
    Column("DRAM MB", "dram__bytes.sum", 1e6, "{:,.0f}"),
)
_METRICS = (_TIME, *(column.metric for column in _COLUMNS))
# The reasons for a stall differ between cards, and the section knows each card's.
NCU_OPTIONS = (f"--metrics={','.join(_METRICS)}", "--section=WarpStateStats")


@dataclass(frozen=True)
class Profile:
    device: str
    toolkit: str
    date: str
    source_hash: str
    case: str
    rungs: Mapping[str, Counters]


def launches_by_rung(log: str) -> list[list[Counters]]:
    """From ncu's raw page as CSV. Its own messages, and its row of units, are passed over."""
    rungs: list[list[Counters]] = []
    for row in csv.DictReader(line for line in log.splitlines() if line.startswith('"')):
        if MARKER_KERNEL in row["Kernel Name"]:
            rungs.append([])
        elif rungs:
            figures = {
                name: text.replace(",", "")
                for name, text in row.items()
                if name in _METRICS or _STALL.match(name)
            }
            rungs[-1].append({metric: float(text) for metric, text in figures.items() if text[:1].isdigit()})
    return rungs


def longest(launches: Sequence[Counters]) -> Counters:
    return max(launches, key=lambda launch: launch.get(_TIME, 0))


def rows(profile: Profile) -> list[list[str]]:
    """The header comes first. A column that would be all zeros is left out."""

    def cell(column: Column, counters: Counters) -> str:
        return column.form.format(counters[column.metric] / column.unit) if column.metric in counters else ""

    def main_stall(counters: Counters) -> str:
        stalls = {
            m[1]: counters[name] for name in counters if (m := _STALL.match(name)) and m[1] not in _NO_STALLS
        }
        reason = max(stalls, key=stalls.__getitem__, default="")
        return _STALLS.get(reason, reason.replace("_", " "))

    columns = [c for c in _COLUMNS if any(cell(c, rung).strip("0%") for rung in profile.rungs.values())]
    return [
        ["Rung", *(column.title for column in columns), "Waits most for"],
        *(
            [name, *(cell(c, rung) for c in columns), main_stall(rung)]
            for name, rung in profile.rungs.items()
        ),
    ]


def path_of(exercise: str, device_folder: Path) -> Path:
    return device_folder / FOLDER / f"{exercise}.json"


def as_json(profile: Profile) -> bytes:
    return json.dumps({"format": FORMAT, **vars(profile)}, indent=1).encode() + b"\n"


def read(path: Path) -> Profile:
    return read_file(path, FORMAT, _parse)


def _parse(stored: Fields) -> Profile:
    texts = {name: stored.text(name) for name in ("device", "toolkit", "date", "source_hash", "case")}
    rungs = stored.child("rungs").each(Fields.child)
    return Profile(**texts, rungs={name: rung.each(Fields.number) for name, rung in rungs.items()})
