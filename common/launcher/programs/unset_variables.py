"""Gives a kernel's unset variables a value that shows, as fresh memory has.

The optimiser would otherwise turn a sum that starts unset into a NaN, and a NaN passes a program's own
test of `fabs(a - b) > eps`. clang can fill such variables, but it too picks a NaN, so we replace it.
"""

from __future__ import annotations

import re

FILL = "-ftrivial-auto-var-init=pattern"

# clang marks the instructions that it adds. It fills a large struct by copying a constant.
_FILLING_LINE = re.compile(rb"^(?:@__const\..*|.*, !annotation !\d+)$", re.MULTILINE)
_NAN = re.compile(rb"\b(float|double) (?:0xFFFFFFFF[EF][0F]{7}|-nan\(0x[37]F+\))")
_MEMSET = re.compile(
    rb"@llvm\.memset\S*\((?P<type>\S+) .*?(?P<array>%\S+), i8 (?P<byte>-\d+), i64 (?P<bytes>\d+),"
)
_VALUE, _BYTE = b"-921933504.0", b"-50"  # the simulator's unwritten word as a float, and its highest byte
# A larger array stays in local memory, which the simulator has filled. We only hide it from the
# optimiser.
_MOST_BYTES_IN_REGISTERS = 512
_HIDING = rb'  call void asm sideeffect "", "l,~{memory}"(\g<type> \g<array>)'


def without_nans(llvm_ir: bytes) -> bytes:
    def refilled(line: re.Match[bytes]) -> bytes:
        if not (memset := _MEMSET.search(line[0])):
            return _NAN.sub(rb"\1 " + _VALUE, line[0])
        if int(memset["bytes"]) > _MOST_BYTES_IN_REGISTERS:
            return memset.expand(_HIDING)
        return line[0].replace(b", i8 " + memset["byte"], b", i8 " + _BYTE)

    return _FILLING_LINE.sub(refilled, llvm_ir)
