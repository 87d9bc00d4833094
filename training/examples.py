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


class Mirrors:
    """The instrument's symmetries as tables of indices, so that each burst of a batch can take its own."""

    def __init__(self, symmetries: list[dict[str, Any]], size: int, device: torch.device) -> None:
        pixels, channels, flipped = [], [], []
        for mirror in symmetries:
            # x and y are swapped first, then negated.
            grid = torch.arange(size**2).view(size, size)
            negated = [axis for axis, sign in ((1, "signX"), (0, "signY")) if mirror[sign] < 0]
            pixels.append((grid.T if mirror["swap"] else grid).flip(negated).flatten())
            channels.append(torch.tensor([0, 2, 1, 3] if mirror["swap"] else [0, 1, 2, 3]))
            flipped.append(torch.tensor([False, mirror["signX"] < 0, mirror["signY"] < 0, False]))
        self.pixels, self.channels, self.flipped = (torch.stack(t).to(device) for t in (pixels, channels, flipped))

    def __len__(self) -> int:
        return len(self.pixels)

    def reflect(self, maps: Tensor, hits: Tensor, symmetry: Tensor) -> tuple[Tensor, Tensor]:
        """`maps` is (batch, 3, pixels) and `hits` is (batch, n, 4)."""
        maps = maps.gather(2, self.pixels[symmetry, None].expand_as(maps))
        hits = hits.gather(2, self.channels[symmetry, None].expand_as(hits))
        return maps, torch.where(self.flipped[symmetry, None] & (hits[..., :1] > 0), 1 - hits, hits)


class Examples:
    """A whole set, held in the device's memory."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        self.manifest: dict[str, Any] = json.loads((folder / "set.json").read_text())
        self.size: int = self.manifest["inputs"]["size"]
        self.device = device
        self.mirrors = Mirrors(self.manifest["symmetries"], self.size, device)
        width = 3 * self.size**2 + self.manifest["inputs"]["maxEvents"] * EVENT_CHANNELS
        parts = [np.memmap(folder / name, "<f2", "c").reshape(-1, width) for name in self.manifest["parts"]]
        self.records = torch.empty(sum(map(len, parts)), width, dtype=torch.float16, device=device)
        for rows, part in zip(torch.split(self.records, [len(part) for part in parts]), parts, strict=True):
            rows.copy_(torch.from_numpy(part))

    def __len__(self) -> int:
        return len(self.records)

    def batch(self, rows: Tensor, symmetry: Tensor | None = None) -> Batch:
        records, count = self.records[rows], len(rows)
        maps = records[:, : 3 * self.size**2].reshape(count, 3, -1)
        hits = records[:, 3 * self.size**2 :].reshape(count, -1, 4)
        if symmetry is not None:
            maps, hits = self.mirrors.reflect(maps, hits, symmetry)
        maps = maps.float().view(count, 3, self.size, self.size)
        images = maps[:, :2].contiguous(memory_format=torch.channels_last)
        return Batch(images, hits.float().view(count, -1, EVENT_CHANNELS), maps[:, 2:])
