"""The discriminative network: ALBERT reads two sentences and says how they stand to each other.

ALBERT applies one layer twelve times. The first passes use that layer as pretrained; the last `tuned_layers` use a
copy that is fine-tuned. What ALBERT knows of sentence order lies in its last two passes, so this keeps most of the
gain of a full fine-tune for half its cost.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from coherence_ls.models.batching import pad
from coherence_ls.models.encoder import Embeddings, Layer, Shape, read_tokenizer, take
from coherence_ls.text.cues import KINDS

RELATIONS = ("next", "later", "previous", "earlier", "elsewhere", "foreign", "boundary")
"""The second sentence comes directly or later after the first, directly or earlier before it, from elsewhere in the
document, from another document, or opens the paragraph after the one that the first closes."""

# A kind of connective is predicted through single words of that kind, so the pretrained word predictor is its start.
CUE_WORDS = {
    "contrast": ("however", "nevertheless", "yet", "conversely"),
    "result": ("therefore", "thus", "consequently", "hence"),
    "addition": ("furthermore", "moreover", "additionally", "similarly"),
    "example": ("specifically", "notably", "example", "typically"),
}
HEAD_TOKENS, TAIL_TOKENS = 32, 12
"""Of a longer sentence the network reads the start and the end."""

_LAYER = {
    "query": "attention.query",
    "key": "attention.key",
    "value": "attention.value",
    "mix": "attention.dense",
    "mix_norm": "attention.LayerNorm",
    "up": "ffn",
    "down": "ffn_output",
    "norm": "full_layer_layer_norm",
}


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    second: int
    """Where the second sentence starts."""


@dataclass(frozen=True)
class Trunk:
    """A batch after the frozen passes."""

    states: Tensor
    mask: Tensor
    second: Tensor


class Tuned(nn.Module):
    """Everything that training changes, and so everything that `weights/` stores."""

    def __init__(self, shape: Shape, weights: dict[str, Tensor], passes: int, cue_ids: list[int]) -> None:
        super().__init__()
        self.passes = passes
        layer = take(weights, "albert.encoder.albert_layer_groups.0.albert_layers.0.", _LAYER)
        self.layer = Layer(shape, {name: tensor.clone() for name, tensor in layer.items()})
        self.pooler = nn.Linear(shape.hidden, shape.hidden)
        self.word, self.word_norm = nn.Linear(shape.hidden, shape.embedding), nn.LayerNorm(shape.embedding, eps=1e-12)
        self.cues = nn.Linear(shape.embedding, len(cue_ids))
        self.relations = nn.Linear(shape.hidden, len(RELATIONS))
        names = {"pooler": "albert.pooler", "word": "predictions.dense", "word_norm": "predictions.LayerNorm"}
        start = take(weights, "", names) | {
            "cues.weight": weights["albert.embeddings.word_embeddings.weight"][cue_ids],
            "cues.bias": weights["predictions.bias"][cue_ids],
            "relations.weight": torch.zeros_like(self.relations.weight),
            "relations.bias": torch.zeros(len(RELATIONS)),
        }
        self.load_state_dict(start, strict=False)

    def forward(self, trunk: Trunk) -> tuple[Tensor, Tensor]:
        """Logits of `RELATIONS`, and of the `KINDS` of a connective masked at the start of the second sentence."""
        states = trunk.states
        for _ in range(self.passes - 1):
            states = self.layer(states, trunk.mask)
        rows = torch.arange(len(states), device=states.device)
        read = self.layer(states, trunk.mask, torch.stack([states[:, 0], states[rows, trunk.second]], dim=1))
        word = self.word_norm(functional.gelu(self.word(read[:, 1]), approximate="tanh"))
        kinds = self.cues(word).float().unflatten(-1, (len(KINDS), -1)).logsumexp(-1)
        return self.relations(self.pooler(read[:, 0]).tanh()).float(), kinds


class PairNetwork(nn.Module):
    def __init__(self, folder: Path, tuned_layers: int) -> None:
        super().__init__()
        shape, weights = Shape.read(folder), load_file(folder / "model.safetensors")
        self.tokenizer = read_tokenizer(folder)
        self.frozen_passes = shape.layers - tuned_layers
        self.embeddings = Embeddings(shape, weights, "albert.embeddings.")
        self.widen = nn.Linear(shape.embedding, shape.hidden)
        self.load_state_dict(take(weights, "albert.encoder.", {"widen": "embedding_hidden_mapping_in"}), strict=False)
        self.layer = Layer(shape, take(weights, "albert.encoder.albert_layer_groups.0.albert_layers.0.", _LAYER))
        self.requires_grad_(False)
        cue_ids = [self.tokenizer.token_to_id(f"▁{word}") for kind in KINDS for word in CUE_WORDS[kind]]
        self.tuned = Tuned(shape, weights, tuned_layers, cue_ids)

    def _ids(self, sentence: str) -> list[int]:
        ids: list[int] = self.tokenizer.encode(sentence, add_special_tokens=False).ids
        return ids if len(ids) <= HEAD_TOKENS + TAIL_TOKENS else ids[:HEAD_TOKENS] + ids[-TAIL_TOKENS:]

    def tokens(self, first: str, second: str, *, masked: bool = False) -> Tokens:
        """A pair as the network reads it. If `masked`, a blank and a comma open the second sentence."""
        start, end, blank, comma = map(self.tokenizer.token_to_id, ("[CLS]", "[SEP]", "[MASK]", ","))
        left = [start, *self._ids(first), end]
        return Tokens([*left, *([blank, comma] if masked else []), *self._ids(second), end], len(left))

    @torch.no_grad()
    def trunk(self, batch: Sequence[Tokens]) -> Trunk:
        device = self.widen.weight.device
        ids = pad([tokens.ids for tokens in batch], device)
        place = torch.arange(ids.shape[1], device=device)
        mask = place < torch.tensor([len(tokens.ids) for tokens in batch], device=device)[:, None]
        second = torch.tensor([tokens.second for tokens in batch], device=device)
        states = self.widen(self.embeddings(ids, (place >= second[:, None]).long()))
        for _ in range(self.frozen_passes):
            states = self.layer(states, mask)
        return Trunk(states, mask, second)
