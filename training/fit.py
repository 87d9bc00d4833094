"""The training loop: Adam on the mean squared error, resumable after any epoch."""

import copy
import math
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from examples import Examples

MOST_VALIDATION_BURSTS = 400


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_size: int = 16
    learning_rate: float = 1e-3
    seed: int = 0

    def rate_at(self, progress: float) -> float:
        """A short warm-up, then a cosine down to nothing."""
        return self.learning_rate * min(1, 0.05 + progress / 0.03) * (1 + math.cos(math.pi * progress)) / 2


def validation_loss(network: nn.Module, examples: Examples, rows: np.ndarray, device: torch.device) -> float:
    network.eval()
    total = 0.0
    with torch.no_grad():
        for part in np.array_split(rows, math.ceil(len(rows) / 16)):
            batch = examples.batch(part, device)
            total += functional.mse_loss(network(batch.images, batch.events), batch.target).item() * len(part)
    return total / len(rows)


def fit(network: nn.Module, examples: Examples, schedule: Schedule, checkpoint: Path) -> float:
    """Leaves the network on the CPU with the weights of its least validation loss, and returns that loss."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    halve = torch.cuda.is_bf16_supported() if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
    network.to(device=device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimizer = torch.optim.Adam(network.parameters(), fused=True)
    training, validation = np.split(
        np.arange(len(examples)), [-max(1, min(MOST_VALIDATION_BURSTS, len(examples) // 5))]
    )
    state: dict[str, Any] = {"epoch": 0, "loss": math.inf, "best": network.state_dict()}
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=device)
        network.load_state_dict(state["latest"])
        optimizer.load_state_dict(state["optimizer"])

    for epoch in range(state["epoch"], schedule.epochs):
        started, random = time.monotonic(), np.random.default_rng([schedule.seed, epoch])
        batches = np.array_split(random.permutation(training), math.ceil(len(training) / schedule.batch_size))
        network.train()
        for step, rows in enumerate(batches):
            optimizer.param_groups[0]["lr"] = schedule.rate_at((epoch + step / len(batches)) / schedule.epochs)
            batch = examples.batch(rows, device, symmetry=int(random.integers(8)))
            with torch.autocast(device.type, torch.bfloat16, enabled=halve):
                sky = network(batch.images, batch.events)
            optimizer.zero_grad()
            functional.mse_loss(sky.float(), batch.target).backward()  # type: ignore[no-untyped-call]
            optimizer.step()

        loss = validation_loss(network, examples, validation, device)
        if loss < state["loss"]:
            state.update(loss=loss, best=copy.deepcopy(network.state_dict()))
        state.update(epoch=epoch + 1, latest=network.state_dict(), optimizer=optimizer.state_dict())
        torch.save(state, checkpoint.with_suffix(".part"))
        checkpoint.with_suffix(".part").replace(checkpoint)
        print(
            f"{checkpoint.stem}: epoch {epoch + 1}, validation loss {loss:.3e}, {time.monotonic() - started:.0f} s",
            flush=True,
        )

    network.load_state_dict(state["best"])
    network.cpu().eval()
    return float(state["loss"])
