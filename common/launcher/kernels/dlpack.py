"""Finds an array's memory through DLPack, which NumPy, PyTorch, CuPy and JAX all speak."""

from __future__ import annotations

import ctypes
import math
from dataclasses import dataclass
from typing import Any

_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
_BOOL = 6
_ON_GPU = (2, 13)  # CUDA's own memory, and managed memory
_ON_HOST = (1, 3)  # plain and pinned
_READ_ONLY = 1


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("dimensions", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class _VersionedTensor(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("context", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("tensor", _Tensor),
    )


_name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


@dataclass(frozen=True)
class Array:
    address: int
    bytes: int
    dtype: str
    is_contiguous: bool
    is_read_only: bool
    gpu: int | None
    capsule: object  # It keeps the memory alive.


def is_array(value: object) -> bool:
    return hasattr(value, "__dlpack__")


def borrow(value: Any, stream: int) -> Array:
    """On a GPU, the array's library makes `stream` wait for its own work. With -1 it does nothing."""
    device_type, device_id = value.__dlpack_device__()
    if device_type not in (*_ON_GPU, *_ON_HOST):
        raise ValueError("it is on a device that is not CUDA's")
    order = {"stream": stream} if device_type in _ON_GPU else {}
    try:
        try:
            capsule = value.__dlpack__(max_version=(1, 0), **order)
        except TypeError:  # The standard has this as the way to speak to an older library.
            capsule = value.__dlpack__(**order)
    except BufferError as error:
        raise ValueError(str(error)) from error
    name = _name_of(capsule)
    if name == b"dltensor_versioned":
        versioned = _VersionedTensor.from_address(_pointer_in(capsule, name))
        tensor, flags = versioned.tensor, versioned.flags
    else:
        tensor, flags = _Tensor.from_address(_pointer_in(capsule, name)), 0

    shape = tensor.shape[: tensor.dimensions] if tensor.dimensions else []
    strides = tensor.strides[: tensor.dimensions] if tensor.strides else []
    is_contiguous = 0 in shape or all(
        shape[axis] == 1 or stride == math.prod(shape[axis + 1 :]) for axis, stride in enumerate(strides)
    )
    return Array(
        address=(tensor.data or 0) + tensor.byte_offset,
        bytes=math.prod(shape) * tensor.bits * tensor.lanes // 8,
        dtype="bool" if tensor.code == _BOOL else f"{_KINDS.get(tensor.code, 'other')}{tensor.bits}",
        is_contiguous=is_contiguous,
        is_read_only=bool(flags & _READ_ONLY),
        gpu=device_id if device_type in _ON_GPU else None,
        capsule=capsule,
    )
