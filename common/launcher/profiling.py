"""./ladder profile: run each rung once under NVIDIA's profiler."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from . import atomic, build, charting, counters, course, gpu, results, run, wording
from .counters import Profile
from .course import LAUNCHER
from .errors import LadderError, MachineError, UsageError
from .lessons.lesson import Lesson

MOST_LAUNCHES = 200  # ncu runs each of them several times over


class _ProgramFailed(LadderError):
    def __init__(self, name: str, status: int) -> None:
        super().__init__(f"{name} ended with status {status}, so there is no profile")
        self.status = status


def profile(lesson: Lesson, options: Sequence[str]) -> int:
    if {"-h", "--help"} & set(options):
        return run.run_file(lesson, None, ["--help"])
    if any(option.startswith("--json") for option in options):
        raise UsageError("profile takes no --json; --record stores a profile")
    records, program_options = "--record" in options, [option for option in options if option != "--record"]
    if records and not lesson.is_the_courses:
        raise UsageError("--record is for the course's own lessons")
    if records and program_options:
        raise UsageError("--record profiles the first standard case, and takes no other option")
    if records and (
        caps := [name for name in ("LADDER_CARD_MIB", "LADDER_SHARED_KIB") if os.environ.get(name)]
    ):
        raise UsageError(f"--record needs the whole GPU: unset {' and '.join(caps)}")
    machine = gpu.survey()
    if obstacle := machine.obstacle():
        raise MachineError(f"profile needs a GPU, and {obstacle}; {LAUNCHER} explain counts without one")
    if not shutil.which("ncu"):
        raise MachineError("ncu is not on the PATH; it comes with the full CUDA toolkit")
    if lesson.exercise and lesson.is_the_courses:
        programs = build.for_machine(machine)
        programs.make([lesson.exercise.name], lesson.exercise.uses().needs)
        program = programs.folder / lesson.exercise.name
    else:
        program = lesson.build_program(machine)

    taken = take(program, program_options)
    print(f"\nEach rung's longest kernel, on case {taken.case}. docs/measuring.md explains the columns.\n")
    print(wording.aligned(counters.rows(taken)))
    if not records:
        return 0
    atomic.replace(counters.path_of(program.name, _recorded_folder(taken.device)), counters.as_json(taken))
    return charting.plot()


def take(program: Path, options: Sequence[str]) -> Profile:
    with tempfile.TemporaryDirectory() as scratch:
        log_file, results_file = Path(scratch, "log"), Path(scratch, f"{program.name}.json")
        # The card keeps its own clocks, as it does when it is timed.
        ncu = ["ncu", "--clock-control=none", "--profile-from-start=off", f"--launch-count={MOST_LAUNCHES}"]
        ncu += ["--csv", "--page=raw", "--print-units=base", *counters.NCU_OPTIONS]
        command = [*ncu, f"--log-file={log_file}", str(program), "--profile", f"--json={results_file}"]
        environment = {**os.environ, "LC_ALL": "C"}  # or ncu writes 1,234.5 as 1.234,5 in many countries
        status = subprocess.run([*command, *options], env=environment, check=False).returncode
        log = log_file.read_text(errors="replace") if log_file.exists() else ""
        errors = [
            line.removeprefix("==ERROR== ") for line in log.splitlines() if line.startswith("==ERROR==")
        ]
        if own := [error for error in errors if "application returned" not in error]:
            raise MachineError(f"ncu says: {own[0]}")
        if status != 0:
            raise _ProgramFailed(program.name, run.status_of(program, status))
        ran = results.read(results_file)

    case, launches = ran.cases[0], counters.launches_by_rung(log)
    if sum(1 + len(of_rung) for of_rung in launches) >= MOST_LAUNCHES:
        raise UsageError(f"the rungs launch over {MOST_LAUNCHES} kernels; try --rung, or a smaller --size")
    names = [rung.name for rung in case.rungs if rung.status == "ok"]
    rungs = {name: counters.longest(of_rung) for name, of_rung in zip(names, launches) if of_rung}
    return Profile(ran.device, case.toolkit, case.date, case.source_hash, case.name, rungs)


def _recorded_folder(device: str) -> Path:
    for folder in results.device_folders(course.home() / "results"):
        if any(recorded.device == device for recorded in results.load_folder(folder)):
            return folder
    raise UsageError(f"nothing is recorded for {device} yet; {LAUNCHER} run NAME --record comes first")
