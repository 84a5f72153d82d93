"""./ladder run --pytorch: PyTorch solves each case too, as the pytorch.py beside the lesson says."""

from __future__ import annotations

import runpy
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import torch

from .errors import MachineError, UsageError
from .peer import Case, Verdict

Solve = Callable[[], Mapping[str, torch.Tensor]]  # It returns the outputs, by the problem's names for them.

_NAME = "PyTorch " + ".".join(torch.__version__.split(".")[:2])
# Two right outputs may differ by this share of the largest element in their row. For 16 bits that is four
# roundings, two on each side. Wider floats also differ by the order of their sums.
_TOLERANCES = {torch.bfloat16: 2**-6, torch.float16: 2**-9, torch.float32: 2**-14, torch.float64: 2**-43}
_REFUSALS = (NotImplementedError, torch.cuda.OutOfMemoryError)  # Any other error is a mistake in the file.
_MOST_FLUSHES = 256


class Tensors:
    """What a pytorch.py is given: one case's facts and settings, and its arrays as tensors."""

    def __init__(self, case: Case, device: str) -> None:
        self.facts, self.settings, self.device = case.facts, case.settings, device
        # Where terms cancel, a small output has the error of large terms. Only the file can say how large.
        self.absolute_tolerance: dict[str, float | torch.Tensor] = {}
        self._read = case.read

    def tensor(self, name: str, dtype: torch.dtype, *shape: int) -> torch.Tensor:
        """A copy of the problem's array of that name. With no shape it has one axis."""
        return torch.frombuffer(self._read(name), dtype=dtype).view(shape or (-1,)).to(self.device)

    def as_graph(self, solve: Solve) -> Solve:
        """On a GPU, runs it a few times, captures it as a CUDA graph, and returns what replays that."""
        if self.device == "cpu":
            return solve
        with torch.cuda.stream(torch.cuda.Stream()):  # Libraries set themselves up at first, off this stream.
            torch.cuda.synchronize()
            for _ in range(3):
                solve()
            torch.cuda.synchronize()
        with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
            outputs = solve()

        # A graph has only the addresses of its tensors. Holding `solve` keeps them from being freed.
        def replay(_: Solve = solve) -> Mapping[str, torch.Tensor]:
            graph.replay()
            return outputs

        return replay


class PyTorch:
    def __init__(self, file: Path, backend: str) -> None:
        self._file, self._device = file, "cuda" if backend == "gpu" else "cpu"
        if self._device == "cuda" and not torch.cuda.is_available():
            raise MachineError(f"{_NAME} cannot use the GPU; install a build for CUDA, or add --backend cpu")
        torch.backends.cudnn.benchmark = True  # cuDNN then times its kernels once, and keeps the fastest.
        torch.backends.cudnn.allow_tf32 = False  # Floats keep all their bits, as they do for cuBLAS.
        # The stopwatch takes its memory now, before the program plans its cases by what is free.
        self._stopwatch = _Stopwatch() if self._device == "cuda" else None
        with self._blaming_the_file():
            defined = runpy.run_path(str(file))
        if "rungs" not in defined:
            raise UsageError(f"{file} has no function rungs(case)")
        self._rungs_for = defined["rungs"]
        self._rungs: dict[str, Solve] = {}

    def check(self, case: Case) -> list[Verdict]:
        tensors = Tensors(case, self._device)
        with self._blaming_the_file():
            try:
                rungs = self._rungs_for(tensors)
            except _REFUSALS as refusal:
                return [_skipped(_NAME, refusal)]
            if not _is_dict_of(rungs, callable):
                raise TypeError('rungs(case) must return functions by name, as in {"add": lambda: ...}')
            self._rungs = {f"{_NAME} {name}": solve for name, solve in rungs.items()}
            verdicts = [self._judge(name, case, tensors) for name in self._rungs]
        torch.cuda.empty_cache()  # The program's own stopwatch needs memory too.
        return verdicts

    def milliseconds(self, rung: str) -> float:
        assert self._stopwatch
        with self._blaming_the_file():
            return self._stopwatch.milliseconds_of(self._rungs[rung])

    def end_case(self) -> None:
        self._rungs = {}
        torch.cuda.empty_cache()  # The program needs the memory for its next case.

    def _judge(self, rung: str, case: Case, tensors: Tensors) -> Verdict:
        try:
            outputs = self._rungs[rung]()
        except _REFUSALS as refusal:
            return _skipped(rung, refusal)
        if not _is_dict_of(outputs, torch.is_tensor):
            raise TypeError(f'the rung "{rung}" must return tensors by name, as in {{"out": result}}')
        for name, theirs in outputs.items():
            if name not in case.outputs:
                raise ValueError(f"the problem has no output {name!r}; it has {', '.join(case.outputs)}")
            ours = _in_shape_of(theirs, name, case.read(name))
            if difference := _difference(name, ours, theirs, tensors.absolute_tolerance.get(name, 0)):
                return Verdict(rung, "wrong", difference)
        return Verdict(rung)

    @contextmanager
    def _blaming_the_file(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f":{frame.lineno}" for frame in frames if frame.filename == str(self._file)]
            raise UsageError(f"{self._file}{''.join(lines[-1:])}: {type(error).__name__}: {error}") from None


def _is_dict_of(returned: object, suits: Callable[[object], bool]) -> bool:
    return isinstance(returned, Mapping) and bool(returned) and all(map(suits, returned.values()))


def _skipped(rung: str, refusal: Exception) -> Verdict:
    return Verdict(rung, "skipped", str(refusal).partition("\n")[0] or "not implemented")


def _in_shape_of(theirs: torch.Tensor, name: str, content: bytearray) -> torch.Tensor:
    """The lesson's bytes are read in PyTorch's type, or as floats if there are four for each element."""
    is_float = theirs.is_floating_point() and len(content) == 4 * theirs.numel()
    if not is_float and len(content) != theirs.numel() * theirs.element_size():
        raise ValueError(
            f"{name} has {len(content)} bytes, but PyTorch gave {theirs.numel()} of {theirs.dtype}; "
            "return as many elements as the lesson has, and of its type"
        )
    return torch.frombuffer(content, dtype=torch.float32 if is_float else theirs.dtype).view(theirs.shape)


def _difference(name: str, ours: torch.Tensor, theirs: torch.Tensor, absolute: float | torch.Tensor) -> str:
    """Names the first element on which the two outputs disagree, if there is one."""
    theirs = theirs.detach().cpu()
    agrees = ours == theirs
    if theirs.is_floating_point():
        wide = ours.to(torch.promote_types(ours.dtype, torch.float32))
        largest = wide.nan_to_num(0, 0, 0).abs_().amax(dim=-1, keepdim=True)
        share = max(_TOLERANCES[ours.dtype], _TOLERANCES[theirs.dtype])
        agrees |= (wide - theirs).abs_() <= share * largest + torch.as_tensor(absolute).cpu()
    if agrees.all():
        return ""
    first = int(agrees.reshape(-1).byte().argmin())
    got, expected = (tensor.reshape(-1)[first].item() for tensor in (theirs, ours))
    return f"its {name}[{first}] is {got:.9g}, and the last rung's is {expected:.9g}"


class _Stopwatch:
    """Times work between two events, from a cold L2 cache, as common/harness/timing.cpp does."""

    def __init__(self) -> None:
        l2_bytes = torch.cuda.get_device_properties(torch.cuda.current_device()).L2_cache_size
        self._flush_buffer = torch.empty(2 * l2_bytes, dtype=torch.uint8, device="cuda")

    def milliseconds_of(self, work: Solve) -> float:
        """Python's time must not count, so the GPU goes on flushing until Python has queued the work."""
        start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        flushes = 1
        while True:
            for _ in range(flushes):
                self._flush_buffer.zero_()
            start.record()
            work()
            stop.record()
            was_queued_in_time = not start.query()
            stop.synchronize()
            if was_queued_in_time or flushes >= _MOST_FLUSHES:  # The work may itself wait for the GPU.
                return float(start.elapsed_time(stop))
            flushes *= 4
