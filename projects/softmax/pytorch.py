"""The same softmax in PyTorch, for ./ladder run softmax --pytorch."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch

if TYPE_CHECKING:
    from common.launcher.with_pytorch import Solve, Tensors


def rungs(case: Tensors) -> dict[str, Solve]:
    scores = case.tensor("in", torch.float32, case.facts["rows"], case.facts["columns"])
    if scores.amax(dim=1).isneginf().any():
        raise NotImplementedError("it gives NaN for a row in which every score is -inf")
    return {"softmax": lambda: {"out": torch.softmax(scores, dim=1)}}
