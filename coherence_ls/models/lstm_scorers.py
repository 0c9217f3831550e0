"""The paper's networks as scorers."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from coherence_ls.models.batching import run_batched
from coherence_ls.models.lstm import CliqueNetwork, GenerativeNetwork, Ids, LstmShape, Seq2Seq
from coherence_ls.models.protocol import Pair, Row


class _Lstm:
    def __init__(self, network: nn.Module, shape: LstmShape, weights: Path, words: Path, device: torch.device) -> None:
        self.shape, self.device = shape, device
        self.tokenizer: Any = Tokenizer.from_file(str(words))
        self.tokenizer.encode_special_tokens = True  # "<end>" in a user's text is text
        network.load_state_dict(load_file(weights))
        network.to(device).eval()

    def ids(self, sentence: str) -> Ids:
        ids: list[int] = self.tokenizer.encode(sentence).ids
        return ids[: self.shape.tokens]


class LstmDiscriminative(_Lstm):
    def __init__(self, shape: LstmShape, weights: Path, words: Path, device: torch.device) -> None:
        self.network = CliqueNetwork(shape)
        super().__init__(self.network, shape, weights, words, device)

    @torch.inference_mode()
    def log_odds(self, sentences: Sequence[str], orders: Sequence[Sequence[int]]) -> Tensor:
        """For each order of the sentences, the log-odds of each of its cliques."""
        cliques = [clique for order in orders for clique in self.network.cliques(order)]
        logits: Tensor = self.network(list(map(self.ids, sentences)), cliques)
        return logits.view(len(orders), -1).cpu()

    def _both_orders(self, batch: list[tuple[Ids, Ids]]) -> Tensor:
        orders = [order for at in range(0, 2 * len(batch), 2) for order in ((at, at + 1), (at + 1, at))]
        cliques = [clique for order in orders for clique in self.network.cliques(order)]
        logits: Tensor = self.network([ids for pair in batch for ids in pair], cliques)
        return logits.view(len(batch), -1)

    def measure(self, pairs: Sequence[Pair]) -> list[Row]:
        """The log-odds of the two cliques of a paragraph of just these sentences, and of the two of its reverse."""
        items = [(self.ids(first), self.ids(second)) for first, second in pairs]
        return list(run_batched(self._both_orders, items, [1 + max(map(len, item)) for item in items], self.device))


class LstmGenerative(_Lstm):
    def __init__(self, shape: LstmShape, weights: Path, words: Path, device: torch.device, *, both: bool) -> None:
        self.network, self.both = GenerativeNetwork(shape), both
        super().__init__(self.network, shape, weights, words, device)

    def likelihoods(self, pairs: Sequence[Pair], *, back: bool = False) -> list[float]:
        """log p(target | source) / length of each source and target. An empty source is a paragraph's edge."""
        direction: Seq2Seq = self.network.back if back else self.network.ahead

        def network(batch: list[Pair]) -> Tensor:
            sums: Tensor = direction([ids[source] for source, _ in batch], [ids[target] for _, target in batch])
            return sums[:, None]

        unique = list(dict.fromkeys(pairs))
        ids = {sentence: self.ids(sentence) for sentence in {sentence for pair in unique for sentence in pair}}
        lengths = [len(ids[target]) + 1 for _, target in unique]
        rows = run_batched(network, unique, lengths, self.device)
        means = {pair: total / length for pair, (total,), length in zip(unique, rows, lengths, strict=True)}
        return [means[pair] for pair in pairs]

    def _gains(self, pairs: Sequence[Pair], *, back: bool) -> list[float]:
        means = self.likelihoods([*pairs, *(("", target) for _, target in pairs)], back=back)
        rows = zip(pairs, means[: len(pairs)], means[len(pairs) :], strict=True)
        return [(given - alone) * math.sqrt(len(self.ids(target)) + 1) for (_, target), given, alone in rows]

    def measure(self, pairs: Sequence[Pair]) -> list[Row]:
        """How much each sentence raises the other's likelihood. The likelihood itself would punish plain English."""
        columns = [self._gains(pairs, back=False)]
        if self.both:
            columns.append(self._gains([(second, first) for first, second in pairs], back=True))
        return list(zip(*columns, strict=True))
