"""Shows the optimiser how a __shared__ variable is aligned, so that loads from it are merged as nvcc's are.

A kernel reaches such a variable through a cast to a generic pointer. LLVM loses the alignment at that
cast, so it would read four neighbouring floats one at a time, with bank conflicts that a GPU does not have.
The variable is therefore moved to the generic address space, which needs no cast, while it is optimised.
It is moved back by name. LLVM keeps the name because `like_nvcc.mended` has made the variable public.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

_DEFINITION = re.compile(
    rb"^(?P<name>@\S+) = .*addrspace\(3\) (?:externally_initialized )?global (?P<type>.+?)"
    rb"(?: undef| poison)?(?:, comdat\S*)?, align (?P<alignment>\d+).*",
    re.MULTILINE,
)
_ANY_DEFINITION = re.compile(rb"^(@\S+) = .*", re.MULTILINE)
_USE_OR_STRING = re.compile(rb'(?<=.)@(?:"[^"\n]*"|[-\w.$]+)|"[^"\n]*"')  # A string may hold any name.
_SHARED = b" addrspace(3)"
_LEAST_ALIGNMENT = 8  # Any array of floats has 4, and moving it would cost a compile and merge nothing.


@dataclass(frozen=True)
class _Place:
    """A variable in one address space."""

    definition: bytes
    pointer: bytes  # the type of its address


@dataclass(frozen=True)
class AlignedVariables:
    shared: dict[bytes, _Place]
    generic: dict[bytes, _Place]

    @staticmethod
    def of(llvm_ir: bytes) -> AlignedVariables | None:
        has_types = _SHARED + b"* @" in llvm_ir  # Pointers have none after clang 14.
        shared, generic = {}, {}
        for found in _DEFINITION.finditer(llvm_ir):
            if int(found["alignment"]) >= _LEAST_ALIGNMENT:
                target, star = (found["type"], b"*") if has_types else (b"ptr", b"")
                shared[found["name"]] = _Place(found[0], target + _SHARED + star)
                generic[found["name"]] = _Place(found[0].replace(_SHARED, b"", 1), target + star)
        return AlignedVariables(shared, generic) if shared else None

    def made_generic(self, llvm_ir: bytes) -> bytes:
        return _moved(llvm_ir, self.shared, self.generic)

    def made_shared(self, llvm_ir: bytes) -> bytes:
        return _moved(llvm_ir, self.generic, self.shared)


def _moved(llvm_ir: bytes, old: dict[bytes, _Place], new: dict[bytes, _Place]) -> bytes:
    """Each use gets a cast back to the old space. LLVM cancels it against a cast to the new one."""
    casts = {
        name: b"addrspacecast (%s %s to %s)" % (new[name].pointer, name, old[name].pointer) for name in new
    }
    with_casts = _USE_OR_STRING.sub(lambda use: casts.get(use[0], use[0]), llvm_ir)
    return _ANY_DEFINITION.sub(
        lambda line: new[line[1]].definition if line[1] in new else line[0], with_casts
    )
