"""Writes readings.json: what Nsight Compute and compute-sanitizer say of these programs. It needs a card."""

import csv
import json
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
METRICS = {
    f"l1tex__{metric}_op_{op}.sum": (f"{space}_{access_kind}", field)
    for op, access_kind in (("ld", "load"), ("st", "store"))
    for space, field, metric in (
        ("global", "requests", "t_requests_pipe_lsu_mem_global"),
        ("global", "sectors", "t_sectors_pipe_lsu_mem_global"),
        ("shared", "conflicts", "data_bank_conflicts_pipe_lsu_mem_shared"),
    )
}
TOOLS = ("memcheck", "racecheck", "initcheck", "synccheck")


def run(*command):
    return subprocess.run(["timeout", "60", *command], capture_output=True, text=True, check=False)


def build(source, folder):
    program = Path(folder, source.stem)
    subprocess.run(["nvcc", "-O3", "-lineinfo", "-arch=native", source, "-o", program], check=True)
    return program


def count(program):
    output = run("ncu", "--clock-control", "none", "--csv", "--metrics", ",".join(METRICS), program).stdout
    kernels = {}
    for row in csv.DictReader(line for line in output.splitlines() if line.startswith('"')):
        access_kind, field = METRICS[row["Metric Name"]]
        kernel = kernels.setdefault(row["Kernel Name"].partition("(")[0], {})
        kernel.setdefault(access_kind, {})[field] = int(row["Metric Value"].replace(",", ""))
    return kernels


def sanitize(program):
    """The program's exit status, and for each tool that complains, the lines that it names."""
    complaints = {}
    for tool in TOOLS:
        output = run("compute-sanitizer", "--tool", tool, "--print-limit", "2000", program).stdout
        if not re.search(r"SUMMARY: 0 (errors|hazards)", output):
            complaints[tool] = sorted(
                {int(line) for line in re.findall(rf"{program.name}\.cu:(\d+)", output)}
            )
    return {"status": run(program).returncode, "complaints": complaints}


def main():
    counted, sanitized = sorted(HERE.glob("*.cu")), sorted(HERE.glob("*/*.cu"))
    sources = [*counted, *sanitized]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(8) as pool:
        programs = dict(zip(sources, pool.map(lambda source: build(source, folder), sources)))
        readings = {
            "card": run("nvidia-smi", "--query-gpu=name", "--format=csv,noheader").stdout.strip(),
            "toolkit": re.search(r"release ([\d.]+)", run("nvcc", "--version").stdout)[1],
            "counters": {source.name: count(programs[source]) for source in counted},
        }
        verdicts = pool.map(sanitize, (programs[source] for source in sanitized))
        readings["sanitizer"] = {str(s.relative_to(HERE)): one for s, one in zip(sanitized, verdicts)}
    (HERE / "readings.json").write_text(json.dumps(readings, indent=1) + "\n")


if __name__ == "__main__":
    main()
