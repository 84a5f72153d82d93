"""Holds a call's arguments to the kernel's parameters, and turns them into what a launch takes."""

from __future__ import annotations

import numbers
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Union

from . import dlpack
from .dlpack import Array

Argument = Union[Array, bytes]

_FORMATS = {
    **{f"int{8 * struct.calcsize(code)}": code for code in "bhiq"},
    **{f"uint{8 * struct.calcsize(code)}": code for code in "BHIQ"},
    **{"bool": "?", "float16": "e", "bfloat16": "H", "float32": "f", "float64": "d"},
}


@dataclass(frozen=True)
class Parameter:
    passing: str  # "value", "pointer", or "const" for a pointer to const
    dtype: str
    bytes: int  # of the value, or of one element

    @property
    def is_struct(self) -> bool:
        return self.dtype == "any" or self.bytes != struct.calcsize(_FORMATS[self.dtype])


def parameters_in(signature: str) -> list[Parameter]:
    """driver.cuh writes it."""
    return [
        Parameter(passing, dtype, int(size))
        for passing, dtype, size in map(str.split, signature.splitlines())
    ]


def shape_of(configuration: object) -> list[int]:
    """The three extents of the grid, those of the block, and the bytes of shared memory."""
    if not isinstance(configuration, tuple) or len(configuration) not in (2, 3):
        raise TypeError("a launch is kernel[grid, block] or kernel[grid, block, shared_bytes]")
    shape: list[Any] = []
    for given in configuration[:2]:
        extents = list(given) if isinstance(given, (tuple, list)) else [given]
        if not 1 <= len(extents) <= 3:
            raise ValueError("a grid or a block has one, two or three extents")
        shape += [*extents, 1, 1][:3]
    shape.append(configuration[2] if len(configuration) == 3 else 0)
    if not all(isinstance(extent, numbers.Integral) for extent in shape):
        raise TypeError(f"a grid, a block and shared bytes are integers, and these are {list(configuration)}")
    if not all(0 <= extent < 2**32 for extent in shape):
        raise ValueError(f"a launch cannot be {list(configuration)}")
    return list(map(int, shape))


def borrow_arrays(kernel: str, values: Sequence[Any], stream: int) -> list[Any]:
    """The values, with an Array in place of each array."""
    borrowed = list(values)
    for place, value in enumerate(values):
        try:
            if dlpack.is_array(value):
                borrowed[place] = dlpack.borrow(_lendable(value), stream)
        except ValueError as error:
            raise ValueError(f"argument {place + 1} of {kernel}: {error}") from None
    return borrowed


def _lendable(array: Any) -> Any:
    """DLPack has neither NumPy's structured types nor PyTorch's gradients."""
    if getattr(getattr(array, "dtype", None), "names", None):
        return array.view("uint8")
    return array.detach() if hasattr(array, "detach") else array


def matched(kernel: str, parameters: Sequence[Parameter], values: Sequence[Any]) -> list[Argument]:
    if len(values) != len(parameters):
        raise TypeError(f"{kernel} takes {len(parameters)} arguments, and was given {len(values)}")
    arguments: list[Argument] = []
    for place, (parameter, value) in enumerate(zip(parameters, values), 1):
        try:
            arguments.append((_value if parameter.passing == "value" else _pointer)(parameter, value))
        except (TypeError, ValueError) as error:
            raise type(error)(f"argument {place} of {kernel}: {error}") from None
    return arguments


def _pointer(parameter: Parameter, value: Any) -> Argument:
    if value is None:
        return bytes(8)
    if not isinstance(value, Array):
        raise TypeError(f"expected an array, and got {type(value).__name__}")
    # Plain bytes can hold any struct, and a char is signed on some hosts only.
    is_bytes = value.dtype == "uint8" and (parameter.is_struct or parameter.dtype == "int8")
    if parameter.dtype not in ("any", value.dtype) and not is_bytes:
        raise TypeError(f"expected an array of {parameter.dtype}, and got one of {value.dtype}")
    if not value.is_contiguous:
        raise ValueError("the array must lie row after row with no gaps, so pass a contiguous copy")
    if value.is_read_only and parameter.passing == "pointer":
        raise ValueError("the array is read-only, and the kernel's pointer is not const")
    return value


def _value(parameter: Parameter, value: Any) -> bytes:
    if isinstance(value, Array):
        raise TypeError("expected a single value, and got an array")
    if parameter.is_struct:
        if isinstance(value, numbers.Number) or len(packed := bytes(memoryview(value))) != parameter.bytes:
            raise TypeError(f"expected a struct of {parameter.bytes} bytes, such as a ctypes.Structure")
        return packed
    if parameter.dtype == "bool" and value in (False, True):  # NumPy's bool is no number.
        return bytes([bool(value)])
    is_float = "float" in parameter.dtype
    if not isinstance(value, numbers.Real if is_float else numbers.Integral):
        raise TypeError(
            f"expected {'a number' if is_float else 'an integer'}, and got {type(value).__name__}"
        )
    try:
        if parameter.dtype == "bfloat16":  # It is a float's upper half, rounded to the nearest even.
            (bits,) = struct.unpack("=I", struct.pack("=f", value))
            return struct.pack("=H", (bits + 0x7FFF + (bits >> 16 & 1)) >> 16)
        return struct.pack(f"={_FORMATS[parameter.dtype]}", value)
    except (struct.error, OverflowError):
        raise ValueError(f"{value} does not fit in {parameter.dtype}") from None
