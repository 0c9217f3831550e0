"""Fine-tune the discriminative model. Run it again with the same arguments to resume."""

import argparse
import random
import tomllib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import torch
from pydantic import BaseModel, Field
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from coherence_ls.models.albert import RELATIONS, PairNetwork, Tokens, Trunk
from coherence_ls.models.backbones import ALBERT, Backbone, fetch
from coherence_ls.text.cues import KINDS
from train.corpus import Document, read_corpus
from train.examples import Example, Sampler
from train.loop import Schedule, train

BATCHES_SORTED_TOGETHER = 12
MIX = {
    "next": 0.29, "later": 0.15, "previous": 0.13, "earlier": 0.10, "elsewhere": 0.15, "foreign": 0.05,
    "boundary": 0.03, "connective": 0.10,
}  # fmt: skip


class Config(BaseModel, frozen=True, extra="forbid"):
    backbone: Backbone = ALBERT
    tuned_layers: int = Field(ge=1, le=12)
    batch: int = Field(gt=0)
    learning_rate: float
    head_learning_rate: float
    threads: int
    schedule: Schedule
    seed: int = 0
    mix: dict[str, float] = MIX
    hard_share: float = 0.3
    genre_weights: dict[str, float] = {}


def finetune(
    documents: Sequence[Document], config: Config, device: torch.device, folder: Path, start: Path | None = None
) -> Path:
    """Train on `documents`, from the pretrained backbone or the tuned weights `start`, and return the weights file."""
    torch.manual_seed(config.seed)
    torch.set_num_threads(config.threads)
    network = PairNetwork(fetch(config.backbone), config.tuned_layers).to(device)
    if start:
        network.tuned.load_state_dict(load_file(start))
    sampler = Sampler(documents, config.mix, config.genre_weights, config.hard_share)

    @lru_cache(maxsize=1)
    def batches(chunk: int) -> list[list[tuple[Tokens, Example]]]:
        rng = random.Random(f"{config.seed}/{chunk}")
        drawn = [sampler.draw(rng) for _ in range(config.batch * BATCHES_SORTED_TOGETHER)]
        rows = [(network.tokens(e.first, e.second, masked=e.masked), e) for e in drawn]
        rows.sort(key=lambda row: len(row[0].ids))
        cut = [rows[at : at + config.batch] for at in range(0, len(rows), config.batch)]
        return rng.sample(cut, len(cut))

    def make_batch(step: int) -> tuple[Trunk, Tensor, Tensor]:
        rows = batches(step // BATCHES_SORTED_TOGETHER)[step % BATCHES_SORTED_TOGETHER]
        relations = torch.tensor([-1 if e.masked else RELATIONS.index(e.label) for _, e in rows], device=device)
        kinds = torch.tensor([KINDS.index(e.label) if e.masked else -1 for _, e in rows], device=device)
        return network.trunk([tokens for tokens, _ in rows]), relations, kinds

    def loss_of(batch: tuple[Trunk, Tensor, Tensor]) -> Tensor:
        trunk, *labels = batch
        parts = [
            functional.cross_entropy(logits, truth, ignore_index=-1, reduction="sum")
            for logits, truth in zip(network.tuned(trunk), labels, strict=True)
        ]
        return torch.stack(parts).sum() / config.batch

    heads = ("relations.", "cues.bias")
    named = list(network.tuned.named_parameters())
    optimiser = torch.optim.AdamW(
        [
            {"params": [p for name, p in named if not name.startswith(heads)], "lr": config.learning_rate},
            {"params": [p for name, p in named if name.startswith(heads)], "lr": config.head_learning_rate},
        ],
        fused=True,
    )
    train(network.tuned, optimiser, make_batch, loss_of, config.schedule, config.model_dump(), folder)
    weights = folder / "discriminative.safetensors"
    save_file({name: tensor.half().cpu() for name, tensor in network.tuned.state_dict().items()}, weights)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--config", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    config = Config.model_validate(tomllib.loads(args.config.read_text()))
    finetune([d for d in read_corpus(args.data) if d.part == "fit"], config, torch.device("cpu"), args.out)


if __name__ == "__main__":
    main()
