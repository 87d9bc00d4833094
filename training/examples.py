"""Reads the training sets that `burstlab training-set` writes. All features come from there."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from networks import EVENT_CHANNELS


@dataclass
class Batch:
    images: Tensor
    events: Tensor
    target: Tensor


def reflect(batch: Batch, swap: bool, sign_x: int, sign_y: int) -> Batch:
    """The same bursts in a mirrored instrument: x and y are swapped first, then negated."""
    maps = torch.cat([batch.images, batch.target], dim=1)
    hits = batch.events.reshape(len(maps), -1, 4, 4).clone()
    if swap:
        maps, hits = maps.transpose(2, 3), hits[..., [0, 2, 1, 3]]
    for sign, map_axis, channel in (sign_x, 3, 1), (sign_y, 2, 2):
        if sign < 0:
            maps = maps.flip(map_axis)
            hits[..., channel] = (1 - hits[..., channel]) * (hits[..., 0] > 0)
    return Batch(maps[:, :2].contiguous(memory_format=torch.channels_last), hits.flatten(-2), maps[:, 2:])


class Examples:
    def __init__(self, folder: Path) -> None:
        self.manifest: dict[str, Any] = json.loads((folder / "set.json").read_text())
        self.size: int = self.manifest["inputs"]["size"]
        width = 3 * self.size**2 + self.manifest["inputs"]["maxEvents"] * EVENT_CHANNELS
        parts = [np.memmap(folder / name, "<f2", "r").reshape(-1, width) for name in self.manifest["parts"]]
        self.records = [record for part in parts for record in part]

    def __len__(self) -> int:
        return len(self.records)

    def batch(self, rows: np.ndarray, device: torch.device, symmetry: int = 0) -> Batch:
        records = torch.from_numpy(np.stack([self.records[row] for row in rows])).to(device).float()
        maps = records[:, : 3 * self.size**2].reshape(-1, 3, self.size, self.size)
        events = records[:, 3 * self.size**2 :].reshape(len(rows), -1, EVENT_CHANNELS)
        mirror = self.manifest["symmetries"][symmetry % len(self.manifest["symmetries"])]
        return reflect(Batch(maps[:, :2], events, maps[:, 2:]), mirror["swap"], mirror["signX"], mirror["signY"])
