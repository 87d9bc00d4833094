"""The training loop: Adam on the mean squared error, with early stopping. It resumes from its checkpoint."""

import copy
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from examples import Examples

CHECKPOINT_EVERY_S = 20
STEPS_BEFORE_RECORDING = 3


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_size: int
    validation_bursts: int
    learning_rate: float = 1e-3
    seed: int = 0
    #: Whether the rate warms up and then falls along a cosine.
    anneal: bool = False
    #: Whether each burst is shown in a random one of the instrument's mirror images.
    mirror: bool = False
    #: Training stops after `patience` epochs with no new best, not counting those of the warm-up.
    warm_up_epochs: int = 0
    patience: float = math.inf

    def rate_at(self, progress: float) -> float:
        share = min(1, 0.05 + progress / 0.03) * (1 + math.cos(math.pi * progress)) / 2
        return self.learning_rate * (share if self.anneal else 1)

    def is_over(self, epochs_done: int, best_epoch: int) -> bool:
        return epochs_done >= min(self.epochs, max(best_epoch, self.warm_up_epochs) + self.patience)


def validation_loss(network: nn.Module, examples: Examples, rows: Tensor) -> float:
    network.eval()
    with torch.no_grad():
        batches = map(examples.batch, torch.split(rows, 16))
        total = sum(functional.mse_loss(network(b.images, b.events), b.target) * len(b.target) for b in batches)
    return float(total) / len(rows)


def replayed(step: Callable[[], None]) -> Callable[[], None]:
    """The step as a CUDA graph. With batches of 4, launching its kernels one by one would take most of the time."""
    graph, stream, calls = torch.cuda.CUDAGraph(), torch.cuda.Stream(), 0  # type: ignore[no-untyped-call]

    def replay() -> None:
        nonlocal calls
        calls += 1
        if calls <= STEPS_BEFORE_RECORDING:
            torch.cuda.synchronize()
            with torch.cuda.stream(stream):
                step()
            torch.cuda.synchronize()
            return
        if calls == STEPS_BEFORE_RECORDING + 1:
            with torch.cuda.graph(graph, stream=stream):
                step()
        graph.replay()

    return replay


def fit(network: nn.Module, examples: Examples, schedule: Schedule, checkpoint: Path) -> list[float]:
    """Leaves the network with the weights of its least validation loss. Returns that loss for each epoch."""
    device, on_gpu = examples.device, examples.device.type == "cuda"
    halve = torch.cuda.is_bf16_supported(False) if on_gpu else torch.cpu._is_avx512_bf16_supported()
    network.to(device=device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimizer = torch.optim.Adam(network.parameters(), fused=True, capturable=on_gpu)
    state: dict[str, Any] = {"losses": []}
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=device)
        network.load_state_dict(state["latest"])
        optimizer.load_state_dict(state["optimizer"])
    losses: list[float] = state["losses"]

    training = len(examples) - schedule.validation_bursts
    steps = training // schedule.batch_size
    if steps < 1:
        raise ValueError(f"{len(examples)} bursts are too few for validation and a batch of {schedule.batch_size}")
    rate = optimizer.param_groups[0]["lr"] = torch.zeros((), device=device)
    picked = torch.zeros(2, schedule.batch_size, dtype=torch.long, device=device)

    def step() -> None:
        batch = examples.batch(picked[0], picked[1] if schedule.mirror else None)
        with torch.autocast(device.type, torch.bfloat16, enabled=halve, cache_enabled=False):
            sky = network(batch.images, batch.events)
        optimizer.zero_grad()
        functional.mse_loss(sky.float(), batch.target).backward()  # type: ignore[no-untyped-call]
        optimizer.step()

    def is_over() -> bool:
        return bool(losses) and schedule.is_over(len(losses), 1 + losses.index(min(losses)))

    take_step, saved = replayed(step) if on_gpu else step, time.monotonic()
    while not is_over():
        random, count = np.random.default_rng([schedule.seed, len(losses)]), steps * schedule.batch_size
        order = np.stack([random.permutation(training)[:count], random.integers(len(examples.mirrors), size=count)])
        network.train()
        for number, picks in enumerate(torch.split(torch.from_numpy(order).to(device), schedule.batch_size, dim=1)):
            rate.fill_(schedule.rate_at((len(losses) + number / steps) / schedule.epochs))
            picked.copy_(picks)
            take_step()

        losses.append(validation_loss(network, examples, torch.arange(training, len(examples), device=device)))
        if not math.isfinite(losses[-1]):
            raise FloatingPointError(f"{checkpoint.stem} diverged; lower its learning rate")
        if losses[-1] == min(losses):
            state["best"] = copy.deepcopy(network.state_dict())
        if is_over() or time.monotonic() > saved + CHECKPOINT_EVERY_S:
            state.update(latest=network.state_dict(), optimizer=optimizer.state_dict())
            torch.save(state, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            saved = time.monotonic()
            print(f"{checkpoint.stem}: epoch {len(losses)}, least validation loss {min(losses):.3e}", flush=True)

    network.load_state_dict(state["best"])
    network.eval()
    return losses
