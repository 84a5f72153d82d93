"""gpt2 with a prompt: on small models that are written here, and on the published one if the hub answers."""

import json
import os
import subprocess

import numpy as np
import pytest

from common.launcher import build

CONFIG = {
    "model_type": "gpt2",
    "n_layer": 2,
    "n_head": 2,
    "n_embd": 128,
    "vocab_size": 259,
    "n_positions": 40,
}
END = 258


def make_weights():
    """They have the published names and shapes. Every value is exact in fp16 and in bf16."""
    random, width = np.random.default_rng(0), CONFIG["n_embd"]
    shapes = {
        "wte.weight": (259, width),
        "wpe.weight": (40, width),
        "ln_f.weight": (width,),
        "ln_f.bias": (width,),
    }
    for layer in ("h.0", "h.1"):
        for norm in ("ln_1", "ln_2"):
            shapes |= {f"{layer}.{norm}.weight": (width,), f"{layer}.{norm}.bias": (width,)}
        linears = {"attn.c_attn": (1, 3), "attn.c_proj": (1, 1), "mlp.c_fc": (1, 4), "mlp.c_proj": (4, 1)}
        for name, (inputs, outputs) in linears.items():
            shapes[f"{layer}.{name}.weight"] = (inputs * width, outputs * width)
            shapes[f"{layer}.{name}.bias"] = (outputs * width,)
    is_gain = {name: "ln_" in name and name.endswith("weight") for name in shapes}
    return {name: is_gain[name] + random.integers(-25, 26, shape) / 128 for name, shape in shapes.items()}


WEIGHTS = make_weights()


def logits_after(tokens, weights=WEIGHTS):
    def normed(x, name):
        centred = x - x.mean(-1, keepdims=True)
        return (
            centred / np.sqrt(x.var(-1, keepdims=True) + 1e-5) * weights[f"{name}.weight"]
            + weights[f"{name}.bias"]
        )

    def linear(x, name):
        return x @ weights[f"{name}.weight"] + weights[f"{name}.bias"]

    count = len(tokens)
    x = weights["wte.weight"][tokens] + weights["wpe.weight"][:count]
    for layer in ("h.0", "h.1"):
        qkv = linear(normed(x, f"{layer}.ln_1"), f"{layer}.attn.c_attn")
        q, k, v = qkv.reshape(count, 3, 2, 64).transpose(1, 2, 0, 3)
        seen = np.tril(np.exp(q @ k.transpose(0, 2, 1) / 8))
        attended = (seen / seen.sum(-1, keepdims=True) @ v).transpose(1, 0, 2).reshape(count, -1)
        x = x + linear(attended, f"{layer}.attn.c_proj")
        up = linear(normed(x, f"{layer}.ln_2"), f"{layer}.mlp.c_fc")
        x = x + linear(
            up * (1 + np.tanh(np.sqrt(2 / np.pi) * (up + 0.044715 * up**3))) / 2, f"{layer}.mlp.c_proj"
        )
    return normed(x[-1], "ln_f") @ weights["wte.weight"].T


def safetensors(weights, dtype="F32"):
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, values in weights.items():
        stored = values.astype("<f2" if dtype == "F16" else "<f4")
        stored = (stored.view("<u4") >> 16).astype("<u2") if dtype == "BF16" else stored
        offsets = [len(data), len(data) + stored.nbytes]
        header[name] = {"dtype": dtype, "shape": values.shape, "data_offsets": offsets}
        data += stored.tobytes()
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + data


@pytest.fixture
def model(tmp_path):
    """Token b is the byte b, and two more are "ab" and "abc". GPT-2 gives each byte a printable character."""
    folder = tmp_path / "my model é"
    folder.mkdir()
    unprintable = [*range(33), *range(127, 161), 173]
    names = [chr(256 + unprintable.index(byte)) if byte in unprintable else chr(byte) for byte in range(256)]
    vocabulary = {name: token for token, name in enumerate([*names, "ab", "abc", "<|endoftext|>"])}
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    (folder / "merges.txt").write_text("#version: 0.2\na b\nab c\n")
    (folder / "config.json").write_text(json.dumps(CONFIG))
    (folder / "model.safetensors").write_bytes(safetensors(WEIGHTS))
    return folder


@pytest.fixture(scope="module")
def program():
    programs = build.for_machine(None)
    programs.make(["gpt2"], set())
    return programs.folder / "gpt2"


@pytest.fixture
def run(program, tmp_path):
    def once(*options, **environment):
        results = tmp_path / "out.json"
        results.unlink(missing_ok=True)
        environment = {**os.environ, "LADDER_HOME": str(tmp_path), **environment}
        done = subprocess.run(
            [program, *options, "--json", results],
            env=environment,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        done.case = json.loads(results.read_text())["cases"][0] if done.returncode == 0 else None
        return done

    return once


def continuation(run, model, prompt, *options):
    done = run("--model", model, "--prompt", prompt, *options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.case["answer"]["tokens"]


def assert_refused(done, cause, status=2):
    assert (done.returncode, done.stdout) == (status, ""), done.stderr
    assert cause in done.stderr.splitlines()[-1] and "Traceback" not in done.stderr


@pytest.mark.parametrize("rung", ["recompute", "kv_cache", "fused", "graph", "persistent"])
@pytest.mark.parametrize("prompt", ["x", "Long enough for prefill"])
def test_each_rung_continues_a_prompt_as_numpy_does(run, model, rung, prompt):
    tokens = list(prompt.encode())
    for _ in range(6):
        tokens.append(int(logits_after(tokens).argmax()))
    assert continuation(run, model, prompt, "--tokens", "6", "--rung", rung) == tokens[len(prompt) :]


def test_the_text_is_printed_and_stored_and_cannot_steer_the_terminal(run, model):
    done = run("--model", model, "--prompt", "abc é\x1b", "--tokens", "30", "--temperature", "50")
    assert done.case["input"]["prompt_tokens"] == [257, 32, 0xC3, 0xA9, 27]
    assert [rung["name"] for rung in done.case["rungs"]] == ["persistent"]
    pieces = [*(bytes([byte]) for byte in range(256)), b"ab", b"abc", b""]
    text = b"".join(pieces[token] for token in done.case["answer"]["tokens"]).decode(errors="replace")
    assert done.case["answer"]["text"] == text
    assert done.stdout.startswith("abc é?") and "\x1b" not in done.stdout


def test_weights_are_read_in_any_type_and_in_shards(run, model):
    expected = continuation(run, model, "hi", "--tokens", "4")
    (model / "model.safetensors").unlink()
    named = [(f"transformer.{name}", values) for name, values in WEIGHTS.items()]
    (model / "a.safetensors").write_bytes(safetensors(dict(named[::2]), "F16"))
    (model / "b.safetensors").write_bytes(safetensors(dict(named[1::2]), "BF16"))
    shards = {name: "ab"[i % 2] + ".safetensors" for i, (name, _) in enumerate(named)}
    (model / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    assert continuation(run, model, "hi", "--tokens", "4") == expected


def always_giving(model, logits):
    """With no gain in the last norm, the logits are the same whatever the tokens."""
    embedding = WEIGHTS["wte.weight"].copy()
    embedding[:, 0] = logits
    changed = {"wte.weight": embedding, "ln_f.weight": np.zeros(128), "ln_f.bias": np.eye(128)[0]}
    (model / "model.safetensors").write_bytes(safetensors(WEIGHTS | changed))


def test_sampling_follows_the_softmax_of_the_top_k(run, model):
    logits = np.full(259, -1.0)
    logits[[65, 66, 67, 68]] = 3, 2, 1, 0.5
    always_giving(model, logits)
    options = ["--tokens", "40", "--temperature", "2", "--top-k", "3"]
    runs = [continuation(run, model, "x", *options, "--seed", str(seed)) for seed in (1, 2, 3, 4, 5, 1)]
    assert runs[0] == runs[-1] != runs[1]
    counts = np.bincount(np.concatenate(runs[:-1]), minlength=259)
    expected = np.exp(logits[65:68] / 2) / np.exp(logits[65:68] / 2).sum() * 200
    assert counts[65:68].sum() == 200
    assert ((counts[65:68] - expected) ** 2 / expected).sum() < 9.2  # chi-squared, at 99%


def test_writing_stops_at_the_end_of_the_text_or_of_the_context(run, model):
    always_giving(model, np.eye(259)[65])
    done = run("--model", model, "--prompt", "x" * 38, "--tokens", "9")
    assert done.case["answer"]["text"] == "AAA" and "context is full" in done.stdout
    always_giving(model, np.eye(259)[END])
    assert run("--model", model, "--prompt", "x").case["answer"] == {"tokens": [END], "text": ""}


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("model.safetensors", safetensors(WEIGHTS)[:-1], "cut short"),
        ("model.safetensors", safetensors(WEIGHTS)[:100], "cut short"),
        ("model.safetensors", b"version https://git-lfs", "git lfs pull"),
        ("model.safetensors", safetensors({"wte.weight": WEIGHTS["wte.weight"]}), "has no wpe.weight"),
        ("model.safetensors", safetensors(WEIGHTS | {"ln_f.bias": np.zeros(3)}), "calls for (128,)"),
        ("model.safetensors", safetensors(WEIGHTS | {"ln_f.bias": np.full(128, np.nan)}), "NaN"),
        ("model.safetensors", None, "has no model.safetensors"),
        ("config.json", json.dumps(CONFIG | {"model_type": "bert"}).encode(), "architecture 'bert'"),
        ("config.json", json.dumps(CONFIG | {"n_head": 4}).encode(), "n_embd = 128"),
        ("config.json", json.dumps(CONFIG | {"activation_function": "relu"}).encode(), "activation_function"),
        ("config.json", b'{"model_', "cut short"),
        ("merges.txt", b"#version: 0.2\na b\n", "merges.txt lacks"),
        ("merges.txt", None, "has no tokenizer.json"),
        ("tokenizer.json", b'{"model": 3}', "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_model_is_refused_with_the_cause(run, model, file, content, cause):
    (model / file).unlink() if content is None else (model / file).write_bytes(content)
    assert_refused(run("--model", model, "--prompt", "x"), cause)


def test_a_bad_request_is_refused_with_the_cause(run, model, tmp_path):
    assert_refused(run("--model", model, "--prompt", ""), "--prompt is empty")
    assert_refused(run("--model", model, "--prompt", "x" * 41), "41 tokens, and the model's context holds 40")
    assert_refused(run("--model", model, "--prompt", b"\xff"), "not UTF-8")
    assert_refused(run("--model", model), "goes with --prompt")
    assert_refused(run("--model", "./nowhere", "--prompt", "x"), "not a folder")
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    assert_refused(run("--prompt", "x", **offline), "not in the cache", status=3)


def test_generated_cases_of_any_shape(run):
    random = np.random.default_rng(1)
    for mode in ("decode", "prefill") * 3:
        batch = 1 if mode == "decode" else random.integers(1, 4)
        size = "x".join(map(str, [batch, *random.integers([1, 1, 1, 1], [70, 3, 4, 400])]))
        done = run("--size", size, "--mode", mode, "--top-k", str(random.integers(1, 30)))
        assert done.returncode == 0, done.stdout + done.stderr


def test_the_published_model_continues_a_prompt(run):
    done = run("--prompt", "Monday, Tuesday,", "--tokens", "3")
    if done.returncode == 3 and "hub" in done.stderr:
        pytest.skip(done.stderr)
    assert done.stdout.startswith("Monday, Tuesday, Wednesday, Thursday\n"), done.stdout + done.stderr
    assert done.case["input"]["prompt_tokens"] == [23810, 11, 3431, 11]
    assert done.case["answer"] == {"tokens": [3583, 11, 3635], "text": " Wednesday, Thursday"}
