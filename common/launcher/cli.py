"""The command line."""

from __future__ import annotations

import itertools
import os
import re
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from . import charting, check, course, doctor, hints, listing, practice, profiling, run, suite, view
from .book import command as book
from .course import LAUNCHER
from .errors import LadderError, MachineError, UsageError
from .explain import targets
from .explain.command import explain
from .export.command import export
from .lessons import lesson, log, new
from .lessons.lesson import Lesson
from .predict import calibration
from .predict.command import predict
from .programs.command import names_a_program, run_program
from .programs.request import is_source

USAGE = f"""\
usage: {LAUNCHER} COMMAND

  run NAME... [--backend gpu|cpu] [options]   build what is needed, check, time and chart
  run FILE.cu... [-I DIR] [-D NAME] [--backend gpu|cpu] [-- ARGS]
                                              the same for a lesson of your own; or any CUDA program,
                                              with or without a GPU
  view NAME [--backend gpu|cpu] [options]     watch a project in a window, and interact with it
  explain NAME|FILE.cu [--json FILE] [--html FILE] [options]
                                              say why its kernels are slow or wrong, with no GPU
  predict NAME|FILE.cu... [--card NAME] [--json FILE] [--ptx] [options]
                                              say how long its kernels would take on a GPU, with no GPU
  calibrate                                   measure your own GPU, for predict --card
  profile NAME|FILE.cu [options]              read the GPU's counters for each rung, with ncu
  practice NAME... [--dir DIR]                copy a lesson, with its kernels left for you to write
  check NAME|FILE.cu [--dir DIR] [--watch] [--backend gpu|cpu]
                                              check what you wrote; with --watch, at every save
  hint NAME                                   one more hint each time
  new NAME [--dir DIR]                        start a lesson of your own
  export NAME|FILE.cu --output FILE.cu        a lesson as one file, which nvcc alone builds
  log                                         write LOG.md, with an entry for each day that you have done
  book [--output DIR]                         build the course as a site that works with no network
  test [--backend gpu|cpu] [ctest options]    the whole test suite, in a clone
  list                                        the course in order, with your practice and your last runs
  plot                                        redraw every chart from results/, and a clone's tables
  doctor                                      what is wrong with the set-up, and how to fix it

NAME is a folder's name, its unique start (day13), a family (reduce), or all.
The options go to the exercise: {LAUNCHER} run NAME --help lists them.
run also takes --pytorch, which checks and times PyTorch beside a machine-learning project.
A program takes nvcc's usual options: {LAUNCHER} run FILE.cu --help lists them.\
"""
WRITING_COMMANDS = ("run", "calibrate", "profile", "practice", "check", "hint", "new", "log", "plot")
INTERRUPTED = 130


def main(arguments: Sequence[str]) -> int:
    for number in (signal.SIGHUP, signal.SIGTERM):  # by an exception, so that temporary files are removed
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda caught, _: sys.exit(128 + caught))
    os.environ["LADDER_PYTHON"] = sys.executable  # for a lesson's scripts: common/harness/script.cpp
    try:
        return _dispatch(list(arguments))
    except LadderError as error:
        print(f"ladder: {error}", file=sys.stderr)
        return error.status
    except OSError as error:
        print(f"ladder: {error}", file=sys.stderr)
        return MachineError.status
    except KeyboardInterrupt:
        return INTERRUPTED


def _dispatch(arguments: list[str]) -> int:
    if not arguments or arguments[0] in ("help", "-h", "--help") or arguments[1:] in (["-h"], ["--help"]):
        print(USAGE)
        return 0 if arguments else UsageError.status
    command = arguments.pop(0)
    if arguments and command in ("run", "explain", "predict", "profile", "export"):
        arguments[0] = _lesson_in_folder(arguments[0])
    if command == "run":
        end = arguments.index("--") if "--" in arguments else len(arguments)
        own, passed_on = arguments[:end], arguments[end + 1 :]
        backend = _take_backend(own)
        if names_a_program(own):
            return _run_file(own, backend, passed_on)
    if command in WRITING_COMMANDS:
        course.require_own_folder(course.home())
    if command == "profile":
        return profiling.profile(*_lesson_arguments(arguments, command))
    if command == "export":
        output = _take_path(arguments, "--output")
        return export(*_lesson_arguments(arguments, command), output)
    if command == "book":
        folder = _take_path(arguments, "--output")
        if arguments:
            raise UsageError(f"book takes only --output DIR, and not {arguments[0]!r}")
        return book.write(folder)
    if command == "new":
        folder = _take_path(arguments, "--dir")
        if len(arguments) != 1:
            raise UsageError(f"new takes one name, as in {LAUNCHER} new softmax")
        return new.write(arguments[0], folder)
    if command in ("run", "view"):
        backend = _take_backend(arguments)
        example = "life" if command == "view" else "day01"
        names = list(itertools.takewhile(lambda argument: not argument.startswith("-"), arguments))
        if not names:
            raise UsageError(f"name the exercise before any options, as in {LAUNCHER} {command} {example}")
        options = arguments[len(names) :]
        if command == "view":
            return view.view(course.select_one(names, command, example), backend, options)
        return run.run(names, backend, options)
    if command == "test":
        return suite.test(_take_backend(arguments), arguments)
    if command == "explain":
        return explain(*_explain_arguments(arguments))
    if command == "predict":
        return _predict(arguments)
    if command == "check":
        return check.check(*_check_arguments(arguments))
    if command == "practice":
        folder = _take_path(arguments, "--dir")
        return practice.start(_only_names(arguments, command), folder)
    if command == "hint":
        return hints.show_next(course.select_one(_only_names(arguments, command), command))
    plain_commands: dict[str, Callable[[], int]] = {
        "list": listing.show,
        "log": log.write,
        "plot": charting.plot,
        "calibrate": calibration.calibrate,
        "doctor": doctor.examine,
    }
    if command not in plain_commands:
        commands = ", ".join(dict.fromkeys(re.findall(r"(?m)^  (\w+)", USAGE)))
        raise UsageError(f"{command!r} is no command; try {commands}")
    if arguments:
        raise UsageError(f"{command} takes no arguments")
    return plain_commands[command]()


def _lesson_in_folder(typed: str) -> str:
    """A folder such as `new` makes stands for its lesson, unless its name is also one of the course's."""
    file = Path(typed, f"{Path(typed).name}.cu")
    return str(file) if file.is_file() and not course.has_name(Path(typed).name) else typed


def _run_file(own: list[str], backend: str | None, passed_on: list[str]) -> int:
    at = next(place for place, argument in enumerate(own) if is_source(argument))
    if found := lesson.find(Path(own[at]), [*own[:at], *own[at + 1 :]]):
        course.require_own_folder(course.home())
        return run.run_file(found[0], backend, [*found[1], *passed_on])
    return run_program(own, backend, passed_on)


def _lesson_arguments(arguments: list[str], command: str) -> tuple[Lesson, list[str]]:
    """One exercise or one lesson's file, and its program's options."""
    typed = _take_target(arguments, command)
    if not targets.is_file(Path(typed)):
        names = [typed, *itertools.takewhile(lambda argument: not argument.startswith("-"), arguments)]
        return Lesson.of(course.select_one(names, command)), arguments[len(names) - 1 :]
    if found := lesson.find(Path(typed), arguments):
        return found
    raise UsageError(
        f"{command} takes a lesson, and {typed} does not use the harness; {LAUNCHER} new starts one"
    )


def _explain_arguments(arguments: list[str]) -> tuple[str, Path | None, Path | None, list[str]]:
    """The name or file, --json, --html, and the program's options."""
    json_file, html_file = _take_path(arguments, "--json"), _take_path(arguments, "--html")
    return _take_target(arguments, "explain"), json_file, html_file, arguments


def _predict(arguments: list[str]) -> int:
    end = arguments.index("--") if "--" in arguments else len(arguments)
    own = [argument for argument in arguments[:end] if argument != "--ptx"]
    json_file, card = _take_path(own, "--json"), _take(own, "--card")
    target = _take_target(own, "predict")
    return predict(target, card, json_file, "--ptx" in arguments[:end], [*own, *arguments[end:]])


def _take_target(arguments: list[str], command: str) -> str:
    if not arguments or arguments[0].startswith("-"):
        raise UsageError(
            f"name an exercise or a .cu file before any options, as in {LAUNCHER} {command} day01"
        )
    return arguments.pop(0)


def _check_arguments(arguments: list[str]) -> tuple[course.Exercise, Path, bool, str | None]:
    """The exercise, the file to check, --watch and --backend."""
    folder, backend = _take_path(arguments, "--dir"), _take_backend(arguments)
    names = _only_names([argument for argument in arguments if argument != "--watch"], "check")
    return *check.find_work(names, folder), "--watch" in arguments, backend


def _only_names(arguments: list[str], command: str) -> list[str]:
    for argument in arguments:
        if argument.startswith("-"):
            raise UsageError(f"{command} does not expect {argument!r}; {LAUNCHER} --help shows what it takes")
    if not arguments:
        raise UsageError(f"name the exercise, as in {LAUNCHER} {command} day01")
    return arguments


def _take_backend(arguments: list[str]) -> str | None:
    value = _take(arguments, "--backend")
    if value not in (None, "gpu", "cpu"):
        raise UsageError(f"--backend {value}: expected gpu or cpu")
    return value


def _take_path(arguments: list[str], option: str) -> Path | None:
    value = _take(arguments, option)
    if value is None:
        return None
    if not value or value.startswith("--") or value == "-":
        raise UsageError(f"{option} needs a path after it")
    return Path(os.path.expanduser(value))  # noqa: PTH111 - Path's own raises on an unknown user


def _take(arguments: list[str], wanted: str) -> str | None:
    """Removes an option and its value, and leaves all else as it was typed for the program to judge."""
    for position, argument in enumerate(arguments):
        option, has_value, value = argument.partition("=")
        if option != wanted:
            continue
        del arguments[position]
        return arguments.pop(position) if not has_value and position < len(arguments) else value
    return None
