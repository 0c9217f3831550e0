"""The discriminative and topic scorers as the CPU runs them. The tests compare them with those in torch."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache
from safetensors.numpy import load_file

from coherence_ls.models import hardware
from coherence_ls.models.int8 import Dense, Floats, Layer, Weights
from coherence_ls.models.pairs import PairReader
from coherence_ls.models.pretrained import (
    ALBERT_LAYER,
    ALBERT_PREFIX,
    BERT_LAYER,
    TOPIC_TOKENS,
    Shape,
    read_tokenizer,
    take,
)
from coherence_ls.models.protocol import Pair, Row
from coherence_ls.text.cues import KINDS

Item = TypeVar("Item")
Result = TypeVar("Result")


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(hardware.threads())


def _each(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`work` on each item, one to a core. Given the shortest first, it starts on the longest, so cores end together."""
    return list(_pool().map(work, items[::-1]))[::-1]


def _read(path: Path) -> dict[str, Floats]:
    return {name: array.astype(np.float32, copy=False) for name, array in load_file(path).items()}


def _normalised(rows: Any, gain: Floats, bias: Floats) -> Floats:
    centred = rows - rows.mean(-1, keepdims=True)
    result: Floats = centred / np.sqrt(np.square(centred).mean(-1, keepdims=True) + 1e-12) * gain + bias
    return result


class _Embeddings:
    def __init__(self, weights: Weights, prefix: str) -> None:
        kinds = ("word", "position", "token_type")
        self.words, self.positions, self.segments = (weights[f"{prefix}{kind}_embeddings.weight"] for kind in kinds)
        self.gain, self.bias = weights[f"{prefix}LayerNorm.weight"], weights[f"{prefix}LayerNorm.bias"]

    def __call__(self, ids: list[int], second: int) -> Floats:
        segments = self.segments[(np.arange(len(ids)) >= second).astype(int)]
        return _normalised(self.words[ids] + segments + self.positions[: len(ids)], self.gain, self.bias)


class OnnxDiscriminative:
    def __init__(self, backbone: Path, weights: Path, tuned_layers: int, ranges: Path | None) -> None:
        frozen, tuned = _read(backbone / "model.safetensors"), _read(weights)
        self.tokens, self.embeddings = PairReader(backbone), _Embeddings(frozen, "albert.embeddings.")
        self.widen = Dense(frozen, "albert.encoder.embedding_hidden_mapping_in")
        shape = Shape.read(backbone)
        both = [take(frozen, ALBERT_PREFIX, ALBERT_LAYER), take(tuned, "layer.", {name: name for name in ALBERT_LAYER})]
        first, last = _each(partial(Layer, shape, ranges=_read(ranges) if ranges else None), both)
        self.passes = [first] * (shape.layers - tuned_layers) + [last] * tuned_layers
        self.heads = {name: Dense(tuned, name) for name in ("pooler", "relations", "word", "cues")}
        self.word_norm = tuned["word_norm.weight"], tuned["word_norm.bias"]

    def _row(self, pair: Pair, *, masked: bool) -> Row:
        tokens, heads = self.tokens(*pair, masked=masked), self.heads
        states = self.widen(self.embeddings(tokens.ids, tokens.second))
        for layer in self.passes[:-1]:
            states = layer(states)
        read = self.passes[-1](states, states[[tokens.second if masked else 0]])
        if masked:
            word = heads["word"](read)
            word *= 0.5 + 0.5 * np.tanh((2 / np.pi) ** 0.5 * (word + 0.044715 * word**3))
            cues = heads["cues"](_normalised(word, *self.word_norm))
            logits = np.logaddexp.reduce(cues.reshape(len(KINDS), -1), axis=1)
        else:
            logits = heads["relations"](np.tanh(heads["pooler"](read)))[0]
        row: Row = (logits - np.logaddexp.reduce(logits)).tolist()
        return row

    def measure(self, pairs: Sequence[Pair]) -> list[Row]:
        return _each(partial(self._row, masked=False), pairs)

    def connectives(self, pairs: Sequence[Pair]) -> list[Row]:
        return _each(partial(self._row, masked=True), pairs)


class OnnxTopic:
    def __init__(self, backbone: Path, *, rounded: bool) -> None:
        shape, weights = Shape.read(backbone), _read(backbone / "model.safetensors")
        self.tokenizer = read_tokenizer(backbone)
        self.tokenizer.enable_truncation(TOPIC_TOKENS)
        self.embeddings = _Embeddings(weights, "embeddings.")
        layers = [take(weights, f"encoder.layer.{index}.", BERT_LAYER) for index in range(shape.layers)]
        self.layers = _each(partial(Layer, shape, ranges={} if rounded else None), layers)
        self.recent: LRUCache[str, Floats] = LRUCache(8192)

    def _vector(self, sentence: str) -> Floats:
        ids = self.tokenizer.encode(sentence).ids
        states = self.embeddings(ids, len(ids))
        for layer in self.layers:
            states = layer(states)
        total: Floats = states.sum(0)
        return total / np.linalg.norm(total)

    def measure(self, pairs: Sequence[Pair]) -> list[Row]:
        sentences = dict.fromkeys(sentence for pair in pairs for sentence in pair)
        known = {sentence: self.recent[sentence] for sentence in sentences if sentence in self.recent}
        new = [sentence for sentence in sentences if sentence not in known]
        known.update(zip(new, _each(self._vector, new), strict=True))
        self.recent.update(known)
        return [[float(known[first] @ known[second])] for first, second in pairs]
