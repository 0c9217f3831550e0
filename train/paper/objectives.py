"""What the two LSTM models learn from a batch of excerpts."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import torch
from torch import Tensor
from torch.nn import functional

from coherence_ls.models.lstm import CliqueNetwork, GenerativeNetwork, Ids
from train.paper.config import LstmConfig
from train.paper.shards import Excerpt


@dataclass(frozen=True)
class Cliques:
    sentences: list[Ids]
    true: list[list[int]]
    false: list[list[int]]


def draw_cliques(
    network: CliqueNetwork, excerpts: Sequence[Excerpt], config: LstmConfig, rng: random.Random
) -> Cliques:
    """Each sentence's clique, and copies of it with another centre.

    The other centres come from the same excerpt and from the rest of the batch, so each sentence is encoded once.
    """
    batch, centre = Cliques([], [], []), config.shape.half_window
    total = sum(len(paragraph) for excerpt in excerpts for paragraph in excerpt)
    for excerpt in excerpts:
        starts = list(accumulate(map(len, excerpt), initial=len(batch.sentences)))
        batch.sentences.extend(ids[: config.shape.tokens] for paragraph in excerpt for ids in paragraph)
        own, others = range(starts[0], starts[-1]), [*range(starts[0]), *range(starts[-1], total)]
        for clique in (clique for start, end in pairwise(starts) for clique in network.cliques(range(start, end))):
            near = [at for at in own if at != clique[centre]]
            drawn = rng.choices(near, k=config.near_negatives) + rng.choices(others or near, k=config.far_negatives)
            batch.true.append(clique)
            batch.false.extend([*clique[:centre], at, *clique[centre + 1 :]] for at in drawn)
    return batch


def clique_loss(network: CliqueNetwork, batch: Cliques, average_negatives: bool) -> Tensor:
    """Equation 3, for the mean clique."""
    true, false = network(batch.sentences, batch.true + batch.false).split([len(batch.true), len(batch.false)])
    losses = -functional.logsigmoid(torch.cat([true, -false]))
    return losses.sum() / len(losses if average_negatives else true)


def generative_loss(network: GenerativeNetwork, excerpts: Sequence[Excerpt], tokens: int) -> Tensor:
    """The mean sentence's negative log-likelihood, given the one before and, by the other model, the one after."""
    paragraphs = [[ids[:tokens] for ids in paragraph] for excerpt in excerpts for paragraph in excerpt]
    targets = [ids for paragraph in paragraphs for ids in paragraph]
    before = [ids for paragraph in paragraphs for ids in ([], *paragraph[:-1])]
    after = [ids for paragraph in paragraphs for ids in (*paragraph[1:], [])]
    likelihoods: Tensor = network.ahead(before, targets) + network.back(after, targets)
    return -likelihoods.mean()
