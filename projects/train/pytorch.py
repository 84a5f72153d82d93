"""The same step in PyTorch, for ./ladder run train --pytorch."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import torch
from torch.nn.functional import cross_entropy, linear, relu

if TYPE_CHECKING:
    from common.launcher.with_pytorch import Solve, Tensors


def losses_of(
    parameters: list[torch.Tensor], inputs: torch.Tensor, labels: torch.Tensor, classes: int
) -> torch.Tensor:
    b0, b1, b2, w0, w1, w2 = parameters
    with torch.autocast(inputs.device.type, torch.bfloat16, cache_enabled=False):
        logits = linear(relu(linear(relu(linear(inputs, w0, b0)), w1, b1)), w2, b2)
        return cross_entropy(logits[:, :classes], labels, reduction="none")


def rungs(case: Tensors) -> dict[str, Solve]:
    if case.settings["--logits"] == "offset":
        raise NotImplementedError("its logits are in bf16, which cannot tell those near 100 apart")
    hidden, classes, rate = case.facts["hidden"], case.facts["classes"], float(case.settings["--rate"])
    inputs = case.tensor("inputs", torch.bfloat16, case.facts["batch"], -1)
    labels = case.tensor("labels", torch.int32).long()
    outputs = -(-classes // 8) * 8  # The lesson pads its last layer.
    shapes = [
        (hidden,),
        (hidden,),
        (outputs,),
        (hidden, inputs.shape[1]),
        (hidden, hidden),
        (outputs, hidden),
    ]
    start = {
        name: case.tensor(f"{name}_at_start", torch.float32) for name in ("parameters", "means", "squares")
    }
    steps = int(case.tensor("steps_at_start", torch.int32))

    # A ReLU whose sum is near 0 may go either way, which changes one example's share of a gradient.
    # PyTorch also rounds its logits and its gradients to bf16. AdamW's first step is its rate in size, even
    # where the gradient is so near 0 that its sign is in doubt.
    gradient = (case.tensor("means", torch.float32) - 0.9 * start["means"]) / 0.1
    case.absolute_tolerance["means"] = 0.1 * float(gradient.abs().max()) / 8
    case.absolute_tolerance["parameters"] = 2 * rate / (1 + steps) ** 0.5
    case.absolute_tolerance["losses"] = 2**-6 * float(case.tensor("logits", torch.float32).abs().max())

    def stepping(find_losses: Callable[..., torch.Tensor]) -> Solve:
        flat = {name: array.clone() for name, array in start.items()}

        def views(name: str) -> list[torch.Tensor]:
            pieces = flat[name].split([torch.Size(shape).numel() for shape in shapes])
            return [piece.view(shape) for piece, shape in zip(pieces, shapes)]

        parameters = [torch.nn.Parameter(view) for view in views("parameters")]
        optimiser = torch.optim.AdamW(parameters, rate, fused=True, capturable=case.device == "cuda")
        for parameter, mean, square in zip(parameters, views("means"), views("squares")):
            count = torch.zeros((), device=case.device)
            optimiser.state[parameter] = {"step": count, "exp_avg": mean, "exp_avg_sq": square}

        def step() -> dict[str, torch.Tensor]:
            optimiser.zero_grad()
            losses = find_losses(parameters, inputs, labels, classes)
            losses.mean().backward()
            optimiser.step()
            return {"losses": losses.detach(), **{name: flat[name] for name in ("means", "parameters")}}

        replay = case.as_graph(step)
        for name, array in flat.items():  # The capture has taken steps of its own.
            array.copy_(start[name])
        for state in optimiser.state.values():
            state["step"].fill_(steps)
        return replay

    if case.device == "cpu":
        return {"autograd": stepping(losses_of)}
    return {
        "as a graph": stepping(losses_of),
        "compiled, as a graph": stepping(torch.compile(losses_of, dynamic=False)),
    }
