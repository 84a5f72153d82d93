"""The file that --json writes (format 1, described in docs/predict.md)."""

from __future__ import annotations

from ..course import shown
from .advice import advise
from .cards import Card
from .report import Kernel, Report, Section
from .text import costliest_places

FORMAT = 1


def describe(report: Report) -> dict[str, object]:
    card = report.card
    of_rung = {id(rung): {"rung": rung.rung, "case": rung.case} for rung in report.rungs}
    return {
        "format": FORMAT,
        "card": card.name,
        "device": card.device,
        "calibrated": card.is_calibrated,
        "kernels": [
            {**describe_kernel(kernel, card), **of_rung.get(id(section), {})}
            for section in report.sections
            for kernel in section.kernels
        ],
        "rungs": [describe_rung(rung) for rung in report.rungs],
        "host_has_missing_data": any(section.host_has_missing_data for section in report.sections),
        "program_ended_well": report.ending.status == 0,
    }


def describe_rung(rung: Section) -> dict[str, object]:
    known = {"name": rung.rung, "case": rung.case, "block": int(rung.labels["block"])}
    if rung.obstacle:
        return {**known, "predicted_ms": None, "reason": rung.obstacle}
    return {**known, "predicted_ms": _rounded(rung.ms), "limit": rung.limit, "doubt": rung.doubt}


def describe_kernel(kernel: Kernel, card: Card) -> dict[str, object]:
    known = {
        "name": kernel.name,
        "launches": kernel.launches,
        "assumed_launches": kernel.assumed_launches,
        "needs_missing_data": kernel.needs_missing_data,
    }
    if not (prediction := kernel.prediction):
        return {**known, "predicted_ms": None, "reason": kernel.obstacle}
    return {
        **known,
        "predicted_ms": _rounded(prediction.ms),
        "is_lower_bound": prediction.is_lower_bound,
        "limit": prediction.limit,
        "shares": {name: round(share, 3) for name, share in prediction.shares.items()},
        "grid": kernel.grid,
        "block": kernel.block,
        "registers": prediction.registers,
        "shared_bytes": prediction.shared_bytes,
        "occupancy": kernel.occupancy(card),
        "occupancy_cap": prediction.cap,
        "waves": _rounded(kernel.waves(card)),
        "lines": [
            {"file": str(shown(file)), "line": line, "share": round(share, 3)}
            for file, line, share in costliest_places(prediction)
        ],
        "advice": advise(kernel, card),
    }


def _rounded(value: float) -> float:
    return float(f"{value:.4g}")
