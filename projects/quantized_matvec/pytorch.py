"""The same product in PyTorch, for ./ladder run quantized_matvec --pytorch."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch
from torch.nn.functional import linear, pad

if TYPE_CHECKING:
    from common.launcher.with_pytorch import Solve, Tensors

GROUP_SIZE = 128  # as in problem.hpp
SHIFTS = (0, 16, 4, 20, 8, 24, 12, 28)  # These are shift_of() for the eight weights of a word.
ROWS_AT_ONCE = 16  # The 4-bit kernels take no fewer.


def rungs(case: Tensors) -> dict[str, Solve]:
    rows, x = case.facts["rows"], case.tensor("x", torch.bfloat16, 1, -1)
    if case.facts["bits"] == 8:
        raise NotImplementedError("it has no 8-bit kernel with a scale for each group")
    if case.facts["bits"] == 16:
        weights = case.tensor("weights", torch.bfloat16, rows, -1)
        # A sum in floats is off by a few roundings of its terms, even if they cancel.
        case.absolute_tolerance["y"] = 2**-21 * linear(x.abs(), weights.abs()).float()
        return {"linear": lambda: {"y": linear(x, weights)}}

    if case.device == "cuda" and torch.cuda.get_device_capability() < (8, 0):
        raise NotImplementedError("its 4-bit kernel needs sm_80")

    # PyTorch has a layout of its own. Like ours, it is made once, before any timing.
    words, more_rows = case.tensor("weights", torch.int32, rows, -1), (0, 0, 0, -rows % ROWS_AT_ONCE)
    levels = pad(torch.stack([words >> shift & 15 for shift in SHIFTS], dim=2).flatten(1), more_rows)
    scale, offset = case.tensor("scales", torch.bfloat16, rows, -1, 2).float().unbind(2)
    # Its weight is (level - 8) * scale + zero, and its groups come before its rows.
    scales = pad(torch.stack([scale.T, (offset + 8 * scale).T], dim=2), more_rows).bfloat16().contiguous()
    # PyTorch rounds each weight to bf16, and each zero, which a whole group shares. Our rungs round neither.
    largest = torch.maximum(offset.abs(), (offset + 15 * scale).abs()).amax(dim=1)
    group_sums = x.float().view(-1, GROUP_SIZE).sum(dim=1)
    case.absolute_tolerance["y"] = 2**-7 * largest * (x.float().norm() + group_sums.norm())
    if case.device == "cpu":
        packed = torch._convert_weight_to_int4pack_for_cpu(levels, 8)
        multiply = torch._weight_int4pack_mm_for_cpu
    else:
        pairs = levels.byte().view(len(levels), -1, 2)
        packed = torch._convert_weight_to_int4pack(16 * pairs[..., 0] + pairs[..., 1], 8)
        multiply = torch._weight_int4pack_mm
    return {"int4": lambda: {"y": multiply(x, packed, GROUP_SIZE, scales)[:, :rows]}}
