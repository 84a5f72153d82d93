"""Reads the files that describe a GPU to the timing model (format 1, described in docs/predict.md)."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .. import course
from ..errors import UsageError
from ..fields import Fields, read_file

FORMAT = 1
DEFAULT = "h100"
SHIPPED = course.ROOT / "common" / "simulator" / "cards"
_BASE = SHIPPED / "h200.json"  # A constant that a card leaves out is as on this one.

# The least and the most that the model can work with. It divides by some, and keeps tables as large as
# others.
_RANGES = {
    "sms": (1, 1024),
    "threads_per_sm": (1024, 8192),
    "blocks_per_sm": (1, 256),
    "shared_kib_per_sm": (1, 4096),
    "l2_mib": (0.1, 1024),
    "l2_useful_share": (0.01, 1),
    **dict.fromkeys(("clock_ghz", "dram_read_share", "dram_copy_share"), (0.01, 10)),
    **dict.fromkeys(("dram_gbps", "pcie_gbps", "dram_latency", "shared_swap_latency"), (0.1, 1e6)),
    **dict.fromkeys(("mma_products_per_cycle", "wgmma_products_per_cycle"), (1, 1e6)),
}


@dataclass(frozen=True)
class Card:
    name: str
    device: str
    is_calibrated: bool
    constants: Mapping[str, float]

    @property
    def called(self) -> str:
        return self.device if self.is_calibrated else f"{self.device} (uncalibrated: from its data sheet)"


def own_folder() -> Path:
    return course.home() / "cards"


def find(name: str | None) -> Card:
    """By its name, which is its file's, or by its path. The owner's own come first."""
    name = DEFAULT if name is None else name
    known = {path.stem: path for folder in (SHIPPED, own_folder()) for path in folder.glob("[!.]*.json")}
    path = known.get(name.lower(), Path(name))
    if name.lower() not in known and path.suffix != ".json":
        raise UsageError(f"--card {name}: expected {', '.join(sorted(known))}, or a GPU's .json file")
    return read(path)


def read(path: Path) -> Card:
    return read_file(path, FORMAT, lambda stored: _parse(path, stored))


def _parse(path: Path, stored: Fields) -> Card:
    own: dict[str, float] = {}
    for source in ("data_sheet", "measured"):
        own |= stored.child(source).each(Fields.number) if source in stored else {}
    if not own:
        raise ValueError("it has no constants under 'measured' or 'data_sheet'")
    inherited = own if path.resolve() == _BASE else read(_BASE).constants
    for name, value in own.items():
        if name not in inherited:
            raise ValueError(f"{name!r} is not a known constant of a GPU")
        least, most = _RANGES.get(name, (0, 1e6))
        if not least <= value <= most:
            raise ValueError(f"{name} is {value:g}, and must be from {least:g} to {most:g}")
    return Card(path.stem, stored.text("device"), "measured" in stored, {**inherited, **own})
