"""What a user of `load` holds: a file's kernels, one of them, and a launch of that."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from ..errors import UsageError
from . import arguments
from .arguments import Argument
from .dlpack import Array
from .driver import Source
from .in_simulator import Prediction, Simulated
from .on_gpu import Loaded

_KERNEL = re.compile(r"__global__\b(?:\s*(?:__\w+__\s*\([^{;]*?\)|\w+)\s)*?\s*(?!__\w+__\b)(\w+)\s*\(")
# On a GPU, carrying variables makes the host wait. That is spared if every __device__ starts a function's
# body.
_MAYBE_VARIABLE = re.compile(r"__device__[^;{=]*(;|=|[^)\s;{=]\s*\{)")
_DEFAULT_STREAM, _NO_WAIT = 1, -1  # as DLPack has them
_Built = TypeVar("_Built", Simulated, Loaded)


def load(
    path: str | os.PathLike[str],
    include: Sequence[str | os.PathLike[str]] = (),
    define: Mapping[str, object] | None = None,
) -> Kernels:
    """The kernels of a .cu file, which needs no main(). Each is compiled at its first launch."""
    folders = [include] if isinstance(include, (str, os.PathLike)) else include
    options = [("-I", str(Path(folder).absolute())) for folder in folders]
    options += [("-D", f"{name}={value}") for name, value in (define or {}).items()]
    Path(path).stat()  # A missing file is a FileNotFoundError, as anywhere in Python.
    try:
        return Kernels(Source(Path(path).absolute(), options))
    except UsageError as error:
        raise ValueError(str(error)) from None


class Kernels:
    """`kernels.name` is a kernel. So is `kernels["name<256>"]`, for a template or one in a namespace."""

    def __init__(self, source: Source) -> None:
        self._source = source
        if re.search(r"\b__managed__\b", code := source.code()):
            raise ValueError(f"{source.file} has a __managed__ variable; pass that as an array instead")
        self._names = list(dict.fromkeys(_KERNEL.findall(code)))
        self._has_variables = bool(_MAYBE_VARIABLE.search(code))
        self._built: dict[tuple[type, str], Any] = {}
        self._last: dict[type, Simulated | Loaded] = {}  # Each holds the newest values of the variables.

    def __getattr__(self, name: str) -> Kernel:
        if name.startswith("__") or name not in self._names:
            known = ", ".join(vars(self).get("_names", [])) or "none"
            raise AttributeError(f"the file has no kernel {name!r}; it has {known}")
        return Kernel(self, name)

    def __getitem__(self, expression: str) -> Kernel:
        if not re.fullmatch(r"[\w:<>, *+-]+", expression):
            raise ValueError(f"{expression!r} is not a kernel's name")
        return Kernel(self, expression)

    def __dir__(self) -> list[str]:
        return self._names

    def __repr__(self) -> str:
        return f"<kernels of {self._source.file.name}: {', '.join(self._names)}>"

    def _ready(self, kind: type[_Built], name: str) -> _Built:
        if (kind, name) not in self._built:
            self._built[kind, name] = kind(self._source, name)
        built: _Built = self._built[kind, name]
        if self._has_variables and (last := self._last.get(kind, built)) is not built:
            built.variables = last.variables
        self._last[kind] = built
        return built


class Kernel:
    def __init__(self, kernels: Kernels, name: str) -> None:
        self._kernels, self._name = kernels, name

    def __getitem__(self, configuration: object) -> Launch:
        return Launch(self._kernels, self._name, arguments.shape_of(configuration))

    def __call__(self, *_: object) -> None:
        raise TypeError(
            f"a kernel needs its grid and its block first, as in {self._name}[blocks, threads](...)"
        )


class Launch:
    def __init__(self, kernels: Kernels, name: str, shape: list[int]) -> None:
        self._kernels, self._name, self._shape = kernels, name, shape

    def __call__(self, *values: Any) -> None:
        """Runs it where its arrays are: the host's in the simulator, and a GPU's on that GPU."""
        stream = _pytorch_stream(values)
        borrowed = arguments.borrow_arrays(
            self._name, values, _DEFAULT_STREAM if stream is None else _NO_WAIT
        )
        gpu, *others = {value.gpu for value in borrowed if isinstance(value, Array)} or {None}
        if others:
            raise ValueError(f"the arrays of {self._name} must all be on the host, or all on one GPU")
        if gpu is None:
            simulated, matched = self._in_simulator(borrowed)
            simulated.launch(self._shape, matched)
        else:
            loaded = self._kernels._ready(Loaded, self._name)
            loaded.launch(
                self._shape, arguments.matched(self._name, loaded.parameters, borrowed), stream or 0, gpu
            )

    def explain(self, *values: Any) -> str:
        """What `ladder explain` would say of this launch. The arrays are not changed."""
        simulated, matched = self._in_simulator(arguments.borrow_arrays(self._name, values, _NO_WAIT))
        return simulated.explain(self._shape, matched)

    def predict(self, *values: Any, card: str | None = None) -> Prediction:
        """How long this launch would take on that card, or on an H100. The arrays are not changed."""
        simulated, matched = self._in_simulator(arguments.borrow_arrays(self._name, values, _NO_WAIT))
        try:
            return simulated.predict(self._shape, matched, card)
        except UsageError as error:
            raise ValueError(str(error)) from None

    def _in_simulator(self, borrowed: Sequence[Any]) -> tuple[Simulated, list[Argument]]:
        if any(isinstance(value, Array) and value.gpu is not None for value in borrowed):
            raise ValueError("the simulator takes only arrays that are on the host")
        simulated = self._kernels._ready(Simulated, self._name)
        return simulated, arguments.matched(self._name, simulated.parameters, borrowed)


def _pytorch_stream(values: Sequence[Any]) -> int | None:
    """Its current stream, if any value is a CUDA tensor of PyTorch's."""
    torch = sys.modules.get("torch")
    for value in values:
        if torch and isinstance(value, torch.Tensor) and value.is_cuda:
            return int(torch.cuda.current_stream(value.device).cuda_stream)
    return None
