"""The same attention in PyTorch, for ./ladder run attention --pytorch."""

from __future__ import annotations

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

    def by(kernel: SDPBackend) -> Solve:
        def attend() -> dict[str, torch.Tensor]:
            with sdpa_kernel(kernel):
                return {"out": scaled_dot_product_attention(q, k, v, is_causal=is_causal)}

        return attend

    return {"FlashAttention": by(SDPBackend.FLASH_ATTENTION), "cuDNN": by(SDPBackend.CUDNN_ATTENTION)}
