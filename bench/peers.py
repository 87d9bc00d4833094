"""Times the usual Python tools on the work that bench/peers.ts times in Burstlab. The work comes as JSON on stdin."""

import json
import sys
import time
from pathlib import Path

import numpy as np
import torch
from astropy.io import fits
from astropy.stats import bayesian_blocks

sys.path.insert(0, str(Path(__file__).parents[1] / "training"))
from networks import ComptonUNet


def time_ms(work, runs=5):
    times = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return float(np.median(times[1:]))


def read_columns(path):
    with fits.open(path) as hdus:
        data = hdus["EVENTS"].data
        return [data[name].astype(data[name].dtype.newbyteorder("=")) for name in data.names]


def back_project(toward, axes, angles, sigma):
    image = np.zeros(len(toward), np.float32)
    for first in range(0, len(angles), 8):
        angle = angles[first : first + 8, None]
        offset = np.arccos(np.clip(axes[first : first + 8] @ toward.T, -1, 1)) - angle
        image += (np.exp(-0.5 * (offset / sigma) ** 2) / np.maximum(np.sin(angle), sigma)).sum(0)
    return image


def main():
    work = json.load(sys.stdin)
    counts = np.array(work["counts"])
    toward, axes, cosines = (np.array(work[name], np.float32) for name in ("toward", "axes", "cosines"))
    sigma = np.float32(np.radians(work["sigmaDeg"]))
    network = ComptonUNet(work["size"]).eval()
    inputs = torch.rand(1, 2, work["size"], work["size"]), torch.rand(1, work["events"], 16)
    with torch.inference_mode():
        times = [
            *(time_ms(lambda path=path: read_columns(path), 3) for path in work["files"]),
            time_ms(lambda: bayesian_blocks(np.arange(len(counts)), counts, fitness="events"), 3),
            time_ms(lambda: back_project(toward.reshape(-1, 3), axes.T, np.arccos(cosines), sigma)),
            time_ms(lambda: network(*inputs), 20),
        ]
    print(json.dumps(times))


if __name__ == "__main__":
    main()
