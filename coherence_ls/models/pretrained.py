"""Read a BERT-style backbone's folder: its shape, its tokenizer and the names of its tensors. Needs no torch."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from tokenizers import Tokenizer

Array = TypeVar("Array")

TOPIC_TOKENS = 96
ALBERT_PREFIX = "albert.encoder.albert_layer_groups.0.albert_layers.0."
ALBERT_LAYER = {
    "query": "attention.query",
    "key": "attention.key",
    "value": "attention.value",
    "mix": "attention.dense",
    "mix_norm": "attention.LayerNorm",
    "up": "ffn",
    "down": "ffn_output",
    "norm": "full_layer_layer_norm",
}
BERT_LAYER = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "norm": "output.LayerNorm",
}


@dataclass(frozen=True)
class Shape:
    vocabulary: int
    embedding: int
    hidden: int
    inner: int
    heads: int
    layers: int
    positions: int
    gelu: str

    @classmethod
    def read(cls, folder: Path) -> "Shape":
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        return cls(
            vocabulary=config["vocab_size"],
            embedding=config.get("embedding_size", config["hidden_size"]),
            hidden=config["hidden_size"],
            inner=config["intermediate_size"],
            heads=config["num_attention_heads"],
            layers=config["num_hidden_layers"],
            positions=config["max_position_embeddings"],
            gelu="tanh" if config["hidden_act"] == "gelu_new" else "none",
        )


def take(weights: Mapping[str, Array], prefix: str, names: dict[str, str]) -> dict[str, Array]:
    """The tensors of the checkpoint's modules `prefix + names[ours]`, under our names."""
    return {
        f"{ours}.{kind}": weights[key]
        for ours, theirs in names.items()
        for kind in ("weight", "bias")
        if (key := f"{prefix}{theirs}.{kind}") in weights
    }


def read_tokenizer(folder: Path) -> Any:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
    return tokenizer
