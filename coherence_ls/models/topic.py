"""The topic scorer: the cosine of two sentences' MiniLM vectors."""

from array import array
from collections.abc import Sequence
from pathlib import Path

import torch
from cachetools import LRUCache
from torch import Tensor, nn
from torch.nn import functional

from coherence_ls.models.batching import pad, run_batched
from coherence_ls.models.encoder import Embeddings, Layer, read_weights
from coherence_ls.models.pretrained import BERT_LAYER, TOPIC_TOKENS, Shape, read_tokenizer, take
from coherence_ls.models.protocol import Pair, Row


class Topic:
    def __init__(self, backbone: Path, device: torch.device) -> None:
        shape, weights = Shape.read(backbone), read_weights(backbone)
        self.device = device
        self.tokenizer = read_tokenizer(backbone)
        self.tokenizer.enable_truncation(TOPIC_TOKENS)
        self.embeddings = Embeddings(shape, weights, "embeddings.").to(device)
        layers = (Layer(shape, take(weights, f"encoder.layer.{index}.", BERT_LAYER)) for index in range(shape.layers))
        self.layers = nn.ModuleList(layers).to(device)
        self.recent: LRUCache[str, array[float]] = LRUCache(8192)

    def _encode(self, batch: list[list[int]]) -> Tensor:
        ids = pad(batch, self.device)
        mask = ids != 0
        states = self.embeddings(ids, torch.zeros_like(ids))
        for layer in self.layers:
            states = layer(states, mask)
        return functional.normalize((states * mask[..., None]).sum(1), dim=-1)

    def vectors(self, sentences: Sequence[str]) -> Tensor:
        known = {sentence: self.recent[sentence] for sentence in sentences if sentence in self.recent}
        new = [sentence for sentence in dict.fromkeys(sentences) if sentence not in known]
        tokens = [self.tokenizer.encode(sentence).ids for sentence in new]
        rows = run_batched(self._encode, tokens, list(map(len, tokens)), self.device, half=True)
        known.update((sentence, array("f", row)) for sentence, row in zip(new, rows, strict=True))
        self.recent.update(known)
        return torch.tensor([known[sentence] for sentence in sentences])

    def measure(self, pairs: Sequence[Pair]) -> list[Row]:
        vectors = self.vectors([sentence for pair in pairs for sentence in pair])
        rows: list[Row] = (vectors[0::2] * vectors[1::2]).sum(-1, keepdim=True).tolist()
        return rows
