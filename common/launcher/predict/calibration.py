"""./ladder calibrate: runs the microbenchmarks on this machine's GPU, and writes its card."""

from __future__ import annotations

import datetime
import json
import re
import subprocess

from .. import atomic, build, course
from ..errors import MachineError
from ..programs import with_nvcc
from ..programs.request import Request
from . import cards

SOURCE = course.ROOT / "common" / "calibration" / "calibrate.cu"

# Hopper's whitepaper has this rate. No other architecture has the instruction.
_DATA_SHEET = {"wgmma_products_per_cycle": 2048}


def calibrate() -> int:
    machine = build.choose_gpu("gpu")
    assert machine
    program = with_nvcc.compile_program(Request([SOURCE]), machine)
    print("Measuring the GPU. Let nothing else use it for a minute or two.", flush=True)
    done = subprocess.run([program], stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        raise MachineError("the microbenchmarks failed; they need 1.5 GB of the GPU's memory")
    card = card_from(done.stdout)
    name = name_of(str(card["device"]))
    path = atomic.replace(cards.own_folder() / f"{name}.json", f"{json.dumps(card, indent=1)}\n".encode())
    print(f"Wrote {course.shown(path)}. Use it with {course.LAUNCHER} predict NAME --card {name}")
    return 0


def name_of(device: str) -> str:
    """As its folder of results is named."""
    return "-".join(re.findall(r"[a-z0-9]+", device.lower().removeprefix("nvidia")))


def card_from(output: str) -> dict[str, object]:
    """The program prints the GPU's name, and then a constant on each line."""
    device, *lines = output.splitlines()
    # A constant that is the difference of two noisy times may come out a little below zero.
    measured = {name: max(float(value), 0) for name, value in map(str.split, lines)}
    date = datetime.date.today().isoformat()
    return {
        "format": cards.FORMAT,
        "device": device,
        "date": date,
        "measured": measured,
        "data_sheet": _DATA_SHEET,
    }
