"""The BERT-style encoder that ALBERT and MiniLM share.

It is written out here because importing transformers takes longer than checking a page, and because the
discriminative model tunes a copy of ALBERT's one shared layer. The tests compare both backbones with transformers.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional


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


def take(weights: dict[str, Tensor], prefix: str, names: dict[str, str]) -> dict[str, Tensor]:
    """The tensors of the checkpoint's modules `prefix + names[ours]`, under our names."""
    return {
        f"{ours}.{kind}": weights[key].float()
        for ours, theirs in names.items()
        for kind in ("weight", "bias")
        if (key := f"{prefix}{theirs}.{kind}") in weights
    }


class Embeddings(nn.Module):
    def __init__(self, shape: Shape, weights: dict[str, Tensor], prefix: str) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(weights[f"{prefix}word_embeddings.weight"].float())  # type: ignore[no-untyped-call]
        self.positions = nn.Embedding.from_pretrained(weights[f"{prefix}position_embeddings.weight"].float())  # type: ignore[no-untyped-call]
        self.segments = nn.Embedding.from_pretrained(weights[f"{prefix}token_type_embeddings.weight"].float())  # type: ignore[no-untyped-call]
        self.norm = nn.LayerNorm(shape.embedding, eps=1e-12)
        self.norm.load_state_dict({kind: weights[f"{prefix}LayerNorm.{kind}"] for kind in ("weight", "bias")})

    def forward(self, ids: Tensor, segments: Tensor) -> Tensor:
        summed = self.words(ids) + self.segments(segments) + self.positions.weight[: ids.shape[1]]
        states: Tensor = self.norm(summed)
        return states


class Layer(nn.Module):
    def __init__(self, shape: Shape, weights: dict[str, Tensor]) -> None:
        super().__init__()
        self.shape = shape
        with torch.device("meta"):
            self.query, self.key, self.value, self.mix = (nn.Linear(shape.hidden, shape.hidden) for _ in range(4))
            self.up, self.down = nn.Linear(shape.hidden, shape.inner), nn.Linear(shape.inner, shape.hidden)
            self.mix_norm, self.norm = (nn.LayerNorm(shape.hidden, eps=1e-12) for _ in range(2))
        self.load_state_dict(weights, assign=True)

    def forward(self, states: Tensor, mask: Tensor, only: Tensor | None = None) -> Tensor:
        """New states for every token, or for the states `only`, which is all that a last layer needs."""
        asking = states if only is None else only
        query, key, value = (
            part.unflatten(-1, (self.shape.heads, -1)).transpose(1, 2)
            for part in (self.query(asking), self.key(states), self.value(states))
        )
        attended = functional.scaled_dot_product_attention(query, key, value, attn_mask=mask[:, None, None, :])
        mixed = self.mix_norm(asking + self.mix(attended.transpose(1, 2).flatten(2)))
        result: Tensor = self.norm(mixed + self.down(functional.gelu(self.up(mixed), approximate=self.shape.gelu)))
        return result


def read_tokenizer(folder: Path) -> Any:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
    return tokenizer
