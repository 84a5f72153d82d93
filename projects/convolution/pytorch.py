"""The same layer in PyTorch, for ./ladder run convolution --pytorch. On a GPU it is cuDNN's kernel."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch
from torch.nn.functional import conv2d

if TYPE_CHECKING:
    from common.launcher.with_pytorch import Solve, Tensors


def rungs(case: Tensors) -> dict[str, Solve]:
    side, channels, stride, padding = (case.facts[key] for key in ("side", "channels", "stride", "padding"))
    # PyTorch names the channels second. A permutation moves no data, so the format is `channels_last`.
    images = case.tensor("in", torch.bfloat16, -1, case.facts["height"], case.facts["width"], channels)
    weights = case.tensor("weights", torch.bfloat16, -1, side, side, channels)
    images, weights = images.permute(0, 3, 1, 2), weights.permute(0, 3, 1, 2)
    # A sum in floats is off by a few roundings of its terms, even if they cancel.
    largest_sum = images.abs().max().float() * weights.float().abs().sum(dim=(1, 2, 3))
    case.absolute_tolerance["out"] = 2**-21 * largest_sum
    return {"conv2d": lambda: {"out": conv2d(images, weights, None, stride, padding).permute(0, 2, 3, 1)}}
