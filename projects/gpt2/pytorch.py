"""The same step for ./ladder run gpt2 --pytorch: by transformers, and written out for torch.compile."""

from __future__ import annotations

import importlib.util
from typing import TYPE_CHECKING

import torch
from torch.nn.functional import gelu, layer_norm, linear, scaled_dot_product_attention

if TYPE_CHECKING:
    from common.launcher.with_pytorch import Solve, Tensors

Weights = dict[str, torch.Tensor]
HEAD_WIDTH = 64
# A layer's parts in the order of model.hpp, with their outputs and inputs in widths. A norm has no inputs.
PARTS = {
    "ln_1": (1, 0),
    "attn.c_attn": (3, 1),
    "attn.c_proj": (1, 1),
    "ln_2": (1, 0),
    "mlp.c_fc": (4, 1),
    "mlp.c_proj": (1, 4),
}


def weights_of(case: Tensors) -> tuple[list[Weights], Weights]:
    """Returns each layer's, and then the rest, by transformers' names. A matrix has a row for each output."""
    width = HEAD_WIDTH * case.facts["heads"]
    left = {
        "matrices": case.tensor("matrices", torch.float16),
        "vectors": case.tensor("vectors", torch.float32),
    }

    def take(array: str, *shape: int) -> torch.Tensor:
        count = torch.Size(shape).numel()
        taken, left[array] = left[array][:count], left[array][count:]
        return taken.view(shape).to(torch.float16 if case.device == "cuda" else torch.float32)

    layers: list[Weights] = [{} for _ in range(case.facts["layers"])]
    for layer in layers:
        for name, (outputs, inputs) in PARTS.items():
            layer[f"{name}.weight"] = (
                take("matrices", outputs * width, inputs * width) if inputs else take("vectors", width)
            )
            layer[f"{name}.bias"] = take("vectors", outputs * width)
    rest = {"ln_f.weight": take("vectors", width), "ln_f.bias": take("vectors", width)}
    rest["wpe.weight"] = take("vectors", len(left["vectors"]) // width, width)
    rest["wte.weight"] = take("matrices", case.facts["vocabulary"], width)
    return layers, rest


def normed(x: torch.Tensor, weights: Weights, name: str) -> torch.Tensor:
    return layer_norm(x, x.shape[-1:], weights[f"{name}.weight"], weights[f"{name}.bias"])


def run_layer(x: torch.Tensor, weights: Weights, keys: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
    """`x` has the last of the tokens that the cache has room for."""

    def applied(name: str, inputs: torch.Tensor) -> torch.Tensor:
        return linear(inputs, weights[f"{name}.weight"], weights[f"{name}.bias"])

    batch, fresh, _ = x.shape
    qkv = applied("attn.c_attn", normed(x, weights, "ln_1")).view(batch, fresh, 3, -1, HEAD_WIDTH)
    q, keys[:, :, -fresh:], values[:, :, -fresh:] = qkv.permute(2, 0, 3, 1, 4)
    attended = scaled_dot_product_attention(q, keys, values, is_causal=fresh > 1)
    x = x + applied("attn.c_proj", attended.transpose(1, 2).flatten(2))
    return x + applied(
        "mlp.c_proj", gelu(applied("mlp.c_fc", normed(x, weights, "ln_2")), approximate="tanh")
    )


def written_out(case: Tensors, layers: list[Weights], rest: Weights, tokens: torch.Tensor) -> Solve:
    (batch, length), cached = tokens.shape, case.facts["cached"]
    embedding = rest["wte.weight"]
    caches = [
        [embedding.new_zeros(batch, case.facts["heads"], length, HEAD_WIDTH) for _ in "kv"] for _ in layers
    ]
    # One layer is compiled, and serves for all of them.
    compiled = torch.compile(run_layer, dynamic=False) if case.device == "cuda" else run_layer

    def embedded(first: int, end: int) -> torch.Tensor:
        return embedding[tokens[:, first:end]] + rest["wpe.weight"][first:end]

    x = embedded(0, cached)
    for weights, (keys, values) in zip(layers, caches) if cached else ():
        x = run_layer(x, weights, keys[:, :, :cached], values[:, :, :cached])

    def solve() -> dict[str, torch.Tensor]:
        x = embedded(cached, length)
        for weights, (keys, values) in zip(layers, caches):
            x = compiled(x, weights, keys, values)
        logits = linear(normed(x[:, -1], rest, "ln_f"), embedding)
        logits.argmax(
            dim=-1
        )  # The rungs choose a token too. Two close logits could give either, so it is not compared.
        return {"logits": logits}

    return case.as_graph(solve)


def by_transformers(case: Tensors, layers: list[Weights], rest: Weights, tokens: torch.Tensor) -> Solve:
    from transformers import GPT2Config, GPT2LMHeadModel

    (vocabulary, width), cached = rest["wte.weight"].shape, case.facts["cached"]
    shape = {"n_layer": len(layers), "n_head": case.facts["heads"], "n_positions": len(rest["wpe.weight"])}
    with torch.device(case.device):
        model = GPT2LMHeadModel(
            GPT2Config(vocab_size=vocabulary, n_embd=width, bos_token_id=0, eos_token_id=0, **shape)
        )
    model.to(rest["wte.weight"].dtype).eval().requires_grad_(False)
    in_layers = {
        f"h.{i}.{name}": tensor.t() for i, layer in enumerate(layers) for name, tensor in layer.items()
    }
    model.transformer.load_state_dict({**in_layers, **rest})
    cache = model(tokens[:, :cached], logits_to_keep=1).past_key_values if cached else None

    def solve() -> dict[str, torch.Tensor]:
        logits = model(tokens[:, cached:], past_key_values=cache, logits_to_keep=1).logits[:, 0]
        if cache is not None:
            cache.crop(-1)
        return {"logits": logits}

    return solve


def rungs(case: Tensors) -> dict[str, Solve]:
    if "--prompt" in case.settings:
        raise NotImplementedError("it is compared only on random weights, with no --prompt")
    layers, rest = weights_of(case)
    tokens = case.tensor("tokens", torch.int32, case.facts["batch"], -1).long()
    # Each side may be as far from the truth as problem.cpp lets a rung be.
    deviation = max(float(case.tensor("logits", torch.float32).std(correction=0)), 1)
    case.absolute_tolerance["logits"] = 2 * 4 * 2**-11 * (10 * len(layers) + 4) ** 0.5 * deviation

    name = "compiled, as a graph" if case.device == "cuda" else "written out"
    found = {name: written_out(case, layers, rest, tokens)}
    if importlib.util.find_spec("transformers"):
        found["transformers"] = by_transformers(case, layers, rest, tokens)
    return found
