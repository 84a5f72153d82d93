"""Fetches a published GPT-2, and turns text into its tokens and back. problem.cpp asks, and this answers."""

from __future__ import annotations

import json
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

sys.path[0] = str(Path(__file__).resolve().parents[2])  # the course, in place of this folder

from common.launcher import packages  # noqa: E402
from common.launcher.errors import LadderError, MachineError, UsageError  # noqa: E402
from common.launcher.wording import printable  # noqa: E402

HEAD_WIDTH = 64
END_OF_TEXT = "<|endoftext|>"
# transformers can vary GPT-2 in these ways. The kernels do only what the published models do.
PUBLISHED_SETTINGS = {
    "activation_function": ("gelu_new", "gelu_pytorch_tanh", "gelu_fast"),
    "layer_norm_epsilon": (1e-5,),
    "scale_attn_weights": (True,),
    "scale_attn_by_inverse_layer_idx": (False,),
    "add_cross_attention": (False,),
    "tie_word_embeddings": (True,),
}


class Files:
    """A model's files, in a folder or on the hub."""

    def __init__(self, model: str) -> None:
        self.model, self._folder = model, Path(os.path.expanduser(model))  # noqa: PTH111 - Path's own may raise
        looks_like_path = model.startswith((".", "/", "~")) or self._folder.exists()
        if looks_like_path and not self._folder.is_dir():
            raise UsageError(f"--model {model} is not a folder; name the one that holds config.json")

    def find(self, name: str) -> Path | None:
        if self._folder.is_dir():
            return self._folder / name if (self._folder / name).is_file() else None
        from huggingface_hub import errors, hf_hub_download

        try:
            return Path(hf_hub_download(self.model, name))
        except errors.LocalEntryNotFoundError:
            raise MachineError(
                f"{self.model} is not a folder, the Hugging Face hub did not give its {name}, and that is "
                "not in the cache; check the name and the network"
            ) from None
        except errors.EntryNotFoundError:
            return None
        except (errors.RepositoryNotFoundError, errors.HFValidationError):
            raise UsageError(
                f"--model {self.model} is neither a folder nor a public model on the hub"
            ) from None
        except Exception as error:  # The client passes on the errors of whichever HTTP library it has.
            raise MachineError(f"fetching {name} of {self.model} from the hub failed: {error}") from None

    def read_json(self, name: str) -> dict[str, Any] | None:
        if not (path := self.find(name)):
            return None
        try:
            return dict(json.loads(path.read_bytes()))
        except (ValueError, TypeError) as error:
            raise UsageError(f"{path} is damaged or cut short: {error}") from None


def shape_in(config: dict[str, Any], model: str) -> list[int]:
    """Returns the layers, the heads, the vocabulary and the context."""
    if config.get("model_type") != "gpt2":
        raise UsageError(
            f"{model} has the architecture {config.get('model_type')!r}, and this runs only gpt2"
        )
    defaults = {"n_layer": 12, "n_head": 12, "vocab_size": 50257, "n_positions": 1024}
    shape = {name: config.get(name, default) for name, default in defaults.items()}
    for name, value in shape.items():
        if type(value) is not int or not 0 < value <= 2**20:
            raise UsageError(f"{model} has {name} = {value!r}, which must be a whole number from 1 to 2^20")
    width = HEAD_WIDTH * shape["n_head"]
    given = {"n_embd": 768, **config}
    for name, allowed in {**PUBLISHED_SETTINGS, "n_embd": (width,), "n_inner": (4 * width, None)}.items():
        if given.get(name, allowed[0]) not in allowed:
            raise UsageError(f"{model} has {name} = {given[name]!r}, and the kernels need {allowed[0]!r}")
    return list(shape.values())


def tokenizer_in(files: Files) -> Any:
    """A folder from an older transformers has the tokenizer in two files, and not in one."""
    from tokenizers import Tokenizer

    described = files.read_json("tokenizer.json")
    vocabulary, merges = (
        (None, None) if described else (files.read_json("vocab.json"), files.find("merges.txt"))
    )
    try:
        if vocabulary and merges:
            described = byte_pair_encoding(vocabulary, merges.read_text("utf-8-sig").splitlines())
        # A tokenizer may have been saved with these two set for training.
        text = described and json.dumps({**described, "truncation": None, "padding": None})
        tokenizer = text and Tokenizer.from_str(text)
        if tokenizer:
            return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer  # from version 1.0 on
    except Exception as error:  # The library raises no narrower kind.
        raise UsageError(f"the tokenizer of {files.model} is damaged or cut short: {error}") from None
    raise UsageError(f"{files.model} has no tokenizer.json, nor vocab.json and merges.txt")


def byte_pair_encoding(vocabulary: dict[str, Any], merges: list[str]) -> dict[str, Any]:
    """Returns what tokenizer.json would hold."""
    pairs = [line.strip() for line in merges if line.strip() and not line.startswith("#version")]
    # Without some merges the text would be cut into other tokens. Special tokens, in brackets, have none.
    unmade = set(vocabulary) - {pair.replace(" ", "") for pair in pairs}
    if any(len(token) > 1 and token[0] not in "<[" for token in unmade):
        raise ValueError("merges.txt lacks some tokens of vocab.json")
    on_bytes = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
    end = {"id": vocabulary[END_OF_TEXT], "content": END_OF_TEXT, "special": True}
    return {
        "version": "1.0",
        "added_tokens": [end | dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)],
        "pre_tokenizer": on_bytes,
        "decoder": on_bytes,
        "model": {"type": "BPE", "vocab": vocabulary, "merges": pairs},
    }


class Answers:
    """It has a method for each question. `open` comes first."""

    def open(self, model: str) -> Sequence[object]:
        self._files = Files(model)
        config = self._files.read_json("config.json")
        if config is None:
            raise UsageError(f"{model} has no config.json")
        self._shape = shape_in(config, model)
        self._tokenizer = tokenizer_in(self._files)
        self._written: list[int] = []
        self._shown = 0
        end = self._tokenizer.encode(END_OF_TEXT).ids
        return [*self._shape, end[0] if len(end) == 1 else -1]

    def encode(self, prompt: str) -> Sequence[object]:
        tokens = list(self._tokenizer.encode(prompt).ids)
        if not tokens or max(tokens) >= self._shape[2]:
            raise UsageError(f"the tokenizer of {self._files.model} does not suit its vocabulary")
        return tokens

    def weights(self) -> Sequence[object]:
        if whole := self._files.find("model.safetensors"):
            return [whole]
        shards = (self._files.read_json("model.safetensors.index.json") or {}).get("weight_map")
        names = sorted(set(map(str, shards.values()))) if isinstance(shards, dict) else ["model.safetensors"]
        found = {name: self._files.find(name) for name in names}
        if lacking := [name for name, path in found.items() if not path]:
            raise UsageError(
                f"{self._files.model} has no {lacking[0]}; transformers' save_pretrained writes one"
            )
        return list(found.values())

    def show(self, text: str) -> Sequence[object]:
        return [printable(text.replace("\r", ""))]

    def decode(self, token: str) -> Sequence[object]:
        """A token may end inside a character, which is then held back until the rest has come."""
        self._written.append(int(token))
        return self._unshown(self._text().rstrip("\N{REPLACEMENT CHARACTER}"))

    def end(self) -> Sequence[object]:
        return [*self._unshown(self._text()), self._text()]

    def _text(self) -> str:
        return str(self._tokenizer.decode(self._written, skip_special_tokens=True))

    def _unshown(self, text: str) -> Sequence[object]:
        new, self._shown = text[self._shown :], len(text)
        return self.show(new)


def main() -> None:
    signal.signal(
        signal.SIGINT, signal.SIG_DFL
    )  # Ctrl-C is meant for the program, and needs no traceback here.
    try:
        python = packages.python_with(["huggingface_hub", "tokenizers"])
        if python != sys.executable:
            os.execv(python, [python, __file__])
        answers = Answers()
        for question, *words in map(json.loads, sys.stdin.buffer):
            print(json.dumps({"answer": list(map(str, getattr(answers, question)(*words)))}), flush=True)
    except (LadderError, OSError) as error:
        status = error.status if isinstance(error, LadderError) else UsageError.status
        print(
            json.dumps({"error": printable(" ".join(str(error).splitlines())), "status": status}), flush=True
        )


if __name__ == "__main__":
    main()
