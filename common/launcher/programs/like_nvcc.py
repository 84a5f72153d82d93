"""Makes clang's code do what nvcc's does, where no option can, by editing it before it is optimised."""

from __future__ import annotations

import itertools
import re

_NARROW_CAST = re.compile(
    rb"^  %(?P<name>[\w.]+) = (?P<cast>fpto[su]i \w+ \S+) to (?P<type>i8|i16)(?P<source_line>(?:,.*)?)$",
    re.MULTILINE,
)
_IN_TWO_STEPS = (
    rb"  %wide.\g<name> = \g<cast> to i32\g<source_line>\n"
    rb"  %\g<name> = trunc i32 %wide.\g<name> to \g<type>\g<source_line>"
)
_PRIVATE_VARIABLE = re.compile(
    rb"^(@\w+ = )internal (addrspace\([13]\) (?:externally_initialized )?global )", re.MULTILINE
)
_COPY = re.compile(
    rb"^  call void @llvm\.memcpy\.p0(?:i8)?\.p0(?:i8)?\.i64\((?P<pointer>ptr|i8\*) "
    rb"align (?P<to_alignment>\d+) "
    rb"(?P<to>.+?), (?P=pointer) align (?P<from_alignment>\d+) (?P<from>.+), i64 (?P<bytes>\d+), i1 false\)"
    rb".*?(?P<source_line>, !dbg !\d+)?(?:, !.*)?$",
    re.MULTILINE,
)
_CHUNK_TYPES = {4: "i32", 8: "i64", 16: "<4 x i32>"}
_MOST_BYTES_IN_CHUNKS = 32  # In chunks, a larger struct may keep the optimiser from giving it registers.


def mended(llvm_ir: bytes) -> bytes:
    return _with_wide_copies(_with_wide_casts(_with_firm_barriers(llvm_ir)))


def _with_firm_barriers(llvm_ir: bytes) -> bytes:
    """LLVM thinks that a barrier cannot touch a file's private variables, and moves their loads past it."""
    return _PRIVATE_VARIABLE.sub(rb"\1\2", llvm_ir)


def _with_wide_casts(llvm_ir: bytes) -> bytes:
    """nvcc casts a float to a char or a short through 32 bits, so (unsigned char)300.f is 44. C++ leaves
    such an overflow undefined, and LLVM's optimiser takes it for impossible."""
    return _NARROW_CAST.sub(_IN_TWO_STEPS, llvm_ir)


def _with_wide_copies(llvm_ir: bytes) -> bytes:
    """nvcc copies a struct in chunks as wide as its alignment, which fault if they are misaligned.

    clang copies each field by itself. It does not believe a cast of a declared array, so for a float4 one
    aligned side must do.
    """
    numbers = itertools.count()

    def in_chunks(copy: re.Match[bytes]) -> bytes:
        size, alignments = int(copy["bytes"]), (int(copy["to_alignment"]), int(copy["from_alignment"]))
        width = 16 if size == 16 and max(alignments) >= 16 else min(*alignments, 16)
        if width not in _CHUNK_TYPES or size % width or size > _MOST_BYTES_IN_CHUNKS:
            return copy[0]
        name, chunk, indices = f"%copy.{next(numbers)}", _CHUNK_TYPES[width], range(size // width)
        pointer = "ptr" if copy["pointer"] == b"ptr" else f"{chunk}*"
        lines = []
        for side in ("from", "to"):
            lines.append(
                f"{name}.{side} = bitcast {copy['pointer'].decode()} {copy[side].decode()} to {pointer}"
            )
            lines += [
                f"{name}.{side}.{i} = getelementptr inbounds {chunk}, {pointer} {name}.{side}, i64 {i}"
                for i in indices
            ]
        lines += [f"{name}.{i} = load {chunk}, {pointer} {name}.from.{i}, align {width}" for i in indices]
        lines += [f"store {chunk} {name}.{i}, {pointer} {name}.to.{i}, align {width}" for i in indices]
        return b"\n".join(b"  " + line.encode() + (copy["source_line"] or b"") for line in lines)

    return _COPY.sub(in_chunks, llvm_ir)
