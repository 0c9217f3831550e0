"""Run a network over many inputs."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import cache
from typing import TypeVar

import torch
from torch import Tensor

from coherence_ls.models import hardware

BATCH_TOKENS = 512
Item = TypeVar("Item")


def pad(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[0] * (width - len(row))] for row in rows], device=device)


def length_batches(lengths: Sequence[int], device: torch.device, shares: int = 1) -> Iterator[list[int]]:
    """Indices in at least `shares` batches of like length. A CPU pays for padding, so there a batch holds little."""
    budget, slack = (
        (min(BATCH_TOKENS, sum(lengths) // shares), 1.15) if device.type == "cpu" else (BATCH_TOKENS * 32, 4)
    )
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and ((len(batch) + 1) * lengths[index] > budget or lengths[index] > slack * lengths[batch[0]]):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


@cache
def _cpu_pool() -> tuple[ThreadPoolExecutor, int]:
    """A batch on each core is faster than all cores on one batch, and no core waits when an editor takes another."""
    threads = hardware.threads()
    return ThreadPoolExecutor(threads, initializer=_single_threaded), threads


def _single_threaded() -> None:
    torch.get_num_threads()  # torch sets a thread's count on its first use, which would undo the next line
    torch.set_num_threads(1)


def run_batched(
    network: Callable[[list[Item]], Tensor],
    items: Sequence[Item],
    lengths: Sequence[int],
    device: torch.device,
    *,
    half: bool = False,
) -> list[list[float]]:
    """The row that `network` gives for each item, in the items' order. With `half`, CUDA runs it in half precision."""

    @torch.inference_mode()
    def run(batch: list[int]) -> list[list[float]]:
        with torch.autocast("cuda", torch.float16) if half and device.type == "cuda" else nullcontext():
            rows: list[list[float]] = network([items[index] for index in batch]).tolist()
        return rows

    pool, threads = _cpu_pool() if device.type == "cpu" and len(items) > 1 else (None, 1)
    batches = list(length_batches(lengths, device, threads))[::-1]  # the longest first, so that threads end together
    results = pool.map(run, batches) if pool else map(run, batches)
    rows = {
        index: row for batch, got in zip(batches, results, strict=True) for index, row in zip(batch, got, strict=True)
    }
    return [rows[index] for index in range(len(items))]
