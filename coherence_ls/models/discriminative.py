"""The discriminative scorer: a classifier of true pairs of sentences against corrupted ones."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from coherence_ls.models.albert import PairNetwork
from coherence_ls.models.batching import run_batched
from coherence_ls.models.pairs import Tokens
from coherence_ls.models.protocol import Pair, Row


class Discriminative:
    def __init__(self, backbone: Path, weights: Path, tuned_layers: int, device: torch.device) -> None:
        self.device = device
        self.network = PairNetwork(backbone, tuned_layers)
        self.network.tuned.load_state_dict(load_file(weights))
        self.network.to(device).eval()

    def _run(self, pairs: Sequence[Pair], *, masked: bool) -> list[Row]:
        def network(batch: list[Tokens]) -> Tensor:
            relations, kinds = self.network.tuned(self.network.trunk(batch))
            return torch.log_softmax(kinds if masked else relations, -1)

        tokens = [self.network.tokens(first, second, masked=masked) for first, second in pairs]
        return list(run_batched(network, tokens, [len(pair.ids) for pair in tokens], self.device, half=True))

    def measure(self, pairs: Sequence[Pair]) -> list[Row]:
        """The log-probability of each of `RELATIONS`."""
        return self._run(pairs, masked=False)

    def connectives(self, pairs: Sequence[Pair]) -> list[Row]:
        """The log-probability of each kind of connective, for second sentences whose own has been cut off."""
        return self._run(pairs, masked=True)
