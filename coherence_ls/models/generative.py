"""The generative scorer: how much one sentence raises the likelihood of the next, under a small language model."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from cachetools import LRUCache
from torch import Tensor
from transformers import AutoModelForCausalLM
from transformers.utils import logging as transformers_logging

from coherence_ls.models.batching import pad, run_batched
from coherence_ls.models.pretrained import read_tokenizer
from coherence_ls.models.protocol import Pair, Row

MAX_TOKENS = 64


class Generative:
    def __init__(self, backbone: Path, device: torch.device) -> None:
        transformers_logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        self.device = device
        self.tokenizer = read_tokenizer(backbone)
        self.network: Any = AutoModelForCausalLM.from_pretrained(backbone, dtype=torch.float32, use_safetensors=True)
        self.network.to(device).eval()
        self.alone: LRUCache[str, float] = LRUCache(4096)

    def _ids(self, text: str) -> list[int]:
        ids: list[int] = self.tokenizer.encode(text).ids
        return ids

    def _sums(self, batch: list[tuple[list[int], list[int]]]) -> Tensor:
        """log p(target | context) of each item. Logits are computed only where they are read."""
        rows = [[self.network.config.bos_token_id, *context, *target] for context, target in batch]
        ids = pad(rows, self.device)  # padding at the end is out of causal sight
        states = self.network.model(input_ids=ids, use_cache=False).last_hidden_state
        sums = []
        for row, (context, target) in enumerate(batch):
            start, end = len(context), len(context) + len(target)
            logits = self.network.lm_head(states[row, start:end]).log_softmax(-1)
            sums.append(logits.gather(1, ids[row, start + 1 : end + 1, None]).sum(0))
        return torch.stack(sums)

    def _log_likelihoods(self, items: Sequence[tuple[list[int], list[int]]]) -> list[float]:
        lengths = [len(context) + len(target) for context, target in items]
        return [total for (total,) in run_batched(self._sums, items, lengths, self.device)]

    def measure(self, pairs: Sequence[Pair]) -> list[Row]:
        """PMI: (log p(second | first) - log p(second)) / sqrt(length)."""
        alone = {second: self.alone[second] for _, second in pairs if second in self.alone}
        new = [second for second in dict.fromkeys(second for _, second in pairs) if second not in alone]
        alone.update(zip(new, self._log_likelihoods([([], self._ids(text)[:MAX_TOKENS]) for text in new]), strict=True))
        self.alone.update(alone)
        items = [(self._ids(first)[-MAX_TOKENS:], self._ids(f" {second}")[:MAX_TOKENS]) for first, second in pairs]
        return [
            [(after - alone[second]) / math.sqrt(len(target))]
            for (_, second), (_, target), after in zip(pairs, items, self._log_likelihoods(items), strict=True)
        ]
