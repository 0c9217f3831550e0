"""The training loop: seeded, resumable, on the CPU or on CUDA with mixed precision."""

import json
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import torch
from pydantic import BaseModel, Field
from torch import Tensor, nn

from coherence_ls.errors import InputError

CHECKPOINT_FORMAT = 1
Batch = TypeVar("Batch")


class Schedule(BaseModel, frozen=True, extra="forbid"):
    steps: int = Field(gt=0)
    warmup: int = Field(gt=0)
    checkpoint_every: int = Field(default=25, gt=0)
    mixed_precision: bool = False

    def scale(self, step: int) -> float:
        """The share of the full learning rate: up over `warmup` steps, then down to nothing."""
        return min((step + 1) / self.warmup, 1.0, 1.5 * (1 - step / self.steps))


def _ahead(make: Callable[[int], Batch], steps: range, depth: int = 4) -> Iterator[Batch]:
    """Batches made on a second thread, which on two cores runs the frozen layers while the first one learns."""
    with ThreadPoolExecutor(1) as pool:
        waiting = deque(pool.submit(make, step) for step in steps[:depth])
        for step in steps[depth:]:
            waiting.append(pool.submit(make, step))
            yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def train(
    model: nn.Module,
    optimiser: torch.optim.Optimizer,
    make_batch: Callable[[int], Batch],
    loss_of: Callable[[Batch], Tensor],
    schedule: Schedule,
    config: dict[str, Any],
    folder: Path,
) -> None:
    """Train `model` in place, going on from the checkpoint in `folder` if there is one.

    `make_batch` must depend on the step alone: then a resumed run ends as an unbroken one does.
    """
    folder.mkdir(parents=True, exist_ok=True)
    checkpoint, device = folder / "checkpoint.pt", next(model.parameters()).device
    rates = [group["lr"] for group in optimiser.param_groups]
    losses: list[float] = []
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device, weights_only=True)
        if saved["format"] != CHECKPOINT_FORMAT or saved["config"] != config:
            raise InputError(f"{checkpoint}: made with another config; delete it or choose another folder")
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
        losses = saved["losses"]

    def autocast() -> torch.autocast:
        return torch.autocast(device.type, torch.bfloat16, enabled=schedule.mixed_precision and device.type == "cuda")

    def prepare(step: int) -> Batch:
        with autocast():  # it holds for one thread only
            return make_batch(step)

    steps, started = range(len(losses), schedule.steps), time.monotonic()
    for step, batch in zip(steps, _ahead(prepare, steps), strict=True):
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * schedule.scale(step)
        with autocast():
            loss = loss_of(batch)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        losses.append(loss.item())
        if len(losses) % schedule.checkpoint_every == 0 or len(losses) == schedule.steps:
            state = {"model": model.state_dict(), "optimiser": optimiser.state_dict(), "losses": losses}
            torch.save({"format": CHECKPOINT_FORMAT, "config": config, **state}, partial := folder / "checkpoint.part")
            partial.replace(checkpoint)
            (folder / "losses.json").write_text(json.dumps(losses))
            recent = losses[-schedule.checkpoint_every :]
            left = (time.monotonic() - started) / (step + 1 - steps.start) * (schedule.steps - step - 1) / 60
            print(
                f"step {step + 1}/{schedule.steps}  loss {sum(recent) / len(recent):.3f}  {left:.0f} min left",
                flush=True,
            )
