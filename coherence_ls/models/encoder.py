"""The BERT-style encoder that ALBERT and MiniLM share.

It is written out here because importing transformers takes longer than checking a page, and because the
discriminative model tunes a copy of ALBERT's one shared layer. The tests compare both backbones with transformers.
"""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from coherence_ls.models.pretrained import Shape


def read_weights(folder: Path) -> dict[str, Tensor]:
    return {name: tensor.float() for name, tensor in load_file(folder / "model.safetensors").items()}


class Embeddings(nn.Module):
    def __init__(self, shape: Shape, weights: dict[str, Tensor], prefix: str) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(weights[f"{prefix}word_embeddings.weight"])  # type: ignore[no-untyped-call]
        self.positions = nn.Embedding.from_pretrained(weights[f"{prefix}position_embeddings.weight"])  # type: ignore[no-untyped-call]
        self.segments = nn.Embedding.from_pretrained(weights[f"{prefix}token_type_embeddings.weight"])  # type: ignore[no-untyped-call]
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
