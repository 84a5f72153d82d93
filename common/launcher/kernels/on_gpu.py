"""Runs a kernel on arrays that are on a GPU already. nvcc builds it as a library, which Python loads."""

from __future__ import annotations

import ctypes
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .. import build
from ..programs import with_nvcc
from .arguments import Argument, parameters_in
from .dlpack import Array
from .driver import KernelFault, Source

# Each kernel's library must keep to its own functions and static variables, though others have the same
# names.
_AS_LIBRARY = (
    ("-shared", ""),
    ("-Xcompiler", "-fPIC,-fno-gnu-unique"),
    ("-Xlinker", "-Bsymbolic"),
    ("-lineinfo", ""),
)


class Loaded:
    def __init__(self, source: Source, kernel: str) -> None:
        self._kernel = kernel
        machine = build.choose_gpu("gpu")
        assert machine
        with source.compiling(kernel):
            built = with_nvcc.compile_program(source.request(kernel, *_AS_LIBRARY), machine)
        # A process loads each path only once, and the file may have been edited since it was last loaded.
        with tempfile.TemporaryDirectory(dir=built.parent) as scratch:
            self._library = ctypes.CDLL(str(shutil.copy(built, Path(scratch, "kernel.so"))))
        self._library.ladder_signature.restype = self._library.ladder_launch.restype = ctypes.c_char_p
        self._library.ladder_copy_variables.restype = ctypes.c_size_t
        self.parameters = parameters_in(self._library.ladder_signature().decode())
        self._bytes_of_variables = self._library.ladder_copy_variables(
            None, False
        )  # It notes their first values.

    def launch(self, shape: Sequence[int], arguments: Sequence[Argument], stream: int, gpu: int) -> None:
        """It only queues the kernel."""
        packed = [bytes(ctypes.c_void_p(one.address)) if isinstance(one, Array) else one for one in arguments]
        error = self._library.ladder_launch(
            (ctypes.c_uint * 7)(*shape),
            (ctypes.c_char_p * len(packed))(*packed),
            ctypes.c_void_p(stream),
            gpu,
        )
        if error:
            raise KernelFault(f"{self._kernel} could not be launched: {error.decode()}")

    @property
    def variables(self) -> bytes:
        held = ctypes.create_string_buffer(self._bytes_of_variables)
        self._library.ladder_copy_variables(held, False)
        return held.raw

    @variables.setter
    def variables(self, values: bytes) -> None:
        self._library.ladder_copy_variables(values.ljust(self._bytes_of_variables, b"\0"), True)
