"""The same norms in PyTorch, for ./ladder run layernorm --pytorch."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch
from torch.nn import functional

if TYPE_CHECKING:
    from common.launcher.with_pytorch import Solve, Tensors

EPSILON = 1e-5  # as in problem.hpp


def error_of_normalised(x: torch.Tensor, is_rms: bool) -> tuple[torch.Tensor, torch.Tensor]:
    """Each row's scale, and the error of x * scale - mean * scale in floats, whose terms may cancel."""
    mean = 0 if is_rms else x.float().mean(dim=1, keepdim=True)
    scale = ((x.float() - mean).square().mean(dim=1, keepdim=True) + EPSILON).rsqrt()
    return scale, 2**-20 * (1 + abs(mean) * scale)


def rungs(case: Tensors) -> dict[str, Solve]:
    shape, columns = (case.facts["rows"], case.facts["columns"]), [case.facts["columns"]]
    is_rms, which_pass = case.settings["--norm"] == "rms", case.settings["--pass"]
    x, gain = case.tensor("x", torch.bfloat16, *shape), case.tensor("gain", torch.bfloat16)
    # No gradient depends on the bias, so the backward pass is given none.
    bias = torch.zeros_like(gain) if is_rms or which_pass == "backward" else case.tensor("bias", gain.dtype)

    # On a CPU, PyTorch would sum the gain's gradient in bf16, and lose much of it. Nothing is timed there.
    dtype = torch.float32 if case.device == "cpu" else torch.bfloat16

    def norm(values: torch.Tensor) -> torch.Tensor:
        if is_rms:
            return functional.rms_norm(values.to(dtype), columns, gain.to(dtype), EPSILON).bfloat16()
        return functional.layer_norm(
            values.to(dtype), columns, gain.to(dtype), bias.to(dtype), EPSILON
        ).bfloat16()

    most_gain = gain.abs().max().float()
    if which_pass == "residual":
        addend = case.tensor("residual.addend", torch.bfloat16, *shape)
        case.absolute_tolerance["y"] = error_of_normalised(x + addend, is_rms)[1] * most_gain

        def add_and_norm() -> dict[str, torch.Tensor]:
            total = x + addend
            return {"residual.sum": total, "y": norm(total)}

        return {"add, norm": add_and_norm}

    scale, error = error_of_normalised(x, is_rms)
    if which_pass == "forward":
        case.absolute_tolerance["y"] = error * most_gain
        return {"norm": lambda: {"y": norm(x)}}

    inputs = {"gradients.x": x, "gradients.gain": gain} | ({} if is_rms else {"gradients.bias": bias})
    for tensor in inputs.values():
        tensor.requires_grad_()
    # The forward pass is not timed. PyTorch keeps its means and variances, which our rungs work out again.
    y, y_gradient = norm(x), case.tensor("gradients.y", torch.bfloat16, *shape)
    errors = y_gradient.abs() * error
    case.absolute_tolerance["gradients.x"] = errors.amax(dim=1, keepdim=True) * scale * most_gain
    case.absolute_tolerance["gradients.gain"] = case.absolute_tolerance["gradients.bias"] = errors.sum(dim=0)

    def backward() -> dict[str, torch.Tensor]:
        return dict(zip(inputs, torch.autograd.grad(y, list(inputs.values()), y_gradient, retain_graph=True)))

    return {"autograd": backward}
