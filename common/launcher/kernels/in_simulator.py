"""Runs a kernel on the host's arrays. Each launch is a program's run, so no fault can harm Python."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..explain import compiling, report
from ..explain.diagnosis import diagnose
from ..predict import cards, running, text
from .arguments import Argument, parameters_in
from .dlpack import Array
from .driver import KernelFault, Source


@dataclass(frozen=True)
class Prediction:
    """It is no measurement. Printing it gives what `ladder predict` would say."""

    card: str
    predicted_ms: float
    limit: str
    report: str

    def __repr__(self) -> str:
        return self.report


class Simulated:
    def __init__(self, source: Source, kernel: str) -> None:
        self._source, self._kernel = source, kernel
        self._folder = tempfile.TemporaryDirectory()
        with source.compiling(kernel):
            self._program = compiling.compile_program(source.request(kernel), Path(self._folder.name))
        self.parameters = parameters_in(subprocess.check_output([self._program.path], text=True))
        self.variables = b""  # They have their first values.

    def launch(self, shape: Sequence[int], arguments: Sequence[Argument]) -> None:
        """The tracer may run only a sample of the blocks, so the results come from a second, plain run."""
        with self._order(shape, arguments) as (folder, allocations):
            diagnosis = diagnose(self._program, [str(folder)])
            for refusal in (finding for finding in diagnosis.findings if finding.kind == "launch"):
                raise KernelFault(f"{refusal.summary}: {'; '.join(place.action for place in refusal.places)}")
            if diagnosis.findings:
                raise KernelFault(report.of_findings(diagnosis.findings, self._program))
            done = subprocess.run([self._program.path, folder], stdout=subprocess.PIPE, check=False)
            output = done.stdout.decode(errors="replace")
            if done.returncode != 0:
                raise KernelFault(f"{self._kernel} failed: {output.strip()}")
            sys.stdout.write(output)
            self.variables = (folder / "variables.after").read_bytes()
            for number, allocation in enumerate(allocations):
                after = (folder / f"array{number}.after").read_bytes()
                for array in _arrays_in(arguments):
                    if array.address in allocation and not array.is_read_only:
                        offset = array.address - allocation.start
                        ctypes.memmove(array.address, after[offset : offset + array.bytes], array.bytes)

    def explain(self, shape: Sequence[int], arguments: Sequence[Argument]) -> str:
        with self._order(shape, arguments) as (folder, _):
            return report.of_program(diagnose(self._program, [str(folder)]))

    def predict(
        self, shape: Sequence[int], arguments: Sequence[Argument], card_name: str | None
    ) -> Prediction:
        order = running.Order.of(self._source.request(self._kernel), cards.find(card_name))
        with self._order(shape, arguments) as (folder, _):
            predicted = running.run(self._for_predicting, [str(folder)], order)
        kernels = [kernel for section in predicted.sections for kernel in section.kernels]
        if not kernels or not (found := kernels[0].prediction):
            raise KernelFault(text.of_program(predicted))
        return Prediction(order.card.name, found.ms, found.limit, text.of_launch(kernels[0], order.card))

    @functools.cached_property
    def _for_predicting(self) -> Path:
        with self._source.compiling(self._kernel):
            return running.compile_program(self._source.request(self._kernel)).program

    @contextlib.contextmanager
    def _order(
        self, shape: Sequence[int], arguments: Sequence[Argument]
    ) -> Iterator[tuple[Path, list[range]]]:
        """Writes the folder that driver.cuh reads. It also yields the host's addresses of each allocation."""
        allocations = _allocations(_arrays_in(arguments))
        with tempfile.TemporaryDirectory() as scratch:
            folder, words = Path(scratch), [*shape, len(allocations), len(arguments)]
            for number, allocation in enumerate(allocations):
                (folder / f"array{number}").write_bytes(
                    (ctypes.c_char * len(allocation)).from_address(allocation.start)
                )
            for number, argument in enumerate(arguments):
                (folder / f"value{number}").write_bytes(bytes(8) if isinstance(argument, Array) else argument)
                address = argument.address if isinstance(argument, Array) and argument.bytes else -1
                places = ([at, address - one.start] for at, one in enumerate(allocations) if address in one)
                words += next(places, [len(allocations), 0])
            (folder / "order").write_text(" ".join(map(str, words)))
            (folder / "variables").write_bytes(self.variables)
            yield folder, allocations


def _arrays_in(arguments: Sequence[Argument]) -> list[Array]:
    return [argument for argument in arguments if isinstance(argument, Array) and argument.bytes]


def _allocations(arrays: Sequence[Array]) -> list[range]:
    """Arrays that overlap on the host must overlap on the device too."""
    merged: list[range] = []
    for array in sorted(arrays, key=lambda array: array.address):
        start, stop = array.address, array.address + array.bytes
        if merged and start < merged[-1].stop:
            start, stop = merged[-1].start, max(stop, merged.pop().stop)
        merged.append(range(start, stop))
    return merged
