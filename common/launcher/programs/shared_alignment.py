"""Tells the optimiser how a __shared__ variable is aligned, so that it can merge loads from it as nvcc does.

A kernel reaches such a variable through a cast to a generic pointer. LLVM loses the alignment at that
cast, so it would read four neighbouring floats one at a time, with bank conflicts that a GPU does not have.
Masking the pointer's low bits changes no address, but shows that those bits are zero. The code of clang 14,
whose pointers have types, is left as it is.
"""

from __future__ import annotations

import re

_VARIABLE = re.compile(rb"^(@\S+) = .*addrspace\(3\) .*global .*, align (\d+)", re.MULTILINE)
_FUNCTION = re.compile(rb"^(define .*\n(?:[\w.]+:.*\n)?)((?:.*\n)*?}$)", re.MULTILINE)
_CAST = re.compile(rb"addrspacecast \(ptr addrspace\(3\) (@\S+) to ptr\)")
# A constant cannot refer to the masked pointer, so the address of a member has to become an instruction.
_MEMBER = re.compile(rb'(getelementptr[ \w]*)\(((?:"[^"]*"|[^()"])*ptr %aligned\.\d+[^()]*)\)')
# A line is left as it was if the masked pointer might now be part of any other constant.
_OTHER_CONSTANT = re.compile(rb" \((?!ptr addrspace\(\d\) @)|[{<\[][^}>\]]*%aligned")
_MASK = b"@llvm.ptrmask.p0.i64"
_WIDEST_LOAD = 16


def made_known(llvm_ir: bytes) -> bytes:
    alignments = {name: min(int(size), _WIDEST_LOAD) for name, size in _VARIABLE.findall(llvm_ir)}

    def edited(function: re.Match[bytes]) -> bytes:
        names: dict[bytes, bytes] = {}  # of the instructions that go at the top of the function

        def hoisted(instruction: bytes) -> bytes:
            return names.setdefault(instruction, b"%%aligned.%d" % len(names))

        def masked(cast: re.Match[bytes]) -> bytes:
            if (alignment := alignments.get(cast[1], 0)) <= 4:
                return cast[0]
            return hoisted(b"call ptr %s(ptr %s, i64 -%d)" % (_MASK, cast[0], alignment))

        def edited_line(original: bytes) -> bytes:
            line = _CAST.sub(masked, original)
            while _MEMBER.search(line):
                line = _MEMBER.sub(lambda member: hoisted(member[1] + member[2]), line)
            return original if _OTHER_CONSTANT.search(line) else line

        if not _CAST.search(function[2]):
            return function[0]
        body = b"\n".join(map(edited_line, function[2].split(b"\n")))
        top = b"".join(b"  %s = %s\n" % (name, instruction) for instruction, name in names.items())
        return function[1] + top + body

    result = _FUNCTION.sub(edited, llvm_ir) if _CAST.search(llvm_ir) else llvm_ir
    lacks_mask = _MASK in result and _MASK not in llvm_ir
    return result + b"declare ptr %s(ptr, i64)\n" % _MASK * lacks_mask
