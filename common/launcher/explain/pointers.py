"""Works out where a pointer came from, by following the arithmetic that made it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from . import ir
from .ir import Operand

_INDEXING = re.compile(r"getelementptr (?:inbounds |nuw |nusw )*")
_NUMBERS = re.compile(r"(\[\d+ x )?(\w+|%struct\.__(half|nv_bfloat16))\]?")  # one, or an array of them
_SCALAR_BYTES = {"half": 2, "bfloat": 2, "float": 4, "double": 8, "ptr": 8}


@dataclass
class Origin:
    base: Operand  # the pointer that the indices were added to
    indices: list[tuple[Operand, int]] = field(default_factory=list)  # each with its array's declared size
    is_whole_element: bool = True  # and not a field of one
    is_private: bool = False  # a local variable, or one of the back end's own such as threadIdx


class Origins:
    def __init__(self, module: ir.Module, function: ir.Function) -> None:
        self._module = module
        assignments = (line.strip().partition(" = ") for line in function.body)
        self._definitions = {name: definition for name, _, definition in assignments}

    def of(self, pointer: Operand) -> Origin:
        origin, is_exact = Origin(pointer), True
        while True:
            definition = self._definitions.get(origin.base.value, "")
            if definition.startswith("bitcast "):
                origin.base = _before_cast(definition)
                continue
            if not (indexing := _indexing(definition)):
                origin.is_private = self._is_private(origin.base, definition)
                return origin
            kind, base, steps = indexing
            array = re.match(r"\[(\d+) x ", kind)
            if len(steps) == 1:
                is_exact = False  # `&a[n] - 1` is sound, although a[n] is not
            elif not array:
                origin.is_whole_element = False
            elif is_exact and int(array[1]) > 1 and not _is_below(steps[1].value, int(array[1])):
                origin.indices.append((steps[1], int(array[1])))
            origin.base = base

    def is_number_or_field(self, pointer: Operand) -> bool:
        """Whether it is `&numbers[i]`, `numbers + i` or `&whole.field`, whatever it was cast to."""
        definition = self._definitions.get(pointer.value, "")
        if definition.startswith("bitcast "):
            return self.is_number_or_field(_before_cast(definition))
        if not (indexing := _indexing(definition)):
            return False
        kind, base, steps = indexing
        if _NUMBERS.fullmatch(kind):
            return True
        return self.is_number_or_field(base) if len(steps) == 1 else not kind.startswith("[")

    def variable_behind(self, origin: Origin) -> str:
        """The parameter or local variable that its base was loaded from, if any."""
        loaded = re.match(r"load .* %(\w+)(?:\.addr)?, align", self._definitions.get(origin.base.value, ""))
        return loaded[1] if loaded else ""

    def _is_private(self, base: Operand, definition: str) -> bool:
        if definition.startswith("alloca ") or "@llvm.threadlocal.address" in definition:
            return True
        symbol = ir.SYMBOL.search(base.value)
        variable = self._module.variables.get(symbol[0]) if symbol else None
        return bool(variable and not is_program_data(variable))


def is_program_data(variable: ir.Variable) -> bool:
    """Not the back end's, the C library's, or the compiler's copy of a list of first values."""
    return not (
        re.search("thread_local|external", variable.linkage)
        or re.match(r"@(__const\.|constinit\b)", variable.symbol)
    )


def bytes_of(kind: str) -> int | None:
    if kind.endswith("*"):
        return 8
    if integer := re.fullmatch(r"i(\d+)", kind):
        return (int(integer[1]) + 7) // 8
    if vector := re.fullmatch(r"<(\d+) x (\w+)>", kind):
        return int(vector[1]) * (bytes_of(vector[2]) or 0) or None
    return _SCALAR_BYTES.get(kind)


def _indexing(definition: str) -> tuple[str, Operand, list[Operand]] | None:
    """If it adds to a pointer: the type that it steps through, the pointer, and the steps."""
    if not (start := _INDEXING.match(definition)):
        return None
    kind, base, *steps = (part for part in ir.split(definition[start.end() :]) if part[0] != "!")
    return kind, ir.operand(base), [ir.operand(step) for step in steps]


def _before_cast(definition: str) -> Operand:
    return ir.operand(definition.removeprefix("bitcast ").rpartition(" to ")[0])


def _is_below(index: str, bound: int) -> bool:
    return index.isdigit() and int(index) < bound
