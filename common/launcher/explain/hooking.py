"""Puts calls of the tracer's hooks (common/cpu/trace/hooks.cpp) into one function."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable

from . import ir, pointers
from .ir import Operand

DECLARATIONS = """
declare void @ladder_trace_variable(i64, i64, i64, i32) nounwind
declare void @ladder_trace_kernel(i32) nounwind
declare void @ladder_trace_call(i32) nounwind
declare void @ladder_trace_enter() nounwind
declare void @ladder_trace_leave() nounwind
declare void @ladder_trace_branch(i64, i32) nounwind
declare void @ladder_trace_loop(i32) nounwind
declare void @ladder_trace_return(i32) nounwind
declare i64 @ladder_trace_index(i64, i64, i64, i64, i64, i32) nounwind
declare i64 @ladder_trace_access(i64, i64, i64, i32, i32, i32) nounwind
declare void @ladder_trace_written() nounwind
declare void @ladder_trace_heap(i64, i64) nounwind
declare i64 @ladder_trace_release(i64) nounwind
"""
_WRITE, _VOLATILE, _WHOLE_ELEMENT, _LITERAL = 1, 2, 4, 8

_LABEL = re.compile(f"({ir.NAME}):")
_TARGET = re.compile(f"label %({ir.NAME})")
_PLAIN_ACCESS = re.compile(r"(  (?:\S+ = load|store) (?:volatile )?)(?!atomic|volatile)(.*)")
_COPY = re.compile(r"(  call void @llvm\.mem(cpy|move|set)\.[\w.]+\()(.*?)(\)(?: #\d+)?(?:, !.*)?)$")
_CALL = re.compile(r"  (?:(\S+) = )?(?:tail )?(call|invoke) ")
_HEAP_CALL = re.compile(r"(\S+) @(?:malloc|_Znwm|_Znam)\(([^)]*)\)")
_RELEASE_CALL = re.compile(r"@(?:free|_Zd[la]Pvm?)\(([^,)]*)")
_HOST_CALL = re.compile(r"@\S*(cuda[A-Z]|ladder3cpu6launch)")

# These are for a line of the source.
_RETURN = re.compile(r"\breturn\b")
_VECTOR_CAST = re.compile(r"\bu?(char|short|int|float|double|longlong)([24])\s*(?:const\s*)?[*&]\s*[>)]")
_NUMBER_BYTES = {"char": 1, "short": 2, "int": 4, "float": 4, "double": 8, "longlong": 8}

# From an instruction's index, which of its deeds is meant, and the name of its pointer, to a site.
SiteOf = Callable[[int, int, str], int]


def _vector_casts(source: str) -> set[str]:
    """The sizes of the vectors that a line casts to, as operands. memcpy asks for no alignment."""
    code = source.partition("//")[0]
    casts = [] if re.search(r"mem(cpy|move|set)", code) else _VECTOR_CAST.findall(code)
    return {f"i64 {_NUMBER_BYTES[number] * int(count)}" for number, count in casts}


def hook_host_function(function: ir.Function, site_of: SiteOf, kernels: set[str]) -> None:
    """Only so that an allocation, a copy, a launch or a plain call of a kernel knows its line."""
    body = []
    for index, line in enumerate(function.body):
        if _CALL.match(line) and (_HOST_CALL.search(line) or kernels & set(ir.SYMBOL.findall(line))):
            body.append(f"  call void @ladder_trace_call(i32 {site_of(index, 0, '')})")
        body.append(line)
    function.body = body


class DeviceFunction:
    def __init__(self, module: ir.Module, function: ir.Function, site_of: SiteOf, is_library: bool) -> None:
        self._function, self._site_of, self._is_library = function, site_of, is_library
        self._origins = pointers.Origins(module, function)
        self._labels = {m[1]: index for index, line in enumerate(function.body) if (m := _LABEL.match(line))}
        self._temporaries = (f"%traced.{number}" for number in itertools.count())
        self._body: list[str] = []
        # For the top of each loop, the last branch back to it.
        self._loop_ends = {
            top: index for index in range(len(function.body)) for top in self._tops_from(index)
        }

    def hook(self, kernel_site: int | None, source_of: Callable[[str], str]) -> None:
        """`kernel_site` is given for a `__global__` function."""
        entry, *rest = self._function.body
        self._body.append(entry)
        self._call(
            "enter" if kernel_site is None else "kernel",
            *([] if kernel_site is None else [f"i32 {kernel_site}"]),
        )
        for index, line in enumerate(rest, 1):
            if access := _PLAIN_ACCESS.match(line):
                self._plain_access(index, *access.groups())
            elif copy := _COPY.match(line):
                self._copy(index, *copy.groups(), cast_sizes=_vector_casts(source_of(line)))
            elif line.startswith(("  br ", "  switch ")):
                self._branch(index, line, kernel_site is not None and bool(_RETURN.search(source_of(line))))
            elif (call := _CALL.match(line)) and "@llvm." not in line:
                self._function_call(index, line, call[1] if call[2] == "call" else None)
            else:
                if line.startswith("  ret ") and kernel_site is None:
                    self._call("leave")
                self._body.append(line)
        self._function.body = self._body

    def _compute(self, instruction: str) -> str:
        name = next(self._temporaries)
        self._body.append(f"  {name} = {instruction}")
        return name

    def _call(self, hook: str, *arguments: str) -> None:
        self._body.append(f"  call void @ladder_trace_{hook}({', '.join(arguments)})")

    def _site(self, index: int, deed: int = 0, pointer: str = "") -> str:
        return f"i32 {self._site_of(index, deed, pointer)}"

    def _as_i64(self, value: Operand) -> str:
        if value.type == "i64":
            return str(value)
        cast = "sext" if re.fullmatch(r"i\d+", value.type) else "ptrtoint"
        return f"i64 {self._compute(f'{cast} {value} to i64')}"

    def _checked(
        self, pointer: Operand, size: str, alignment: int, flags: int, at: tuple[int, int]
    ) -> Operand:
        """The pointer to use instead. The tracer swaps a bad one for a harmless one."""
        origin = self._origins.of(pointer)
        if origin.is_private and not origin.indices:
            return pointer
        site = self._site(*at, self._origins.variable_behind(origin))
        address, base = self._as_i64(pointer), self._as_i64(origin.base)
        for index, bound in reversed(origin.indices):
            arguments = f"{address}, {base}, {size}, {self._as_i64(index)}, i64 {bound}, {site}"
            address = f"i64 {self._compute(f'call i64 @ladder_trace_index({arguments})')}"
        if not origin.is_private:
            flags |= _WHOLE_ELEMENT * origin.is_whole_element
            arguments = f"{address}, {base}, {size}, i32 {min(alignment, 16)}, i32 {flags}, {site}"
            address = f"i64 {self._compute(f'call i64 @ladder_trace_access({arguments})')}"
        return Operand(pointer.type, self._compute(f"inttoptr {address} to {pointer.type}"))

    def _plain_access(self, index: int, start: str, operands: str) -> None:
        value, pointer_text, aligned, *rest = ir.split(operands)
        pointer, alignment = ir.operand(pointer_text), int(aligned.removeprefix("align "))
        size = pointers.bytes_of(ir.leading_type(value)) or alignment
        flags = _WRITE * start.startswith("  store") | _VOLATILE * start.endswith("volatile ")
        flags |= _LITERAL * bool(flags & _WRITE and "%" not in value)
        checked = self._checked(pointer, f"i64 {size}", alignment, flags, (index, 0))
        self._body.append(start + ", ".join([value, str(checked), aligned, *rest]))
        if flags & _WRITE and checked != pointer:
            self._call("written")

    def _copy(
        self, index: int, start: str, verb: str, operands: str, end: str, *, cast_sizes: set[str]
    ) -> None:
        """How clang moves a struct."""
        target, source, length, is_volatile = ir.split(operands)
        size = self._as_i64(ir.operand(length))

        def checked(text: str, flags: int) -> str:
            pointer, aligned = ir.operand(text), re.search(r" align (\d+)", text)
            alignment = int(aligned[1]) if aligned else 1
            # For `*(float4*)&tile.floats[i]`, clang keeps a float's alignment, where nvcc trusts the cast.
            if size in cast_sizes and self._origins.is_number_or_field(pointer):
                alignment = int(ir.operand(size).value)
            flags |= _VOLATILE * is_volatile.endswith("true")
            at = index, flags & _WRITE
            other = self._checked(pointer, size, alignment, flags, at)
            return text if other == pointer else f"{other.type}{aligned[0] if aligned else ''} {other.value}"

        source = source if verb == "set" else checked(source, 0)
        checked_target = checked(target, _WRITE)
        self._body.append(f"{start}{checked_target}, {source}, {length}, {is_volatile}{end}")
        if checked_target != target:
            self._call("written")

    def _function_call(self, index: int, line: str, result: str | None) -> None:
        self._call("call", self._site(index))
        if release := _RELEASE_CALL.search(line):
            pointer = ir.operand(release[1])
            address = self._compute(f"call i64 @ladder_trace_release({self._as_i64(pointer)})")
            other = self._compute(f"inttoptr i64 {address} to {pointer.type}")
            line = f"{line[: release.start(1)]}{pointer.type} {other}{line[release.end(1) :]}"
        self._body.append(line)
        if result and (heap := _HEAP_CALL.search(line)):
            self._call("heap", self._as_i64(Operand(heap[1], result)), str(ir.operand(heap[2])))

    def _tops_from(self, index: int) -> list[str]:
        line = self._function.body[index]
        targets = _TARGET.findall(line) if line.startswith("  br ") else []
        return [label for label in targets if self._labels[label] < index]

    def _branch(self, index: int, line: str, is_in_return_statement: bool) -> None:
        choice = re.match(r"  (?:br|switch) (i\d+ [^,]+),", line)
        # These two are the compiler's own: a static variable's first use, and the way out past destructors.
        if (
            choice
            and not self._is_library
            and not re.search(r"%(guard\.uninitialized|cleanup\.dest)", choice[1])
        ):
            self._call("branch", self._way(ir.operand(choice[1]), line), self._site(index))
        elif not choice and is_in_return_statement and self._is_exit(_TARGET.findall(line)[0]):
            self._call("return", self._site(index))
        for top in self._tops_from(index):
            self._call("loop", self._site(self._loop_ends[top], 1))
        self._body.append(line)

    def _way(self, condition: Operand, line: str) -> str:
        """Equal for lanes that go to the same label."""
        if line.startswith("  br "):
            return f"i64 {self._compute(f'zext {condition} to i64')}"
        way = f"i64 {self._labels[_TARGET.findall(line)[0]]}"
        for case, label in re.findall(rf"\n +i\d+ (\S+), label %({ir.NAME})", line):
            matches = self._compute(f"icmp eq {condition}, {case}")
            way = f"i64 {self._compute(f'select i1 {matches}, i64 {self._labels[label]}, {way}')}"
        return way

    def _is_exit(self, label: str) -> bool:
        return self._function.body[self._labels[label] + 1].startswith("  ret ") or label.startswith(
            "cleanup"
        )
