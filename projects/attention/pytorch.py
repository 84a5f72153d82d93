"""The same attention in PyTorch, for ./ladder run attention --pytorch."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention

if TYPE_CHECKING:
    from common.launcher.with_pytorch import Solve, Tensors


def rungs(case: Tensors) -> dict[str, Solve]:
    heads, width, is_causal = case.facts["heads"], case.facts["width"], case.settings["--mode"] == "causal"
    q = case.tensor("q", torch.bfloat16, 1, heads, case.facts["queries"], width)
    k, v = (case.tensor(name, torch.bfloat16, 1, heads, case.facts["keys"], width) for name in "kv")

    # Both sides round each weight to bf16. Over many keys those errors mostly cancel, as the values may.
    case.absolute_tolerance["out"] = 2**-7 * float(v.abs().max()) / case.facts["keys"] ** 0.5

    def by(kernel: SDPBackend) -> Solve:
        def attend() -> dict[str, torch.Tensor]:
            try:
                with sdpa_kernel(kernel), warnings.catch_warnings():
                    warnings.simplefilter("ignore")  # PyTorch warns of each kernel that it may not use.
                    return {"out": scaled_dot_product_attention(q, k, v, is_causal=is_causal)}
            except RuntimeError as error:
                raise NotImplementedError(f"it cannot run this case here: {error}") from error

        return attend

    if case.device == "cpu":
        return {"attention": by(SDPBackend.FLASH_ATTENTION)}
    return {"FlashAttention-2": by(SDPBackend.FLASH_ATTENTION), "cuDNN": by(SDPBackend.CUDNN_ATTENTION)}
