"""python3 tests/prediction/timings.py: times the learners' kernels on this machine's GPU, into results/."""

import datetime
import hashlib
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from common.launcher import atomic, build, course, gpu
from common.launcher.predict import calibration
from common.launcher.programs import with_nvcc
from common.launcher.programs.request import Request

FOLDER = Path(__file__).resolve().parent


def programs():
    return sorted(FOLDER.glob("*/*.cu"))


def digest(program):
    return hashlib.sha256(program.read_bytes()).hexdigest()[:16]


def timings_file(device):
    return course.ROOT / "results" / calibration.name_of(device) / "kernels" / "timings.json"


def main():
    machine = build.choose_gpu("gpu")
    with ThreadPoolExecutor() as pool:
        requests = [Request([program], [("-D", "RECORD")]) for program in programs()]
        built = list(pool.map(lambda request: with_nvcc.compile_program(request, machine), requests))
    files = {}
    for program, executable in zip(programs(), built):
        printed = subprocess.run(
            [executable], stdout=subprocess.PIPE, text=True, check=True, timeout=120
        ).stdout
        times = {name: float(ms) for name, ms in map(str.split, printed.splitlines())}
        files[str(program.relative_to(FOLDER))] = {"source_hash": digest(program), "median_ms": times}
    stored = {
        "format": 1,
        "device": machine.driver.card,
        "toolkit": gpu.dotted(machine.toolkit.version),
        "date": datetime.date.today().isoformat(),
        "files": files,
    }
    print(atomic.replace(timings_file(machine.driver.card), f"{json.dumps(stored, indent=1)}\n".encode()))


if __name__ == "__main__":
    main()
