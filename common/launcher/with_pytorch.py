"""./ladder run --pytorch: PyTorch solves each case too, as the pytorch.py beside the lesson says."""

from __future__ import annotations

import runpy
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import torch

from .errors import MachineError, UsageError
from .peer import Case, Verdict

Solve = Callable[[], Mapping[str, torch.Tensor]]  # It returns the outputs, by the problem's names for them.

_NAME = "PyTorch " + ".".join(torch.__version__.split(".")[:2])
# Two right outputs may differ by this share of the largest element. For 16 bits that is four roundings, two
# on each side. Floats also differ by the order of their sums.
_TOLERANCES = {torch.bfloat16: 2**-6, torch.float16: 2**-9, torch.float32: 2**-14, torch.float64: 2**-43}
_MOST_FLUSHES = 256


class Tensors:
    """What a pytorch.py is given: one case's facts and settings, and its arrays as tensors."""

    def __init__(self, case: Case, device: str) -> None:
        self.facts, self.settings, self.device = case.facts, case.settings, device
        self._read = case.read

    def tensor(self, name: str, dtype: torch.dtype, *shape: int) -> torch.Tensor:
        """A copy of the problem's array of that name. With no shape it has one axis."""
        copied: torch.Tensor = torch.frombuffer(self._read(name), dtype=dtype)
        try:
            shaped = copied.view(shape or (-1,))
        except RuntimeError as error:  # It would pass for a refusal.
            raise ValueError(f"{name}: {error}") from None
        return shaped.to(self.device)


class PyTorch:
    def __init__(self, file: Path, backend: str) -> None:
        self._file, self._device = file, "cuda" if backend == "gpu" else "cpu"
        if self._device == "cuda" and not torch.cuda.is_available():
            raise MachineError(f"{_NAME} cannot use the GPU; install a build for CUDA, or add --backend cpu")
        torch.backends.cudnn.benchmark = True  # cuDNN then tries its kernels first, and keeps the fastest.
        with self._blaming_the_file():
            defined = runpy.run_path(str(file))
        if "rungs" not in defined:
            raise UsageError(f"{file} has no function rungs(case)")
        self._rungs_for: Callable[[Tensors], Mapping[str, Solve]] = defined["rungs"]
        self._rungs: dict[str, Solve] = {}
        self._stopwatches: dict[str, _Stopwatch] = {}

    def check(self, case: Case) -> list[Verdict]:
        tensors = Tensors(case, self._device)
        with self._blaming_the_file():
            try:
                self._rungs = {f"{_NAME} {name}": solve for name, solve in self._rungs_for(tensors).items()}
            except RuntimeError as refusal:
                return [_skipped(_NAME, refusal)]
            return [self._judge(name, case) for name in self._rungs]

    def milliseconds(self, rung: str) -> float:
        if rung not in self._stopwatches:
            self._stopwatches[rung] = _Stopwatch()
        return self._stopwatches[rung].milliseconds_of(self._rungs[rung])

    def end_case(self) -> None:
        self._rungs, self._stopwatches = {}, {}
        torch.cuda.empty_cache()  # The program needs the memory for its next case.

    def _judge(self, rung: str, case: Case) -> Verdict:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # A refusal comes with a warning from each kernel.
                outputs = self._rungs[rung]()
        except RuntimeError as refusal:
            return _skipped(rung, refusal)
        if not outputs:
            raise UsageError(f"{self._file}: {rung} returned no output to compare")
        for name, theirs in outputs.items():
            if difference := _difference(name, case.read(name), theirs):
                return Verdict(rung, "wrong", difference)
        return Verdict(rung)

    @contextmanager
    def _blaming_the_file(self) -> Iterator[None]:
        try:
            yield
        except UsageError:
            raise
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f":{frame.lineno}" for frame in frames if frame.filename == str(self._file)]
            raise UsageError(f"{self._file}{''.join(lines[-1:])}: {type(error).__name__}: {error}") from None


def _skipped(rung: str, refusal: RuntimeError) -> Verdict:
    """PyTorch raises that error when it has no kernel for a case, or no room for it."""
    return Verdict(rung, "skipped", str(refusal).partition("\n")[0])


def _difference(name: str, our_bytes: bytearray, theirs: torch.Tensor) -> str:
    """Names the element that differs most, if the two outputs disagree."""
    # A lesson may keep in floats a sum that PyTorch rounds to 16 bits.
    is_float = theirs.is_floating_point() and len(our_bytes) == 4 * theirs.numel()
    if not is_float and len(our_bytes) != theirs.numel() * theirs.element_size():
        raise UsageError(
            f"{name} has {len(our_bytes)} bytes, but PyTorch gave {theirs.numel()} of {theirs.dtype}"
        )
    ours = torch.frombuffer(our_bytes, dtype=torch.float32 if is_float else theirs.dtype)
    theirs = theirs.detach().reshape(-1).cpu()
    if theirs.is_floating_point():
        wide = torch.promote_types(theirs.dtype, torch.float32)
        gaps = (ours.to(wide) - theirs).abs_().masked_fill_(ours == theirs, 0).nan_to_num_(torch.inf)
        share = max(_TOLERANCES[ours.dtype], _TOLERANCES[theirs.dtype])
        allowed = share * float(ours.nan_to_num(0, 0, 0).abs_().max())
    else:
        gaps, allowed = (ours != theirs).byte(), 0
    worst = int(gaps.argmax())
    if float(gaps[worst]) <= allowed:
        return ""
    return (
        f"its {name}[{worst}] is {theirs[worst].item():.9g}, and the last rung's is {ours[worst].item():.9g}"
    )


class _Stopwatch:
    """Times work between two events, from a cold L2 cache, as common/harness/timing.cpp does."""

    def __init__(self) -> None:
        l2_bytes = torch.cuda.get_device_properties(torch.cuda.current_device()).L2_cache_size
        self._flush_buffer = torch.empty(2 * l2_bytes, dtype=torch.uint8, device="cuda")
        self._flushes = 1

    def milliseconds_of(self, work: Solve) -> float:
        """Python's time must not count, so the GPU goes on flushing until Python has queued the work."""
        start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        while True:
            for _ in range(self._flushes):
                self._flush_buffer.zero_()
            start.record()
            work()
            stop.record()
            was_queued_in_time = not start.query()
            stop.synchronize()
            if was_queued_in_time or self._flushes >= _MOST_FLUSHES:  # The work may itself wait for the GPU.
                return float(start.elapsed_time(stop))
            self._flushes *= 2
